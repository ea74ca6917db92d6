//go:build linux

package main

import (
	"fmt"
	"io"
	"math"
	"os"
	"regexp"
	"runtime"
	"slices"

	"github.com/dustin/go-humanize"
)

// A goal bounds a ratio. The zero goal asks for nothing.
type goal struct{ least, most float64 }

func atLeast(ratio float64) goal { return goal{least: ratio} }
func atMost(ratio float64) goal  { return goal{most: ratio} }

func (g goal) verdict(ratio float64) string {
	text, met := "≥ "+figure(g.least), ratio >= g.least
	switch {
	case g == goal{}:
		return ""
	case g.most > 0:
		text, met = "≤ "+figure(g.most), ratio <= g.most
	}
	if !met {
		return text + " MISSED"
	}
	return text
}

// A line compares the product with a reference, sample by sample.
type line struct {
	title, unit        string
	goal               goal
	product, reference []float64
}

// A sheet gathers lines in the order of their first samples.
type sheet []*line

// note adds a sample. A figure that stands alone has a reference of 0.
func (s *sheet) note(title, unit string, product, reference float64, goal goal) {
	i := slices.IndexFunc(*s, func(l *line) bool { return l.title == title && l.unit == unit })
	if i < 0 {
		i, *s = len(*s), append(*s, &line{title: title, unit: unit, goal: goal})
	}
	l := (*s)[i]
	l.product, l.reference = append(l.product, product), append(l.reference, reference)
}

const rowLayout = "%-54s %-11s %10s %10s %6s %-13s %s\n"

func printHeading(out io.Writer, samples int) {
	processor := runtime.GOARCH
	info, _ := os.ReadFile("/proc/cpuinfo") // the name is a nicety
	if name := regexp.MustCompile(`model name\s*: (.*)`).FindSubmatch(info); name != nil {
		processor = string(name[1])
	}
	fmt.Fprintf(out, "%s, %d cores, %s; medians of %d\n\n", processor, runtime.NumCPU(), runtime.Version(), samples)
	fmt.Fprintf(out, rowLayout, "Work / reference", "Unit", "Product", "Reference", "Ratio", "Range", "Goal")
}

func (s sheet) print(out io.Writer) {
	for _, l := range s {
		if slices.Max(l.reference) == 0 {
			fmt.Fprintf(out, rowLayout, l.title, l.unit, figure(median(l.product)), "", "", "", l.goal.verdict(median(l.product)))
			continue
		}
		ratios := make([]float64, len(l.product))
		for i := range ratios {
			ratios[i] = l.product[i] / l.reference[i]
		}
		spread := "one sample"
		if len(ratios) > 1 {
			spread = figure(slices.Min(ratios)) + " to " + figure(slices.Max(ratios))
		}
		fmt.Fprintf(out, rowLayout, l.title, l.unit, figure(median(l.product)), figure(median(l.reference)), figure(median(ratios)), spread, l.goal.verdict(median(ratios)))
	}
}

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

// figure keeps three significant digits, or two decimals.
func figure(value float64) string {
	switch {
	case value < 10:
		return fmt.Sprintf("%.2f", value)
	case value < 100:
		return fmt.Sprintf("%.1f", value)
	}
	unit := math.Pow10(int(math.Log10(value)) - 2)
	return humanize.Comma(int64(math.Round(value/unit) * unit))
}
