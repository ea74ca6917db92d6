package results

// The leaderboard as people read it, on a terminal or in Markdown.

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/renderer"
	"github.com/olekukonko/tablewriter/tw"

	"github.com/pigarena/pigarena/arena/pig"
)

// maxGridBots is the largest field whose head-to-head grid fits a terminal.
const maxGridBots = 10

type style struct {
	text, code func(string) string
	bullet     string
	renderer   func() tw.Renderer
}

var (
	terminalStyle = style{text: Printable, code: Printable, renderer: func() tw.Renderer {
		return renderer.NewBlueprint(tw.Rendition{
			Borders:  tw.BorderNone,
			Symbols:  tw.NewSymbolCustom("plain").WithRow("-").WithColumn("").WithCenter(""),
			Settings: tw.Settings{Separators: tw.Separators{BetweenColumns: tw.Off}, Lines: tw.Lines{ShowHeaderLine: tw.On}},
		})
	}}
	markdownStyle = style{text: markdownText, code: markdownCode, bullet: "- ", renderer: func() tw.Renderer {
		return renderer.NewMarkdown()
	}}
)

// Lines returns the leaderboard as Write prints a Table, but with its tables fitted to
// a terminal's width, unless that is 0. The other lines are left for the caller to wrap.
func (l *Leaderboard) Lines(width int) ([]string, error) {
	var page strings.Builder
	err := l.writePage(&page, terminalStyle, width)
	return strings.Split(strings.TrimSuffix(page.String(), "\n"), "\n"), err
}

func (l *Leaderboard) writePage(w io.Writer, s style, width int) error {
	var page bytes.Buffer
	fmt.Fprintf(&page, "%s\n\n", l.heading())
	rows, all := len(l.Standings), l.columns(s)
	columns, _ := fit(all, rows, width)
	if err := s.table(&page, columns, rows); err != nil {
		return err
	}
	whole, hasGrid := len(columns) == len(all), false
	if l.Rules.Players == 2 && rows <= maxGridBots && len(l.Matches) > 0 {
		if grid, fits := fit(l.grid(s), rows, width); fits {
			hasGrid = true
			page.WriteString("\nHead to head: each row's share of wins, in percent, against each column\n\n")
			if err := s.table(&page, grid, rows); err != nil {
				return err
			}
		} else {
			whole = false
		}
	}
	notes := l.notes(s, hasGrid)
	if !whole {
		notes = append(notes, "A wider terminal, or a pipe, shows more.")
	}
	for _, lines := range [][]string{notes, l.footer(s)} {
		if len(lines) > 0 {
			page.WriteString("\n")
		}
		for _, line := range lines {
			fmt.Fprintf(&page, "%s%s\n", s.bullet, line)
		}
	}
	_, err := page.WriteTo(w)
	return err
}

func (s style) table(page *bytes.Buffer, columns []column, rows int) error {
	titles, aligns := make([]string, len(columns)), make(tw.Alignment, len(columns))
	for i, c := range columns {
		titles[i], aligns[i] = c.title, c.align
	}
	var drawn strings.Builder
	table := tablewriter.NewTable(&drawn, tablewriter.WithRenderer(s.renderer()), tablewriter.WithAlignment(aligns),
		tablewriter.WithHeaderAutoFormat(tw.Off), tablewriter.WithHeaderAutoWrap(tw.WrapNone), tablewriter.WithRowAutoWrap(tw.WrapNone))
	table.Header(titles)
	for row := range rows {
		cells := make([]string, len(columns))
		for i, c := range columns {
			cells[i] = c.cell(row)
		}
		if err := table.Append(cells); err != nil {
			return err
		}
	}
	err := table.Render()
	for line := range strings.Lines(drawn.String()) {
		page.WriteString(strings.TrimRight(line, " \n") + "\n")
	}
	return err
}

func (l *Leaderboard) heading() string {
	heading := fmt.Sprintf("%v: %s, %s", l.Rules, count(len(l.Standings), "bot"), count(l.Tables, "table"))
	if l.Scoring == Exact {
		heading += ", exact scoring"
		if l.Sampled {
			heading += " of a sample"
		}
	} else {
		heading += " of " + count(l.TableGames, "game")
	}
	if l.Scoring == Adjusted {
		heading += ", luck-adjusted"
	}
	heading = strings.ToUpper(heading[:1]) + heading[1:]
	if l.Partial {
		heading = fmt.Sprintf("PARTIAL: %.1f%% of the tournament has been played.\n\n%s", math.Floor(1000*l.Done)/10, heading)
	}
	return heading
}

// A narrow terminal does without these, in this order.
const (
	spareGames spare = iota + 1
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

func (l *Leaderboard) columns(s style) []column {
	figure := func(title string, need spare, cell func(Standing) string) column {
		return column{title: title, align: tw.AlignRight, spare: need, cell: func(row int) string { return cell(l.Standings[row]) }}
	}
	interval := figure("95% interval", spareLongInterval, l.interval)
	interval.shorter = new(figure("95%", spareInterval, l.margin))
	columns := []column{
		figure("Rank", 0, func(b Standing) string { return fmt.Sprint(b.Rank) }), l.names(s, 0),
		figure("Elo", 0, func(b Standing) string { return fmt.Sprintf("%.1f", b.Elo) }), interval,
	}
	wins, faults := spareRate, spareNoFaults
	if l.Scoring != Wins {
		wins = spareSecondRate
		columns = append(columns, figure("Score", spareRate, func(b Standing) string { return fmt.Sprintf("%.2f%%", 100*b.Score) }))
	}
	if l.Scoring != Exact || slices.ContainsFunc(l.Standings, func(b Standing) bool { return b.Games > 0 }) {
		columns = append(columns, figure("Wins", wins, Standing.winRate), figure("Games", spareGames, func(b Standing) string { return commas(b.Games) }))
	}
	if slices.ContainsFunc(l.Standings, func(b Standing) bool { return b.Faults > 0 }) {
		faults = spareFaults
	}
	columns = append(columns, figure("Faults", faults, func(b Standing) string { return commas(b.Faults) }))
	if l.Scoring == Exact {
		columns = append(columns,
			figure("Beats", spareBeats, func(b Standing) string { return fmt.Sprintf("%d of %d", b.Beats, b.Tables) }),
			figure("Exact", spareExact, func(b Standing) string { return fmt.Sprintf("%d of %d", b.Exact, b.Tables) }))
	}
	lead := column{title: "Lead", align: tw.AlignLeft, cell: l.lead, spare: spareLead}
	return append(columns, column{title: "Lead on next", align: tw.AlignLeft, cell: l.lead, spare: spareLongLead, shorter: &lead})
}

func (l *Leaderboard) names(s style, need spare) column {
	return column{title: "Bot", align: tw.AlignLeft, spare: need, elastic: true, cell: func(row int) string { return s.text(l.Standings[row].Name) }}
}

// margin is the interval in fewer characters.
func (l *Leaderboard) margin(s Standing) string {
	switch {
	case s.Tables == 0:
		return "-"
	case s.EloLow == s.EloHigh && s.Exact == s.Tables:
		return l.interval(s)
	default:
		return fmt.Sprintf("±%.1f", s.EloHigh-s.Elo)
	}
}

func (l *Leaderboard) interval(s Standing) string {
	switch {
	case s.Tables == 0:
		return "no games yet"
	case s.Exact != s.Tables || s.EloLow != s.EloHigh:
		return fmt.Sprintf("%.1f to %.1f", s.EloLow, s.EloHigh)
	case l.Sampled:
		return "sampled"
	default:
		return "exact"
	}
}

func (s Standing) winRate() string {
	if s.Games == 0 {
		return "-"
	}
	return fmt.Sprintf("%.1f%%", 100*float64(s.Wins)/float64(s.Games))
}

func (l *Leaderboard) lead(row int) string {
	switch {
	case row == len(l.Standings)-1:
		return ""
	case l.Standings[row].Rank == l.Standings[row+1].Rank:
		return "tied"
	case l.Standings[row].CloseToNext:
		return "too close"
	default:
		return "clear"
	}
}

func (l *Leaderboard) grid(s style) []column {
	layout := "%.1f"
	if l.Scoring != Wins {
		layout = "%.2f"
	}
	cells := map[[2]string]string{}
	for _, match := range l.Matches {
		for i := range 2 {
			cell := fmt.Sprintf(layout, 100*match.Score[i])
			if l.Scoring == Exact && !match.Exact {
				cell = s.text("~") + cell
			}
			cells[[2]string{match.Bots[i], match.Bots[1-i]}] = cell
		}
	}
	columns := []column{{title: "#", align: tw.AlignRight, cell: func(row int) string { return fmt.Sprint(row + 1) }}, l.names(s, 1)}
	for i, opponent := range l.Standings {
		columns = append(columns, column{title: fmt.Sprintf("#%d", i+1), align: tw.AlignRight, cell: func(row int) string {
			if cell, ok := cells[[2]string{l.Standings[row].Name, opponent.Name}]; ok {
				return cell
			}
			return "-"
		}})
	}
	return columns
}

func (l *Leaderboard) notes(s style, hasGrid bool) []string {
	var notes, late []string
	tooClose, void, played := false, int64(0), 0
	for row, standing := range l.Standings {
		tooClose = tooClose || l.lead(row) == "too close"
		if standing.Late {
			late = append(late, s.text(standing.Name))
		}
	}
	for _, match := range l.Matches {
		void += int64(match.Void)
		if !match.Exact {
			played++
		}
	}
	if tooClose {
		notes = append(notes, `"Too close": these games cannot tell that bot from the next, with 95% confidence.`)
	}
	if l.Advice != "" {
		notes = append(notes, s.text(l.Advice))
	}
	if l.Scoring == Adjusted {
		notes = append(notes, "Score is the share of wins with each roll's luck subtracted; Wins is the real share.")
	}
	if l.Scoring == Exact && played > 0 {
		note := fmt.Sprintf("%s of %s could not be computed: played and luck-adjusted instead", commas(played), count(len(l.Matches), "pairing"))
		if hasGrid {
			note += " (" + s.text("~") + " in the grid)"
		}
		notes = append(notes, note+".")
	}
	if void > 0 {
		notes = append(notes, fmt.Sprintf("Void: %s reached %s turns, which counts as a loss for every player.", count(void, "game"), commas(pig.MaxTurns)))
	}
	if l.Sampled {
		notes = append(notes, fmt.Sprintf("The %s are a seeded, balanced sample of the combinations; a late entry changes the sample.", count(l.Tables, "table")))
	}
	if l.Sampled && l.Scoring == Exact {
		notes = append(notes, "The ratings and leads hold for these tables alone: another seed draws others, and gives other figures.")
	}
	if len(late) > 0 {
		notes = append(notes, "Entered or changed after the seed was first used: "+strings.Join(late, ", "))
	}
	if sandbox := l.sandboxNote(); sandbox != "" {
		notes = append(notes, s.text(sandbox))
	}
	for _, bot := range l.Excluded {
		notes = append(notes, fmt.Sprintf("Excluded: %s %s", s.text(bot.Name), s.text(bot.Reason)))
	}
	return notes
}

func (l *Leaderboard) sandboxNote() string {
	const mostNamed = 5
	var parts []string
	for _, kind := range []struct {
		level  Confinement
		phrase string
	}{
		{SandboxFull, "full"}, {SandboxBasic, "basic, without namespaces,"}, {SandboxNone, "none on this system, so unconfined,"},
		{SandboxOff, "off, so unconfined,"}, {SandboxCommand, "unconfined, as cmd: lines are,"},
	} {
		var names []string
		for _, standing := range l.Standings {
			if standing.Sandbox == kind.level {
				names = append(names, standing.Name)
			}
		}
		if len(names) > mostNamed {
			names = []string{count(len(names), "bot")}
		}
		if len(names) > 0 {
			parts = append(parts, kind.phrase+" for "+strings.Join(names, ", "))
		}
	}
	if len(parts) == 0 {
		return ""
	}
	return "Sandbox: " + strings.Join(parts, "; ")
}

func (l *Leaderboard) footer(s style) []string {
	lines := []string{"Seed:   " + s.code(l.Seed), "Digest: " + s.code(l.Digest)}
	if l.Seed == "" {
		lines[0] = "Seed:   hidden; its commitment is " + s.code(l.Commitment)
	}
	if l.Rerun != "" {
		lines = append(lines, "Rerun:  "+s.code(l.Rerun))
	}
	return lines
}
