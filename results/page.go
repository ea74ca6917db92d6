package results

// What the leaderboard says to people, on a terminal or in Markdown.

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/pigarena/pigarena/results/internal/render"
)

// maxGridBots is the largest field whose head-to-head grid fits a terminal.
const maxGridBots = 10

func (l *Leaderboard) page(p *render.Page) []string {
	if l.Partial {
		p.Block(fmt.Sprintf("PARTIAL: %.1f%% of the tournament has been played.", math.Floor(1000*l.Done)/10))
	}
	p.Block(p.Text(l.heading()))
	all := l.columns(p)
	standings, kept, _ := p.Fit(all)
	p.Block(standings...)
	whole, hasGrid := kept == len(all), false
	met := l.Standings
	if l.opponents() != nil {
		met = l.opponents()
	}
	if l.Rules.Players == 2 && len(met) > 1 && len(met) <= maxGridBots && len(l.Matches) > 0 {
		grid, _, fits := p.Fit(l.grid(p, met))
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
	if l.RankBy == ByBeats {
		heading += ", ranked by opponents beaten"
	}
	if l.Rules.House != nil { // whose name is as its author wrote it
		return heading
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
	if l.opponents() != nil {
		table = slices.Insert(table, 2, l.roles())
	}
	add := func(title string, spare int, cell func(Standing) string) {
		table = append(table, l.column(title, spare, cell))
	}
	wins, faults := spareRate, spareNoFaults
	if l.Scoring != Wins {
		wins = spareSecondRate
		add("Score", spareRate, l.Rate)
	}
	if l.Scoring != Exact || slices.ContainsFunc(l.Standings, func(s Standing) bool { return s.Games > 0 }) {
		add(l.winsTitle(), wins, Standing.winRate)
		add("Games", spareGames, func(s Standing) string { return commas(s.Games) })
	}
	if slices.ContainsFunc(l.Standings, func(s Standing) bool { return s.Faults > 0 }) {
		faults = spareFaults
	}
	add("Faults", faults, func(s Standing) string { return commas(s.Faults) })
	beats := func(s Standing) string { return fmt.Sprintf("%d of %d", s.Beats, s.Tables) }
	if l.RankBy == ByBeats {
		add("Beats", 0, beats)
	} else if l.Scoring == Exact {
		add("Beats", spareBeats, beats)
	}
	if l.Scoring == Exact {
		add("Exact", spareExact, func(s Standing) string { return fmt.Sprintf("%d of %d", s.Exact, s.Tables) })
	}
	lead := render.Table{{Title: "Lead", Cells: l.leads(), Left: true, Spare: spareLead}}
	return append(table,
		render.Column{Title: "Lead on next", Cells: l.leads(), Left: true, Spare: spareLongLead, Shorter: lead})
}

// winsTitle heads the real share of wins, which under exact scoring covers only the pairings that were played.
func (l *Leaderboard) winsTitle() string {
	if l.Scoring == Exact {
		return "Played wins"
	}
	return "Wins"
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
		span, margin := l.Interval(s)
		long.Cells, short.Cells = append(long.Cells, span), append(short.Cells, margin)
	}
	long.Shorter = render.Table{short}
	return long
}

// Interval words a standing's 95% interval, as a span and more briefly.
func (l *Leaderboard) Interval(s Standing) (span, margin string) {
	switch width := s.EloHigh - s.Elo; {
	case s.Tables == 0 || (s.Bound == "" && width > openEnd/2):
		return "no games yet", "-"
	case s.Bound == AtMost:
		return fmt.Sprintf("at most %.1f", s.EloHigh), fmt.Sprintf("≤%.0f", math.Ceil(s.EloHigh))
	case s.Bound == AtLeast:
		return fmt.Sprintf("at least %.1f", s.EloLow), fmt.Sprintf("≥%.0f", math.Floor(s.EloLow))
	case width > sameElo:
		digits := decimals(width, 1)
		return fmt.Sprintf("%.*f to %.*f", digits, s.EloLow, digits, s.EloHigh), "±" + Margin(width, 1)
	case s.Exact != s.Tables: // all others were set aside, so it alone is the scale
		return "-", "-"
	case l.Sampled:
		return "sampled", "sampled"
	}
	return "exact", "exact"
}

// Margin writes an error with so many decimals, or with more if it would read as 0.
func Margin(margin float64, least int) string {
	return fmt.Sprintf("%.*f", decimals(margin, least), margin)
}

func decimals(margin float64, least int) int {
	const most = 6
	for least < most && margin > 0 && margin < 0.5*math.Pow10(-least) {
		least++
	}
	return least
}

// Percent writes a share of wins as the leaderboard does, without the sign.
func (l *Leaderboard) Percent(share float64) string {
	if l.Scoring == Wins {
		return strconv.FormatFloat(100*share, 'f', 1, 64)
	}
	return strconv.FormatFloat(100*share, 'f', 2, 64)
}

// Rate writes a bot's share of wins as the leaderboard does: the real one, or under other scoring its Score.
func (l *Leaderboard) Rate(s Standing) string {
	if l.Scoring == Wins {
		return s.winRate()
	}
	return l.Percent(s.Score) + "%"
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
		case l.Standings[i].Opponent != l.Standings[i+1].Opponent:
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

// grid has a column for each bot that is met: all, or a gauntlet's opponents, which then have no row.
func (l *Leaderboard) grid(p *render.Page, met []Standing) render.Table {
	cells := map[[2]string]string{}
	for _, match := range l.Matches {
		for i := range 2 {
			cell := l.Percent(match.Score[i])
			if l.Scoring == Exact && !match.Exact {
				cell = p.Text("~") + cell
			}
			cells[[2]string{match.Bots[i], match.Bots[1-i]}] = cell
		}
	}
	rows, first := *l, len(l.Standings)-len(met)
	rows.Standings = l.Standings[:cmp.Or(first, len(met))]
	table := render.Table{{Title: "#"}, rows.names(p, 1)}
	for i := range rows.Standings {
		table[0].Cells = append(table[0].Cells, fmt.Sprint(i+1))
	}
	for i, opponent := range met {
		table = append(table, rows.column(fmt.Sprint("#", first+i+1), 0, func(s Standing) string {
			return cmp.Or(cells[[2]string{s.Name, opponent.Name}], "-")
		}))
	}
	return table
}
