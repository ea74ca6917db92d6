package results

// Fitting a table to a narrow terminal.

import (
	"slices"

	"github.com/olekukonko/tablewriter/pkg/twwidth"
	"github.com/olekukonko/tablewriter/tw"
)

// spare orders what a table can do without, from 1 for the first to go. 0 always stays.
type spare int

// A column's cell function gets the index of a standing.
type column struct {
	title string
	align tw.Align
	cell  func(row int) string
	spare spare
	// shorter, if set, takes this column's place when it goes.
	shorter *column
	// elastic marks the one column whose cells may be cut short.
	elastic bool
}

// width includes the padding.
func (c column) width(rows int) int {
	width := twwidth.Width(c.title)
	for row := range rows {
		width = max(width, twwidth.Width(c.cell(row)))
	}
	return width + cellPadding
}

const cellPadding = 2

// fit returns the columns that a width has room for, and whether even those fit. A width of 0 has room for all.
func fit(columns []column, rows, width int) (_ []column, fits bool) {
	if width <= 0 {
		return columns, true
	}
	// One long name must not cost every other column.
	share := width/3 + cellPadding
	for columns = slices.Clone(columns); ; {
		room, next := width, -1
		for i, c := range columns {
			if room -= c.width(rows); c.elastic {
				room += max(0, c.width(rows)-share)
			}
			if c.spare > 0 && (next < 0 || c.spare < columns[next].spare) {
				next = i
			}
		}
		switch {
		case room >= 0 || next < 0:
			if i := slices.IndexFunc(columns, func(c column) bool { return c.elastic }); i >= 0 {
				columns[i] = columns[i].cut(share + max(room, 0) - cellPadding)
			}
			return columns, room >= 0
		case columns[next].shorter != nil:
			columns[next] = *columns[next].shorter
		default:
			columns = slices.Delete(columns, next, next+1)
		}
	}
}

func (c column) cut(width int) column {
	whole := c.cell
	c.cell = func(row int) string {
		if twwidth.Width(whole(row)) <= width {
			return whole(row)
		}
		return twwidth.Truncate(whole(row), width-1) + "…"
	}
	return c
}
