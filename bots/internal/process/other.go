//go:build !linux

package process

import (
	"os"
	"time"
)

// Usage is not measured on this system.
func (p *Process) Usage() Usage { return Usage{} }

// CPU is not measured on this system.
func (p *Process) CPU() time.Duration { return 0 }

func family(pid int) []int { return []int{pid} }

// AdoptOrphans does nothing on this system.
func AdoptOrphans() (stop func()) { return func() {} }

// A binding to one core exists only on Linux.
type binding struct{}

func callersBinding() *binding { return nil }

func (*binding) lend() (restore func()) { return func() {} }

func (*binding) newPipe(toChild bool) (ours Pipe, theirs *os.File, err error) {
	return newPipe(toChild)
}
