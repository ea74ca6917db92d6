//go:build exhaustive

package checkup_test

func init() { exhaustive = true }
