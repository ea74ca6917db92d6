package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/arena/solver"
	"github.com/pigarena/pigarena/cmd/internal/checkup"
	"github.com/pigarena/pigarena/cmd/internal/coach"
	"github.com/pigarena/pigarena/cmd/internal/rubric"
	"github.com/pigarena/pigarena/cmd/internal/spar"
	"github.com/pigarena/pigarena/cmd/internal/terminal"
	"github.com/pigarena/pigarena/results"
)

// adviceFor returns nil where there is no coach, or for a bot that no longer gets through its trial games.
func adviceFor(ctx context.Context, bot spar.Bot) (*coach.Report, error) {
	if covered := solver.Covers(bot.Settings.Rules) == nil; !covered {
		return nil, nil
	}
	entrant, err := bot.Entrant()
	if err != nil {
		return nil, err
	}
	t, err := spar.Table(bot.Settings, entrant, "optimal")
	if err != nil {
		return nil, err
	}
	t.Settings.Games, t.Workers = 2000, bot.Workers
	report, err := coach.Coach(ctx, t, true)
	if errors.Is(err, arena.ErrTooFewBots) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	report.Bot, report.Seed = "Your bot", "" // the seed is the tournament's, and may be a secret still
	return report, nil
}

func (c *class) writeFeedback(out *terminal.Console, r *record) error {
	if err := makeFolder(c.feedback, "--feedback"); err != nil {
		return err
	}
	dir, err := os.OpenRoot(c.feedback)
	if err != nil {
		return err
	}
	defer func() { _ = dir.Close() }() // each file has been closed
	replayer, err := arena.NewReplayer(r)
	if err != nil {
		return err
	}
	taken := map[string]bool{}
	for _, p := range c.pupils {
		lines, err := c.page(p, replayer)
		if err != nil {
			return err
		}
		name := p.FileName()
		for n := 2; taken[name]; n++ {
			name = fmt.Sprintf("%s-%d", p.FileName(), n)
		}
		taken[name] = true
		if err := dir.WriteFile(name+".txt", []byte(terminal.Text(lines, 0)), 0o640); err != nil {
			return err
		}
	}
	out.Say("Pages of feedback written in %s: %d", c.feedback, len(c.pupils))
	return nil
}

// page names no other student.
func (c *class) page(p pupil, replayer *arena.Replayer) ([]string, error) {
	lines := []string{fmt.Sprintf("Feedback for %v", p.Student), "", fmt.Sprintf("Grade: %.2f of %g", rubric.Grade(p.marks, c.points), c.points)}
	lines = append(append(lines, p.describeMarks()...), "", "Result")
	explain := func(fault string) []string { return unfoldFault(fault, c.spec(p.entry).Path) }
	if p.entry.Excluded != "" {
		reason := p.entry.Excluded
		if c.key != nil {
			reason = cmp.Or(c.key.Bots[p.entry.Name].Fault, reason)
		}
		return slices.Concat(lines, explain("Your bot could not play: it "+reason), []string{`  "pigarena check" on your own machine shows more.`}), nil
	}
	standing := c.board.Standings[slices.IndexFunc(c.board.Standings, func(s results.Standing) bool { return s.Name == p.entry.Name })]
	lines = append(lines, fmt.Sprintf("  As %s, your bot came %s of %d, with an Elo of %.0f and %.1f%% of the wins.",
		standing.Name, humanize.Ordinal(standing.Rank), len(c.board.Standings), standing.Elo, 100*standing.Score))
	if p.entry.Warning != "" {
		lines = append(lines, explain("It "+p.entry.Warning)...)
	}
	lines = append(lines, "", "Faults")
	faults, err := c.describeFaults(p.work, standing, replayer)
	for _, fault := range faults {
		lines = append(lines, explain(fault)...)
	}
	lines = append(lines, "", "The coach's advice")
	if p.advice == nil {
		return append(lines, "  There is none for this bot under these rules."), err
	}
	for _, line := range p.advice.Lines() {
		// The coach's warnings go to a terminal that the student never sees.
		line = strings.Replace(line, "that the warnings describe", `described under "Faults"`, 1)
		lines = append(lines, strings.TrimRight("  "+line, " "))
	}
	return lines, err
}

func (c *class) describeFaults(w *work, standing results.Standing, replayer *arena.Replayer) ([]string, error) {
	const mostQuoted = 3
	lines := []string{"None in the tournament."}
	var causes []string
	if standing.Faults > 0 {
		forfeits, err := replayer.Forfeits(standing.Name)
		if err != nil {
			return nil, err
		}
		lines[0] = fmt.Sprintf("Faults in the tournament: %d. Games forfeited through them: %d.", standing.Faults, len(forfeits))
		lines = append(lines, fmt.Sprintf("Games are played in batches, and a bot that reaches the limit of faults in one (--max-faults %d) forfeits the rest of that batch.", c.facts.Settings.Limits.MaxFaults))
		kinds := map[results.FaultKind]bool{}
		for _, forfeit := range forfeits {
			if !kinds[forfeit.Fault.Kind] {
				kinds[forfeit.Fault.Kind], causes = true, append(causes, "In the tournament, it "+forfeit.Fault.Error())
			}
		}
	}
	lines = append(lines, causes[:min(len(causes), mostQuoted)]...)
	// These quote the bot's output even if an anonymous record does not.
	if i := slices.IndexFunc(w.measured, func(r spar.Result) bool { return len(r.Warnings) > 0 }); i >= 0 {
		lines = append(lines, "Against "+w.measured[i].Opponent+": "+w.measured[i].Warnings[0])
	} else if c.key != nil && standing.Faults > 0 && c.key.Bots[w.entry.Name].Fault != "" {
		lines = append(lines, "Its latest fault in full: it "+c.key.Bots[w.entry.Name].Fault)
	}
	return lines, nil
}

// unfoldFault sets out a text that ends in a results.Fault's, as check would. The record keeps only
// that one line of an excluded bot. The folders above the bot's own files are not the student's to see.
func unfoldFault(text, botPath string) []string {
	var own []string
	if botPath != "" {
		separator := string(filepath.Separator)
		own = []string{botPath + separator, "", filepath.Dir(botPath) + separator, ""}
	}
	shorten := strings.NewReplacer(own...).Replace
	message, rest, _ := strings.Cut(text, "; its last output was ")
	quoted, err := strconv.QuotedPrefix(rest)
	if err != nil {
		return []string{"  " + shorten(text)}
	}
	output, _ := strconv.Unquote(quoted) // QuotedPrefix has read it
	if first, whole, several := strings.Cut(strings.TrimSpace(output), "\n"); several && strings.HasPrefix(first, "…") {
		output = whole // the first line was cut, perhaps within a path
	}
	fix := strings.TrimPrefix(rest[len(quoted):], "; ")
	return append([]string{"  " + shorten(message)}, checkup.Quote("    ", shorten(output), fix)...)
}
