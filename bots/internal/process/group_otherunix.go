//go:build unix && !linux

package process

import (
	"os/exec"
	"syscall"
)

func startGroup(cmd *exec.Cmd) (group, error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := cmd.Start(); err != nil {
		return group{}, err
	}
	return group{id: cmd.Process.Pid}, nil
}

func (g group) wait(cmd *exec.Cmd, exited func()) {
	_ = cmd.Wait() // the outcome is in ProcessState
	exited()
}
