//go:build exhaustive

package bots_test

func init() { exhaustive = true }
