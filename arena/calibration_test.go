//go:build calibration

package arena_test

func init() { exhaustive, calibrating = true, true }
