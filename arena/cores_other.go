//go:build !linux

package arena

const canKeepToACore = false

func keepToACore(bool) (release func()) { return func() {} }
