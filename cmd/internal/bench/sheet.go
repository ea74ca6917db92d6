//go:build linux

package main

import (
	"fmt"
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

func (g goal) verdict(ratio float64) (text string) {
	if g.least > 0 {
		text = "≥ " + figure(g.least)
	} else if g.most > 0 {
		text = "≤ " + figure(g.most)
	}
	if ratio < g.least || (g.most > 0 && ratio > g.most) {
		text += " MISSED"
	}
	return text
}

// A line compares the product with a reference, sample by sample.
type line struct {
	title, unit                string
	goal                       goal
	product, reference, ratios []float64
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
	l.ratios = append(l.ratios, product/reference)
}

const rowLayout = "%-54s %-11s %10s %10s %6s %-13s %s\n"

func printHeading(samples int) {
	processor := runtime.GOARCH
	info, _ := os.ReadFile("/proc/cpuinfo") // the name is a nicety
	if name := regexp.MustCompile(`model name\s*: (.*)`).FindSubmatch(info); name != nil {
		processor = string(name[1])
	}
	fmt.Printf("%s, %d cores, %s; medians of %d\n\n", processor, runtime.NumCPU(), runtime.Version(), samples)
	fmt.Printf(rowLayout, "Work / reference", "Unit", "Product", "Reference", "Ratio", "Range", "Goal")
}

func (s sheet) print() {
	for _, l := range s {
		judged, reference, ratio, spread := median(l.product), "", "", ""
		if slices.Max(l.reference) > 0 {
			judged, reference, spread = median(l.ratios), figure(median(l.reference)), "one sample"
			ratio = figure(judged)
			if len(l.ratios) > 1 {
				spread = figure(slices.Min(l.ratios)) + " to " + figure(slices.Max(l.ratios))
			}
		}
		fmt.Printf(rowLayout, l.title, l.unit, figure(median(l.product)), reference, ratio, spread,
			l.goal.verdict(judged))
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
