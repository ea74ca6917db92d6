//go:build exhaustive

package arena_test

func init() { exhaustive = true }
