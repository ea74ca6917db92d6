//go:build !linux

package process

import "time"

// Usage is not measured on this system.
func (p *Process) Usage() Usage { return Usage{} }

// CPU is not measured on this system.
func (p *Process) CPU() time.Duration { return 0 }

func family(pid int) []int { return []int{pid} }

// AdoptOrphans does nothing on this system.
func AdoptOrphans() (stop func()) { return func() {} }
