//go:build !linux

package confine

import (
	"errors"
	"os/exec"
)

// Methods returns none: only Linux can confine.
func Methods() []Method { return nil }

// A Cell never exists on this system.
type Cell struct{}

// Enter fails on this system.
func (*Jail) Enter(*exec.Cmd) (*Cell, error) { return nil, errors.ErrUnsupported }

// Await is never called on this system.
func (*Cell) Await() error { return errors.ErrUnsupported }

// Inspect is never called on this system.
func (*Cell) Inspect([]int, bool) *Breach { return nil }

// Close is never called on this system.
func (*Cell) Close() {}
