//go:build exhaustive

package contest_test

import "github.com/pigarena/pigarena/results"

func init() { scorings = append(scorings, results.Wins, results.Adjusted) }
