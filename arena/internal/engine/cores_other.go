//go:build !linux

package engine

// CanKeepToACore says whether KeepToACore does anything on this system.
const CanKeepToACore = false

// KeepToACore does nothing on this system.
func KeepToACore(bool) (release func()) { return func() {} }
