package main

// What the benchmarks of the server and the cluster share. The others are in cmd/internal/bench.

import (
	"slices"
	"time"
)

const samples = 3

func median(measure func() float64) float64 {
	values := make([]float64, samples)
	for i := range values {
		values[i] = measure()
	}
	return slices.Sorted(slices.Values(values))[samples/2]
}

func seconds(work func()) float64 {
	began := time.Now()
	work()
	return time.Since(began).Seconds()
}

// timed returns the seconds that a command takes, which must succeed.
func (w workspace) timed(args ...string) float64 {
	return seconds(func() {
		if got := w.pigarena(args...); got.status != 0 {
			w.t.Fatalf("pigarena %q: %s", args, got.stderr)
		}
	})
}
