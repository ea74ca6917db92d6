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

// A column's cell function gets the index of a standing.
type column struct {
	title string
	align tw.Align
	cell  func(row int) string
}

func (l *Leaderboard) writePage(w io.Writer, s style) error {
	var page bytes.Buffer
	fmt.Fprintf(&page, "%s\n\n", l.heading())
	if err := s.table(&page, l.columns(s), len(l.Standings)); err != nil {
		return err
	}
	if l.Rules.Players == 2 && len(l.Standings) <= maxGridBots && len(l.Matches) > 0 {
		page.WriteString("\nHead to head: each row's share of wins, in percent, against each column\n\n")
		if err := s.table(&page, l.grid(s), len(l.Standings)); err != nil {
			return err
		}
	}
	for _, lines := range [][]string{l.notes(s), l.footer(s)} {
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

func (l *Leaderboard) columns(s style) []column {
	var columns []column
	add := func(title string, align tw.Align, cell func(Standing) string) {
		columns = append(columns, column{title, align, func(row int) string { return cell(l.Standings[row]) }})
	}
	add("Rank", tw.AlignRight, func(b Standing) string { return fmt.Sprint(b.Rank) })
	add("Bot", tw.AlignLeft, func(b Standing) string { return s.text(b.Name) })
	add("Elo", tw.AlignRight, func(b Standing) string { return fmt.Sprintf("%.1f", b.Elo) })
	add("95% interval", tw.AlignRight, l.interval)
	if l.Scoring != Wins {
		add("Score", tw.AlignRight, func(b Standing) string { return fmt.Sprintf("%.2f%%", 100*b.Score) })
	}
	if l.Scoring != Exact || slices.ContainsFunc(l.Standings, func(b Standing) bool { return b.Games > 0 }) {
		add("Wins", tw.AlignRight, Standing.winRate)
		add("Games", tw.AlignRight, func(b Standing) string { return commas(b.Games) })
	}
	add("Faults", tw.AlignRight, func(b Standing) string { return commas(b.Faults) })
	if l.Scoring == Exact {
		add("Beats", tw.AlignRight, func(b Standing) string { return fmt.Sprintf("%d of %d", b.Beats, b.Tables) })
		add("Exact", tw.AlignRight, func(b Standing) string { return fmt.Sprintf("%d of %d", b.Exact, b.Tables) })
	}
	return append(columns, column{"Lead on next", tw.AlignLeft, l.lead})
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
	columns := []column{
		{"#", tw.AlignRight, func(row int) string { return fmt.Sprint(row + 1) }},
		{"Bot", tw.AlignLeft, func(row int) string { return s.text(l.Standings[row].Name) }},
	}
	for i, opponent := range l.Standings {
		columns = append(columns, column{fmt.Sprintf("#%d", i+1), tw.AlignRight, func(row int) string {
			if cell, ok := cells[[2]string{l.Standings[row].Name, opponent.Name}]; ok {
				return cell
			}
			return "-"
		}})
	}
	return columns
}

func (l *Leaderboard) notes(s style) []string {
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
		notes = append(notes, fmt.Sprintf("%s of %s could not be computed: played and luck-adjusted instead (%s in the grid).",
			commas(played), count(len(l.Matches), "pairing"), s.text("~")))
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
