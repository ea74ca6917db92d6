package present

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/cmd/internal/terminal"
	"github.com/pigarena/pigarena/results"
)

// A plot is a table with a bar at the end of each row.
type plot struct {
	rows   [][]string
	values []float64 // NaN for no bar
}

func newPlot(titles ...string) *plot { return &plot{rows: [][]string{titles}} }

func (p *plot) add(value float64, cells ...string) {
	p.rows, p.values = append(p.rows, cells), append(p.values, value)
}

// span returns the lowest and the highest value.
func (p *plot) span() (low, high float64) {
	values := slices.DeleteFunc(slices.Clone(p.values), math.IsNaN)
	if len(values) == 0 {
		return 0, 0
	}
	return slices.Min(values), slices.Max(values)
}

// lines draws bars from one mark at the low end of a scale. They are plain ASCII, which any terminal and log shows.
func (p *plot) lines(low, high float64, width int) []string {
	const longest, shortest = 40, 8
	lines := terminal.Columns(p.rows, strings.Repeat("r", len(p.rows[0])), 0)
	room := min(longest, max(shortest, cmp.Or(width, math.MaxInt)-len(lines[0])-3))
	for i, value := range p.values {
		if !math.IsNaN(value) {
			length := math.Round(float64(room-1) * max(0, value-low) / max(high-low, 1e-12))
			lines[i+1] += "  " + strings.Repeat("#", 1+int(length))
		}
	}
	return lines
}

// rate writes a share of wins, with its error if it has one.
func rate(share, margin float64) string {
	if margin == 0 {
		return fmt.Sprintf("%.3f%%", 100*share)
	}
	return fmt.Sprintf("%.2f%% ± %s", 100*share, results.Margin(100*margin, 2))
}

// setting gives the rules, and the seed unless it is empty.
func setting(rules pig.Rules, seed string) []string {
	lines := []string{fmt.Sprintf("Rules: %v", rules)}
	if seed != "" {
		lines = append(lines, "Seed:  "+seed)
	}
	return lines
}
