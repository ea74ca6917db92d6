package grading

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/arena/solver"
	"github.com/pigarena/pigarena/cmd/internal/coach"
	"github.com/pigarena/pigarena/cmd/internal/course"
	"github.com/pigarena/pigarena/cmd/internal/measure"
	"github.com/pigarena/pigarena/results"
)

// adviceFor returns nil where there is no coach, or for a bot that no longer gets through its trial games.
func adviceFor(ctx context.Context, bot measure.Bot) (*coach.Report, error) {
	if solution, err := solver.Solve(ctx, bot.Settings.Rules); solution == nil {
		return nil, err
	}
	t, err := bot.Table("optimal")
	if err != nil {
		return nil, err
	}
	t.Settings.Games = 2000
	report, err := coach.Coach(ctx, t, true)
	if errors.Is(err, arena.ErrTooFewBots) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	report.Bot, report.Seed = "Your bot", "" // the seed is the tournament's, and may be a secret still
	return report, nil
}

// A page is a student's feedback being written.
type page struct {
	strings.Builder
	shorten *strings.Replacer // hides the folders above the bot's own files, which are not the student's to see
	quoted  string            // the output that was last set out, which need not be again
}

func (p *page) add(indent string, lines ...string) {
	for _, line := range lines {
		p.WriteString(strings.TrimRight(indent+results.Printable(line), " ") + "\n")
	}
}

// explain sets out a notice, with other words in place of the bot's name.
func (p *page) explain(subject string, n results.Notice) {
	n.Bot, n.Message, n.Output = subject, p.shorten.Replace(n.Message), p.shorten.Replace(n.Output)
	if n.Output != "" && n.Output == p.quoted {
		n.Message, n.Output, n.Fix = n.Message+", as above", "", ""
	}
	p.quoted = cmp.Or(n.Output, p.quoted)
	p.add("  ", n.Lines()...)
}

func (p *page) sayWhatRan(w *Work) {
	if course.IsEarlier(w.Source.Spec) {
		p.add("  ", "An earlier submission of yours was graded, as the latest was late or could not play.",
			`If the latest was on time, "pigarena check" shows what is wrong with it.`)
	} else if w.entrance.Version > 0 {
		p.add("  ", fmt.Sprintf("Version %d was graded.", w.entrance.Version))
	}
	if doubt, exists := w.Source.Doubt(); exists {
		p.explain("Your folder", doubt)
	} else if w.Source.File != "" {
		p.add("  ", "The file that ran is "+w.Source.File+".")
	}
	for _, why := range w.entrance.PassedOver {
		p.explain(why.Bot, why)
	}
}

// Feedback returns a student's page, as plain text. It names no other student.
func (c *Class) Feedback(s Student) (string, error) {
	p := &page{shorten: strings.NewReplacer()}
	if path, separator := c.record.Spec(s.Entry).Path, string(filepath.Separator); path != "" {
		p.shorten = strings.NewReplacer(path+separator, "", filepath.Dir(path)+separator, "")
	}
	title := "Feedback for " + s.String()
	if s.Group != "" {
		title += ", of " + s.Group
	}
	p.add("", title, "", fmt.Sprintf("Grade: %.2f of %g", s.Grade, c.config.Points))
	for _, mark := range s.Marks {
		p.add("  ", fmt.Sprintf("%s: %.2f of %.2f; %s", mark.Name, mark.Earned, mark.Most, mark.Reason))
	}
	if s.Penalty > 0 {
		p.add("  ", fmt.Sprintf("Late: %.2f taken off; your work was %s", s.Penalty, cmp.Or(s.Delay, "late")))
	}
	p.add("", "", "Result")
	p.sayWhatRan(s.Work)
	notice := s.Entry.Notice()
	if notice.Kind == results.Excluded {
		if whole, withheld := c.record.WithheldFault(s.Entry.Name); withheld {
			notice = whole
		}
		notice.Kind = ""
		p.explain("Your bot could not play: it", notice)
		if c.config.Entrances == nil { // else the student may have only a browser
			p.add("  ", `"pigarena check" on your own machine shows more.`)
		} else if c.config.HasOtherRules {
			p.add("  ", "The final had rules of its own. Which version plays in it is settled under the ladder's.")
		}
		return p.String(), nil
	}
	standings := c.record.Board.Standings
	standing := standings[slices.IndexFunc(standings, func(b results.Standing) bool { return b.Name == s.Entry.Name })]
	name := standing.Name
	if team := s.entrance.Team; team != "" && team != name {
		name = fmt.Sprintf("%s (%s in the record)", team, name)
	}
	p.add("  ", fmt.Sprintf("As %s, your bot came %s of %d, with an Elo of %.0f and %.1f%% of the wins.",
		name, humanize.Ordinal(standing.Rank), len(standings), standing.Elo, 100*standing.Score))
	if notice.Kind != "" {
		p.explain("It", notice)
	}
	err := c.describeFaults(p, s.Work, standing)
	p.add("", "", "The coach's advice")
	if s.Advice == nil {
		p.add("  ", "There is none for this bot under these rules.")
	} else {
		p.add("  ", s.Advice.Lines()...)
	}
	return p.String(), err
}

func (c *Class) describeFaults(p *page, w *Work, standing results.Standing) error {
	faults, err := c.record.Faults(standing)
	p.add("", "", "Faults")
	switch {
	case faults.Count == 0 && standing.Errs:
		p.add("  ", "The error above, which was counted as a loss wherever it happens.")
	case faults.Count == 0:
		p.add("  ", "None in the tournament.")
	case c.record.Facts.Settings.Limits.MaxFaults == results.AnyFaults,
		!slices.ContainsFunc(faults.First, func(f arena.Forfeit) bool { return f.Fault.Kind != results.Raised }):
		p.add("  ", faults.String())
	default:
		limit := english.Plural(c.record.Facts.Settings.Limits.MaxFaults, "fault", "")
		p.add("  ", faults.String(), "Games are played in batches, and a bot that reaches the limit of "+limit+
			" in one forfeits the rest of that batch.")
	}
	for _, forfeit := range faults.First {
		p.explain("In the tournament, it", forfeit.Fault.Notice("", ""))
	}
	// These quote the bot's output even if an anonymous record does not.
	if i := slices.IndexFunc(w.Measured, func(r measure.Result) bool { return r.Notices != nil }); i >= 0 {
		p.explain("Against "+w.Measured[i].Opponent+": The bot", w.Measured[i].Notices[0])
	} else if whole, withheld := c.record.WithheldFault(w.Entry.Name); withheld && (faults.Count > 0 || standing.Errs) {
		p.explain("Its latest fault in full: it", whole)
	}
	return err
}
