//go:build exhaustive

package grading_test

func init() { exhaustive = true }
