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
	// once is for work that takes minutes, and optional for what runs only when it is named.
	once, optional bool
}

var benchmarks = []benchmark{
	{name: "compiled", measure: (*lab).compiled},
	{name: "python", measure: (*lab).python},
	{name: "sequential", measure: (*lab).sequential},
	{name: "policies", measure: (*lab).policies},
	{name: "starter", measure: (*lab).starter},
	{name: "functions", measure: (*lab).functionClass},
	{name: "random", measure: (*lab).randomFunctions},
	{name: "games", measure: (*lab).tenTimesTheGames},
	{name: "pairings", measure: (*lab).tenTimesThePairings},
	{name: "class", measure: (*lab).class, once: true},
	{name: "recording", measure: (*lab).recording},
	{name: "confinement", measure: (*lab).confinement},
	{name: "solver", measure: (*lab).solver},
	{name: "rules", measure: (*lab).houseRules},
	{name: "tune", measure: (*lab).tuning},
	{name: "export", measure: (*lab).exporting},
	{name: "host", measure: (*lab).hosted, once: true, optional: true},
	{name: "thousand", measure: (*lab).thousand, once: true, optional: true},
}

func main() {
	samples := flag.Int("samples", 5, "how many times to measure each line")
	var names []string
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
		if slices.Contains(flag.Args(), b.name) || (flag.NArg() == 0 && !b.optional) {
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
