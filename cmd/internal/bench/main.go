//go:build linux

// Command bench builds pigarena from this checkout and times it beside plain references. Machines drift, so each sample
// measures both, one after the other. docs/speed.md describes the work.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
)

// A benchmark measures some lines of the report.
type benchmark struct {
	name    string
	measure func(*lab)
	// once is for work that takes minutes. What is optional runs only when it is named, so that the rest fits in ten.
	once, optional bool
}

var benchmarks = []benchmark{
	{name: "compiled", measure: (*lab).compiled},
	{name: "policies", measure: (*lab).policies},
	{name: "live", measure: (*lab).liveFunctions},
	{name: "class", measure: (*lab).class, once: true},
	{name: "python", measure: (*lab).python, optional: true},
	{name: "sequential", measure: (*lab).sequential, optional: true},
	{name: "solver", measure: (*lab).solver, optional: true},
	{name: "rules", measure: (*lab).houseRules, optional: true},
	{name: "tune", measure: (*lab).tuning, optional: true},
	{name: "starter", measure: (*lab).starter, optional: true},
	{name: "functions", measure: (*lab).functionClass, optional: true},
	{name: "random", measure: (*lab).randomFunctions, optional: true},
	{name: "games", measure: (*lab).tenTimesTheGames, optional: true},
	{name: "pairings", measure: (*lab).tenTimesThePairings, optional: true},
	{name: "recording", measure: (*lab).recording, optional: true},
	{name: "confinement", measure: (*lab).confinement, optional: true},
	{name: "export", measure: (*lab).exporting, optional: true},
	{name: "host", measure: (*lab).hosted, once: true, optional: true},
	{name: "thousand", measure: (*lab).thousand, once: true, optional: true},
}

func main() {
	samples := flag.Int("samples", 5, "how many times to measure each line")
	names := []string{"all"}
	for _, b := range benchmarks {
		names = append(names, b.name)
	}
	flag.Usage = func() {
		fmt.Fprintln(os.Stderr, "Usage: go run ./cmd/internal/bench [-samples N] [NAME...]")
		fmt.Fprintln(os.Stderr, "Names:", strings.Join(names, " "))
	}
	flag.Parse()
	if *samples < 1 || slices.ContainsFunc(flag.Args(), func(arg string) bool { return !slices.Contains(names, arg) }) {
		flag.Usage()
		os.Exit(2)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	l := newLab(ctx)
	printHeading(*samples)
	for _, b := range benchmarks {
		isNamed := slices.Contains(flag.Args(), b.name) || slices.Contains(flag.Args(), "all")
		if isNamed || (flag.NArg() == 0 && !b.optional) {
			l.sheet = nil
			for sample := 0; sample < *samples && (sample == 0 || !b.once); sample++ {
				b.measure(l)
			}
			l.print()
		}
	}
	check(os.RemoveAll(scratch))
}

// check ends the whole measurement at an error.
func check(err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", errors.Join(err, os.RemoveAll(scratch)))
		os.Exit(1)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
