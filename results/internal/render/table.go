package render

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/pkg/twwidth"
	"github.com/olekukonko/tablewriter/renderer"
	"github.com/olekukonko/tablewriter/tw"
)

// padding is the space on both sides of a cell.
const padding = 2

// A Table is columns with equally many cells. It has a header if they have titles.
type Table []Column

// A Column has cells that are already safe to show.
type Column struct {
	Title   string
	Cells   []string
	Left    bool
	Least   int   // unless 0, the width to which the cells may be cut short
	Spare   int   // orders what a table can do without, from 1 for the first to go; 0 always stays
	Shorter Table // takes this column's place when it goes
}

// fit returns the columns that there is room for, their widths, and whether even those fit. Spare columns
// go until the others can be made narrow enough, and then the widest give way. A room of 0 holds all.
func (t Table) fit(room, widest int) (_ Table, widths []int, fits bool) {
	widths, slack := make([]int, len(t)), make([]int, len(t))
	excess, allSlack, next := -room, 0, -1
	for i, c := range t {
		widths[i] = twwidth.Width(c.Title)
		for _, cell := range c.Cells {
			widths[i] = max(widths[i], min(twwidth.Width(cell), widest))
		}
		slack[i] = max(0, widths[i]-cmp.Or(c.Least, widest))
		excess, allSlack = excess+widths[i]+padding, allSlack+slack[i]
		if c.Spare > 0 && (next < 0 || c.Spare < t[next].Spare) {
			next = i
		}
	}
	if room <= 0 {
		return t, widths, true
	}
	if excess > allSlack && next >= 0 {
		return slices.Concat(t[:next], t[next].Shorter, t[next+1:]).fit(room, widest)
	}
	for range min(excess, allSlack) {
		i := slices.Index(slack, slices.Max(slack))
		widths[i], slack[i] = widths[i]-1, slack[i]-1
	}
	return t, widths, excess <= allSlack
}

// Fit returns a table's lines, how many of its columns they have, and whether even those fit the page.
func (p *Page) Fit(table Table) (lines []string, columns int, fits bool) {
	table, widths, fits := table.fit(p.Width, math.MaxInt)
	style := borderless()
	if p.Markdown {
		style = renderer.NewMarkdown()
	}
	shape := func(cell string, column int) string { return cut(cell, widths[column]) }
	return table.draw(shape, tablewriter.WithRenderer(style)), len(table), fits
}

// draw returns the table's lines. shape gives each cell its final form, which may have several lines.
func (t Table) draw(shape func(cell string, column int) string, options ...tablewriter.Option) (lines []string) {
	var titles []string
	var aligns tw.Alignment
	rows := make([][]string, len(t[0].Cells))
	for i, c := range t {
		titles, aligns = append(titles, c.Title), append(aligns, tw.AlignRight)
		if c.Left {
			aligns[i] = tw.AlignLeft
		}
		for row, cell := range c.Cells {
			rows[row] = append(rows[row], shape(cell, i))
		}
	}
	var drawn strings.Builder
	table := tablewriter.NewTable(&drawn, append(options,
		tablewriter.WithAlignment(aligns), tablewriter.WithHeaderAutoFormat(tw.Off),
		tablewriter.WithHeaderAutoWrap(tw.WrapNone), tablewriter.WithRowAutoWrap(tw.WrapNone))...)
	if titles[0] != "" {
		table.Header(titles)
	}
	_ = table.Bulk(rows) // strings need no converting
	_ = table.Render()   // and a Builder takes all
	for line := range strings.Lines(drawn.String()) {
		lines = append(lines, strings.TrimRight(line, " \n"))
	}
	return lines
}

func cut(text string, width int) string {
	if twwidth.Width(text) <= width {
		return text
	}
	return twwidth.Truncate(text, width-1) + "…"
}

func borderless() tw.Renderer {
	return renderer.NewBlueprint(tw.Rendition{
		Borders:  tw.BorderNone,
		Symbols:  tw.NewSymbolCustom("plain").WithRow("-").WithColumn("").WithCenter(""),
		Settings: tw.Settings{Separators: tw.Separators{BetweenColumns: tw.Off}},
	})
}

// fixed keeps its columns at some widths: a wider cell moves only the rest of its own row.
type fixed struct {
	tw.Renderer
	widths []int
}

func (f fixed) Row(row []string, ctx tw.Formatting) {
	for i, cell := range row {
		ctx.Row.Widths[i] = max(f.widths[i], twwidth.Width(cell)) + padding
	}
	f.Renderer.Row(row, ctx)
}

// Columns lays out rows with no header and no margin, as results.Columns describes.
func Columns(rows [][]string, aligns string, width int, wrap func(cell string, width int) []string) []string {
	const narrowest, widest = 6, 60 // one very long cell must not push the others off the screen
	table := make(Table, len(aligns))
	for i := range table {
		table[i] = Column{Left: aligns[i] != 'r', Least: narrowest}
		for _, row := range rows {
			table[i].Cells = append(table[i].Cells, Printable(row[i]))
		}
	}
	if width > 0 {
		width += padding
	}
	table, widths, _ := table.fit(width, widest)
	lines := table.draw(func(cell string, column int) string {
		if width <= 0 {
			return cell
		}
		parts := wrap(cell, widths[column])
		for i := range parts {
			parts[i] = cut(parts[i], widths[column])
		}
		return strings.Join(parts, "\n")
	}, tablewriter.WithRenderer(fixed{borderless(), widths}), tablewriter.WithTrimSpace(tw.Off))
	for i := range lines {
		lines[i] = strings.TrimPrefix(lines[i], " ")
	}
	return lines
}
