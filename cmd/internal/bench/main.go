//go:build linux

// Command bench builds pigarena from this checkout and times it beside plain
// references. Machines drift, so each sample measures both, one after the other.
// docs/speed.md describes the work.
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
	{name: "tables", measure: (*lab).tables},
	{name: "starter", measure: (*lab).starter},
	{name: "games", measure: (*lab).tenTimesTheGames},
	{name: "pairings", measure: (*lab).tenTimesThePairings},
	{name: "class", measure: (*lab).class, once: true},
	{name: "recording", measure: (*lab).recording},
	{name: "confinement", measure: (*lab).confinement},
	{name: "solver", measure: (*lab).solver},
	{name: "thousand", measure: (*lab).thousand, once: true, optional: true},
}

func main() {
	samples := flag.Int("samples", 5, "how many times to measure each line")
	flag.Usage = func() {
		var names []string
		for _, b := range benchmarks {
			names = append(names, b.name)
		}
		fmt.Fprintf(os.Stderr, "Usage: go run ./cmd/internal/bench [-samples N] [NAME...]\nNames: %s\n", strings.Join(names, " "))
	}
	flag.Parse()
	chosen := choose(flag.Args())
	if len(chosen) == 0 || *samples < 1 {
		flag.Usage()
		os.Exit(2)
	}
	if err := measureAll(chosen, *samples); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

// choose returns nothing if a name is unknown.
func choose(names []string) (chosen []benchmark) {
	if len(names) == 0 {
		return slices.DeleteFunc(slices.Clone(benchmarks), func(b benchmark) bool { return b.optional })
	}
	for _, name := range names {
		i := slices.IndexFunc(benchmarks, func(b benchmark) bool { return b.name == name })
		if i < 0 {
			return nil
		}
		chosen = append(chosen, benchmarks[i])
	}
	return chosen
}

func measureAll(chosen []benchmark, samples int) (err error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	dir, err := os.MkdirTemp("", "pigarena-bench-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	defer catch(&err)
	l := newLab(ctx, dir)
	printHeading(os.Stdout, samples)
	for _, b := range chosen {
		l.sheet = nil
		for sample := 0; sample < samples && (sample == 0 || !b.once); sample++ {
			b.measure(l)
		}
		l.print(os.Stdout)
	}
	return nil
}

// A failure ends the whole measurement, from however deep.
type failure struct{ error }

func check(err error) {
	if err != nil {
		panic(failure{err})
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func catch(err *error) {
	switch cause := recover().(type) {
	case nil:
	case failure:
		*err = cause.error
	default:
		panic(cause)
	}
}
