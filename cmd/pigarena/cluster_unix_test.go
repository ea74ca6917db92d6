//go:build unix

package main

// Workers that freeze, as on a laptop whose lid is closed.

import (
	"syscall"
	"testing"
)

func TestClusterDropsAFrozenWorkersLateDuplicate(t *testing.T) {
	waitsOnTimers(t)
	r := newStuckRun(t)
	name, tap := r.first.says(`Joined the hub as (\S+),`)[1], r.tap()
	giveBack := tap.keep(r.organiser)
	r.check(r.first.cmd.Process.Signal(syscall.SIGSTOP))
	r.releasePuppet("pup")
	r.worker()
	r.untilStored(3) // all but the kept one, so the frozen worker's too
	r.check(r.first.cmd.Process.Signal(syscall.SIGCONT))
	r.first.until("its late result", func() bool {
		return tap.sawReport(func(r tappedReport) bool { return r.Worker == name && r.Outcome != nil })
	})
	giveBack()
	r.finishes()
}
