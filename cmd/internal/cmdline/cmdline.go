// Package cmdline is what makes pigarena and pigarena-hub behave alike: how a
// command line is read, its help, completion and version, signals and exit statuses.
//
// A command's ArgsUsage, such as "FILE [BOT...] [--out FILE]", is what its arguments are counted
// and completed by, up to the first flag. Its Description ends with "Examples:" and lines for a shell.
package cmdline

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/urfave/cli/v2"

	"github.com/pigarena/pigarena/cmd/internal/terminal"
)

// The exit statuses, besides 0.
const (
	Failed      = 1 // also a negative verdict
	WrongUsage  = 2
	Undecided   = 3
	Interrupted = 130
)

// An Exit is an error with a status of its own. With no Cause it prints nothing.
type Exit struct {
	Status int
	Cause  error
}

func (e Exit) Error() string { return fmt.Sprint(e.Cause) }
func (e Exit) Unwrap() error { return e.Cause }

// Usage marks an error, which may be nil, as the user's wrong input.
func Usage(err error) error {
	if err == nil {
		return nil
	}
	return Exit{WrongUsage, err}
}

// Usagef is Usage with fmt.Errorf.
func Usagef(format string, args ...any) error { return Usage(fmt.Errorf(format, args...)) }

var errInterrupted = errors.New("interrupted")

// A Program is an app that also has the command "completion".
type Program struct {
	*cli.App
	out   *terminal.Console
	kinds map[string]Kind
}

// New completes an app. kinds says what its own placeholders, such as BOT, can be completed to.
func New(app *cli.App, out *terminal.Console, kinds map[string]Kind) *Program {
	p := &Program{app, out, withCommonKinds(kinds)}
	app.Commands = append(app.Commands, p.completionCommand())
	app.HideHelp, app.DisableSliceFlagSeparator, app.ExitErrHandler = true, true, func(*cli.Context, error) {}
	app.OnUsageError = func(_ *cli.Context, err error, _ bool) error { return Usage(err) }
	for _, command := range app.Commands {
		command.HideHelp, command.OnUsageError = true, app.OnUsageError
		command.HelpName = app.Name + " " + command.Name
	}
	return p
}

// Execute runs the words after the program's name, and returns the exit status.
func (p *Program) Execute(args []string) int {
	// A closed pipe must be an error from a write, not the end of the process.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	err := p.dispatch(args)
	if err == nil {
		return 0
	}
	failure, ok := errors.AsType[Exit](err)
	switch {
	case errors.Is(err, errInterrupted):
		failure = Exit{Interrupted, err}
	case errors.Is(err, terminal.ErrClosedPipe):
		failure = Exit{Failed, nil}
	case !ok:
		failure = Exit{Failed, err}
	}
	if failure.Cause != nil {
		p.out.Say("%s: %v", p.Name, err)
	}
	return failure.Status
}

func (p *Program) dispatch(args []string) error {
	if len(args) > 0 && args[0] == completeWord {
		return p.answerShell(os.Stdin)
	}
	call, err := p.read(args)
	switch {
	case err != nil:
		return err
	case call.asks == helpFlag:
		return p.out.Print(help(call.command, p.out.Width())...)
	case call.asks == versionFlag:
		return p.out.Print(p.Name + " version " + Version())
	default:
		return p.Run(call.words())
	}
}

// Interruptible runs an action that has something to clean up. A signal cancels
// its context, and a second one ends the program at once.
func Interruptible(action cli.ActionFunc) cli.ActionFunc {
	return func(c *cli.Context) error {
		ctx, cancel := context.WithCancelCause(c.Context)
		defer cancel(nil)
		signals := make(chan os.Signal, 1)
		signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
		if !signal.Ignored(syscall.SIGHUP) { // as under nohup
			signal.Notify(signals, syscall.SIGHUP)
		}
		defer signal.Stop(signals)
		go func() {
			select {
			case <-signals:
				cancel(errInterrupted)
				signal.Stop(signals)
			case <-ctx.Done():
			}
		}()
		c.Context = ctx
		return action(c)
	}
}
