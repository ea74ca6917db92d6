//go:build linux

package main

import (
	"os"
	"regexp"
	"slices"
	"testing"
)

func TestTheManualNamesRealParts(t *testing.T) {
	manual, err := os.ReadFile("../../../docs/speed.md")
	examples := regexp.MustCompile(`(?m)^go run \./cmd/internal/bench (\w+)`).FindAllStringSubmatch(string(manual), -1)
	if err != nil || len(examples) == 0 {
		t.Fatalf("the manual has no examples: %v", err)
	}
	for _, example := range examples {
		if example[1] != "all" && !slices.ContainsFunc(benchmarks, func(b benchmark) bool { return b.name == example[1] }) {
			t.Errorf("%s: there is no such part", example[0])
		}
	}
}
