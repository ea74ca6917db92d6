// Package process starts programs that cannot be trusted to end, and ends them together with whatever they started.
//
// Each program leads a process group, or a job object on Windows. One goroutine
// owns it from start to exit, and kills the group as soon as the leader is gone.
package process

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/pigarena/pigarena/bots/internal/confine"
)

// A Command is a program to run.
type Command struct {
	// Args starts with the program's path.
	Args []string
	Dir  string
	// Env is the whole environment; nil means the arena's.
	Env []string
	// Jail, if set, confines the program. Args[0] must then be a full path.
	Jail *confine.Jail
	// Input is all that Run gives it to read. It must fit into a pipe.
	Input []byte
}

// An Unstartable error is the program's doing, not the machine's.
type Unstartable struct{ Cause error }

func (u *Unstartable) Error() string { return u.Cause.Error() }

// A Pipe is the arena's end of one.
type Pipe interface {
	io.ReadWriteCloser
	SetDeadline(time.Time) error
}

// A Process is a running Command.
type Process struct {
	Stdin, Stdout Pipe
	stderr        *os.File
	bound         *binding

	cmd     *exec.Cmd
	group   group
	jail    *confine.Jail
	cell    *confine.Cell
	exited  chan struct{}
	drained chan struct{}
	// mu keeps a signal from reaching a process id that has been given back.
	mu     sync.Mutex
	gone   bool
	breach *confine.Breach
	rest   rest

	unwatch func() bool
	closing sync.Once
}

// running counts the processes that have not exited.
var running atomic.Int64

// polled counts those that depend on Go's poller: they are not bound to a core, or they write to their standard error.
var polled atomic.Int64

// Start runs a command until ctx ends, and copies its standard error to log.
func Start(ctx context.Context, command Command, log io.Writer) (*Process, error) {
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	p := &Process{jail: command.Jail, bound: callersBinding()}
	p.exited, p.drained = make(chan struct{}), make(chan struct{})
	p.cmd = exec.Command(command.Args[0], command.Args[1:]...) // ctx kills the whole group, below
	p.cmd.Dir, p.cmd.Env = command.Dir, command.Env
	if err := p.launch(); err != nil {
		p.release()
		return nil, err
	}
	p.unwatch = context.AfterFunc(ctx, p.Kill)
	go p.drain(log)
	if p.cell == nil {
		return p, nil
	}
	if err := p.cell.Await(); err != nil {
		p.Close()
		if errors.As(err, new(confine.ExecError)) {
			err = blameStart(err)
		}
		return nil, cmp.Or(context.Cause(ctx), err)
	}
	go p.guard()
	return p, nil
}

// drain ends with the pipe.
func (p *Process) drain(log io.Writer) {
	defer close(p.drained)
	buffer := make([]byte, 8<<10)
	if p.bound != nil {
		n, err := p.stderr.Read(buffer)
		if err != nil {
			return
		}
		_, _ = log.Write(buffer[:n])
	}
	polled.Add(1)
	defer polled.Add(-1)
	_, _ = io.CopyBuffer(log, struct{ io.Reader }{p.stderr}, buffer)
}

func (p *Process) launch() error {
	stdin, childsStdin, stdinErr := p.bound.newPipe(true)
	stdout, childsStdout, stdoutErr := p.bound.newPipe(false)
	stderr, childsStderr, stderrErr := newPipe(false)
	defer closeAll(childsStdin, childsStdout, childsStderr)
	p.Stdin, p.Stdout, p.stderr = stdin, stdout, stderr
	if err := cmp.Or(stdinErr, stdoutErr, stderrErr); err != nil {
		return fmt.Errorf("%w: %w", errShortage, err)
	}
	p.cmd.Stdin, p.cmd.Stdout, p.cmd.Stderr = childsStdin, childsStdout, childsStderr
	if p.jail != nil {
		var err error
		if p.cell, err = p.jail.Enter(p.cmd); err != nil {
			return fmt.Errorf("%w: %w", errShortage, err)
		}
	}
	started := make(chan error)
	go p.own(started)
	switch err := <-started; {
	case err == nil:
		return nil
	case p.jail != nil && !isShortage(err):
		return fmt.Errorf("cannot start the sandbox: %w", err)
	default:
		return blameStart(err)
	}
}

var errShortage = errors.New("the machine cannot start another process (try fewer workers)")

func blameStart(err error) error {
	if isShortage(err) {
		return fmt.Errorf("%w: %w", errShortage, err)
	}
	return &Unstartable{err}
}

func (p *Process) own(started chan<- error) {
	// Linux sends the parent-death signal when the starting thread ends, so that thread must last.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	var err error
	restore := p.bound.lend()
	p.group, err = startGroup(p.cmd)
	restore()
	started <- err
	if err != nil {
		return
	}
	running.Add(1)
	p.group.wait(p.cmd, func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.group.kill()
		p.gone = true
	})
	running.Add(-1)
	close(p.exited)
}

// Kill ends the process and all that it started, without waiting.
func (p *Process) Kill() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.gone {
		p.group.kill()
	}
}

// Wait reports whether the process exits within the time given.
func (p *Process) Wait(patience time.Duration) bool { return closesWithin(p.exited, patience) }

func closesWithin(done <-chan struct{}, patience time.Duration) bool {
	select {
	case <-done:
		return true
	default:
	}
	select {
	case <-done:
		return true
	case <-time.After(patience):
		return false
	}
}

// Exit describes how the process ended, as in "exited with status 1". It is valid once Wait has returned true.
func (p *Process) Exit() (description string, clean bool) {
	state := p.cmd.ProcessState
	if state == nil {
		return "vanished", false
	}
	if state.Exited() {
		return fmt.Sprintf("exited with status %d", state.ExitCode()), state.Success()
	}
	return "was killed by a " + state.String(), false
}

// Close kills the process, drains its standard error and frees its pipes. Closing twice is harmless.
func (p *Process) Close() {
	p.closing.Do(func() {
		p.unwatch()
		p.Kill()
		p.Wait(10 * time.Second)
		// A descendant that left the group can hold the pipe open for ever.
		closesWithin(p.drained, 100*time.Millisecond)
		p.release()
		<-p.drained
	})
}

func (p *Process) release() {
	closeAll(p.Stdin, p.Stdout, p.stderr)
	if p.cell != nil {
		p.cell.Close()
	}
}

func closeAll(pipes ...Pipe) {
	for _, pipe := range pipes {
		if pipe != nil {
			_ = pipe.Close() // a pipe has nothing left to lose
		}
	}
}

// ErrTimeout reports a command that Run had to kill.
var ErrTimeout = errors.New("ran out of time")

// A Failure is a command's ending badly.
type Failure struct {
	Exit string
	// Breach is set if a confined command was killed for breaking a limit.
	Breach *confine.Breach
}

func (f *Failure) Error() string { return f.Exit }

// Run runs a command to its end, with no input and its output in out and log. The limit leaves out waiting for a core.
func Run(ctx context.Context, command Command, limit time.Duration, out, log io.Writer) error {
	const tick = 100 * time.Millisecond
	p, err := Start(ctx, command, log)
	if err != nil {
		return err
	}
	if command.Input != nil {
		_, _ = p.Stdin.Write(command.Input) // the program need not read it
	}
	closeAll(p.Stdin)
	copied := make(chan struct{})
	go func() {
		defer close(copied)
		_, _ = io.Copy(out, p.Stdout) // ends with the pipe
	}()
	defer func() {
		closesWithin(copied, tick)
		p.Close()
		<-copied
	}()
	for used := time.Duration(0); !p.Wait(tick); used += time.Duration(float64(tick) / crowding()) {
		if used > limit {
			return ErrTimeout
		}
	}
	if exit, clean := p.Exit(); !clean && ctx.Err() == nil {
		return &Failure{exit, p.Breach()}
	}
	return context.Cause(ctx)
}

// Usage is how a process and its descendants have spent their time so far.
type Usage struct {
	CPU time.Duration
	// Queued is the time that its threads were ready to run but had no core.
	Queued time.Duration
	// runnable is set if a thread is ready now; its present wait is not in Queued yet.
	runnable bool
	// measured is false where the system does not tell.
	measured bool
}

// Own returns how much of the span between the usages before and u is the process's doing: all but waiting for a core.
func (u Usage) Own(before Usage, span time.Duration) time.Duration {
	switch cpu := u.CPU - before.CPU; {
	case !u.measured || !before.measured:
		return time.Duration(float64(span) / crowding())
	case u.runnable:
		return min(span, cpu)
	default:
		// Threads that queue behind each other earn no more time: CPU time always counts.
		return min(span, max(cpu, span-(u.Queued-before.Queued)))
	}
}

// Born is the usage of a process that has only just started.
func Born() Usage { return Usage{measured: true} }

// crowding estimates how much longer work takes because our processes share the cores.
func crowding() float64 { return max(1, float64(running.Load())/float64(runtime.NumCPU())) }
