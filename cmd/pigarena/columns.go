package main

import (
	"strings"

	"github.com/olekukonko/tablewriter/pkg/twwidth"

	"github.com/pigarena/pigarena/results"
)

// alignColumns lays out rows as lines. aligns has an l or an r for each column.
func alignColumns(rows [][]string, aligns string) []string {
	const widest = 60 // one very long cell must not push the others off the screen
	widths := make([]int, len(aligns))
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], min(widest, twwidth.Width(results.Printable(cell))))
		}
	}
	lines := make([]string, len(rows))
	for n, row := range rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			padding := strings.Repeat(" ", max(0, widths[i]-twwidth.Width(results.Printable(cell))))
			if cells[i] = cell + padding; aligns[i] == 'r' {
				cells[i] = padding + cell
			}
		}
		lines[n] = strings.TrimRight(strings.Join(cells, "  "), " ")
	}
	return lines
}
