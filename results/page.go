package results

// What the leaderboard says to people, on a terminal or in Markdown.

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/results/internal/render"
)

// maxGridBots is the largest field whose head-to-head grid fits a terminal.
const maxGridBots = 10

func (l *Leaderboard) page(p *render.Page) []string {
	if l.Partial {
		p.Block(fmt.Sprintf("PARTIAL: %.1f%% of the tournament has been played.", math.Floor(1000*l.Done)/10))
	}
	p.Block(l.heading())
	all := l.columns(p)
	standings, kept, _ := p.Fit(all)
	p.Block(standings...)
	whole, hasGrid := kept == len(all), false
	if l.Rules.Players == 2 && len(l.Standings) <= maxGridBots && len(l.Matches) > 0 {
		grid, _, fits := p.Fit(l.grid(p))
		if fits {
			p.Block("Head to head: each row's share of wins, in percent, against each column")
			p.Block(grid...)
		}
		whole, hasGrid = whole && fits, fits
	}
	p.Block()
	l.notes(p, hasGrid)
	if !whole {
		p.Note("A wider terminal, or a pipe, shows more.")
	}
	p.Block()
	if l.Seed == "" {
		p.Note("Seed:   hidden; its commitment is " + p.Code(l.Commitment))
	} else {
		p.Note("Seed:   " + p.Code(l.Seed))
	}
	p.Note("Digest: " + p.Code(l.Digest))
	if l.Rerun != "" {
		p.Note("Rerun:  " + p.Code(l.Rerun))
	}
	return p.Lines
}

func (l *Leaderboard) heading() string {
	heading := fmt.Sprintf("%v: %s, %s", l.Rules, count(len(l.Standings), "bot"), count(l.Tables, "table"))
	if l.Scoring != Exact {
		heading += " of " + count(l.TableGames, "game")
	}
	heading += map[Scoring]string{Exact: ", exact scoring", Adjusted: ", luck-adjusted"}[l.Scoring]
	if l.Scoring == Exact && l.Sampled {
		heading += " of a sample"
	}
	return strings.ToUpper(heading[:1]) + heading[1:]
}

// A narrow terminal does without these, in this order.
const (
	spareGames = iota + 1
	spareExact
	spareNoFaults
	spareSecondRate
	spareBeats
	spareLongInterval
	spareLongLead
	spareFaults
	spareRate
	spareInterval
	spareLead
)

func (l *Leaderboard) column(title string, spare int, cell func(Standing) string) render.Column {
	column := render.Column{Title: title, Spare: spare}
	for _, standing := range l.Standings {
		column.Cells = append(column.Cells, cell(standing))
	}
	return column
}

func (l *Leaderboard) columns(p *render.Page) render.Table {
	table := render.Table{
		l.column("Rank", 0, func(s Standing) string { return fmt.Sprint(s.Rank) }), l.names(p, 0),
		l.column("Elo", 0, func(s Standing) string { return fmt.Sprintf("%.1f", s.Elo) }), l.intervals(),
	}
	add := func(title string, spare int, cell func(Standing) string) {
		table = append(table, l.column(title, spare, cell))
	}
	wins, faults := spareRate, spareNoFaults
	if l.Scoring != Wins {
		wins = spareSecondRate
		add("Score", spareRate, func(s Standing) string { return fmt.Sprintf("%.2f%%", 100*s.Score) })
	}
	if l.Scoring != Exact || slices.ContainsFunc(l.Standings, func(s Standing) bool { return s.Games > 0 }) {
		add("Wins", wins, Standing.winRate)
		add("Games", spareGames, func(s Standing) string { return commas(s.Games) })
	}
	if slices.ContainsFunc(l.Standings, func(s Standing) bool { return s.Faults > 0 }) {
		faults = spareFaults
	}
	add("Faults", faults, func(s Standing) string { return commas(s.Faults) })
	if l.Scoring == Exact {
		add("Beats", spareBeats, func(s Standing) string { return fmt.Sprintf("%d of %d", s.Beats, s.Tables) })
		add("Exact", spareExact, func(s Standing) string { return fmt.Sprintf("%d of %d", s.Exact, s.Tables) })
	}
	lead := render.Table{{Title: "Lead", Cells: l.leads(), Left: true, Spare: spareLead}}
	return append(table,
		render.Column{Title: "Lead on next", Cells: l.leads(), Left: true, Spare: spareLongLead, Shorter: lead})
}

func (l *Leaderboard) names(p *render.Page, spare int) render.Column {
	names := l.column("Bot", spare, func(s Standing) string { return p.Text(s.Name) })
	names.Left, names.Least = true, p.Width/3 // one long name must not cost every other column
	return names
}

// intervals returns the column of 95% intervals, which has a shorter form.
func (l *Leaderboard) intervals() render.Column {
	long := render.Column{Title: "95% interval", Spare: spareLongInterval}
	short := render.Column{Title: "95%", Spare: spareInterval}
	for _, s := range l.Standings {
		span, margin := "exact", "exact"
		switch {
		case s.Tables == 0:
			span, margin = "no games yet", "-"
		case s.Exact != s.Tables || s.EloLow != s.EloHigh:
			span, margin = fmt.Sprintf("%.1f to %.1f", s.EloLow, s.EloHigh), fmt.Sprintf("±%.1f", s.EloHigh-s.Elo)
		case l.Sampled:
			span, margin = "sampled", "sampled"
		}
		long.Cells, short.Cells = append(long.Cells, span), append(short.Cells, margin)
	}
	long.Shorter = render.Table{short}
	return long
}

func (s Standing) winRate() string {
	if s.Games == 0 {
		return "-"
	}
	return fmt.Sprintf("%.1f%%", 100*float64(s.Wins)/float64(s.Games))
}

func (l *Leaderboard) leads() []string {
	leads := make([]string, len(l.Standings))
	for i := range len(leads) - 1 {
		switch {
		case l.Standings[i].Rank == l.Standings[i+1].Rank:
			leads[i] = "tied"
		case l.Standings[i].CloseToNext:
			leads[i] = "too close"
		default:
			leads[i] = "clear"
		}
	}
	return leads
}

func (l *Leaderboard) grid(p *render.Page) render.Table {
	layout := "%.1f"
	if l.Scoring != Wins {
		layout = "%.2f"
	}
	cells := map[[2]string]string{}
	for _, match := range l.Matches {
		for i := range 2 {
			cell := fmt.Sprintf(layout, 100*match.Score[i])
			if l.Scoring == Exact && !match.Exact {
				cell = p.Text("~") + cell
			}
			cells[[2]string{match.Bots[i], match.Bots[1-i]}] = cell
		}
	}
	table := render.Table{{Title: "#"}, l.names(p, 1)}
	for i, opponent := range l.Standings {
		table[0].Cells = append(table[0].Cells, fmt.Sprint(i+1))
		table = append(table, l.column(fmt.Sprint("#", i+1), 0, func(s Standing) string {
			return cmp.Or(cells[[2]string{s.Name, opponent.Name}], "-")
		}))
	}
	return table
}

func (l *Leaderboard) notes(p *render.Page, hasGrid bool) {
	void, played, sampled := 0, 0, 0
	for _, match := range l.Matches {
		void += match.Void
		if match.Sampled {
			sampled++
		} else if !match.Exact {
			played++
		}
	}
	if slices.Contains(l.leads(), "too close") {
		p.Note(`"Too close": these games cannot tell that bot from the next, with 95% confidence.`)
	}
	if l.Advice != "" {
		p.Note(p.Text(l.Advice))
	}
	if l.Scoring == Adjusted {
		p.Note("Score is the share of wins with each roll's luck subtracted; Wins is the real share.")
	}
	inexact := func(pairings int, how string) {
		if hasGrid {
			how += " (" + p.Text("~") + " in the grid)"
		}
		if l.Scoring == Exact && pairings > 0 {
			p.Note(fmt.Sprintf("%s of %s %s.", commas(pairings), count(len(l.Matches), "pairing"), how))
		}
	}
	inexact(played, "could not be computed: played and luck-adjusted instead")
	inexact(sampled, "had a random bot: computed from a sample of its answers")
	if erring := l.namesWhere(func(s Standing) bool { return s.Errs }); erring != nil {
		p.Note("Errors in some positions, each counted as a lost game: " + p.Text(strings.Join(erring, ", ")))
	}
	if void > 0 {
		p.Note(fmt.Sprintf("Void: %s reached %s turns, which counts as a loss for every player.",
			count(void, "game"), commas(pig.MaxTurns)))
	}
	if l.Sampled {
		p.Note("The " + count(l.Tables, "table") +
			" are a seeded, balanced sample of the combinations; a late entry changes the sample.")
	}
	if l.Sampled && l.Scoring == Exact {
		p.Note("The ratings and leads hold for these tables alone: another seed draws others, and gives other figures.")
	}
	if late := l.namesWhere(func(s Standing) bool { return s.Late }); late != nil {
		p.Note("Entered or changed after the seed was first used: " + p.Text(strings.Join(late, ", ")))
	}
	if levels := l.sandboxLevels(); levels != nil {
		p.Note("Sandbox: " + p.Text(strings.Join(levels, "; ")))
	}
	for i, bot := range l.Excluded {
		notice := upgrade("", bot.Name, bot.Reason) // for a leaderboard that was decoded from an older program's JSON
		if len(l.Notices) == len(l.Excluded) {
			notice = l.Notices[i]
			notice.Kind = ""
		}
		lines := notice.Lines()
		p.Note("Excluded: "+p.Text(lines[0]), lines[1:]...)
	}
}

func (l *Leaderboard) namesWhere(holds func(Standing) bool) (names []string) {
	for _, standing := range l.Standings {
		if holds(standing) {
			names = append(names, standing.Name)
		}
	}
	return names
}

func (l *Leaderboard) sandboxLevels() (parts []string) {
	const mostNamed = 5
	for _, kind := range []struct {
		level  Confinement
		phrase string
	}{
		{SandboxFull, "full"}, {SandboxBasic, "basic, without namespaces,"},
		{SandboxNone, "none on this system, so unconfined,"},
		{SandboxOff, "off, so unconfined,"}, {SandboxCommand, "unconfined, as cmd: lines are,"},
	} {
		names := l.namesWhere(func(s Standing) bool { return s.Sandbox == kind.level })
		if len(names) > mostNamed {
			names = []string{count(len(names), "bot")}
		}
		if len(names) > 0 {
			parts = append(parts, kind.phrase+" for "+strings.Join(names, ", "))
		}
	}
	return parts
}
