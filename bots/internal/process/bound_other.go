//go:build !linux

package process

import "os"

// A binding to one core exists only on Linux.
type binding struct{}

func callersBinding() *binding { return nil }

func (*binding) lend() (restore func()) { return func() {} }

func (*binding) newPipe(toChild bool) (ours Pipe, theirs *os.File, err error) {
	return newPipe(toChild)
}
