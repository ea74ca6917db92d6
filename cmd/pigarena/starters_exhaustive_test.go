//go:build exhaustive

package main

import "testing"

func TestEveryOtherStarterPassesCheck(t *testing.T) {
	t.Parallel()
	for _, l := range starterLanguages[1:] {
		t.Run(l.name, func(t *testing.T) { wantStarterToPassCheck(t, l) })
	}
}
