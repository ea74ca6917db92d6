//go:build !linux

package engine

const canKeepToACore = false

func keepToACore(bool) (release func()) { return func() {} }
