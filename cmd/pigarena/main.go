// Command pigarena runs tournaments between bots that play the dice game Pig.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/urfave/cli/v2"
)

// The exit statuses.
const (
	exitFailed      = 1 // also a negative verdict
	exitUsage       = 2
	exitUndecided   = 3
	exitInterrupted = 130
)

// An exit is an error with a status of its own. With a nil cause it prints nothing.
type exit struct {
	status int
	cause  error
}

func (e exit) Error() string { return fmt.Sprint(e.cause) }
func (e exit) Unwrap() error { return e.cause }

// usage marks an error, which may be nil, as the user's wrong input.
func usage(err error) error {
	if err == nil {
		return nil
	}
	return exit{exitUsage, err}
}

func usagef(format string, args ...any) error { return usage(fmt.Errorf(format, args...)) }

var errInterrupted = errors.New("interrupted")

func main() { os.Exit(execute(os.Args)) }

func execute(args []string) int {
	out := newConsole(os.Stdout, os.Stderr)
	app := newApp(out)
	args, err := arrange(app, args)
	if err == nil {
		err = app.RunContext(context.Background(), args)
	}
	if err == nil {
		return 0
	}
	failure, ok := errors.AsType[exit](err)
	switch {
	case errors.Is(err, errInterrupted):
		failure = exit{exitInterrupted, err}
	case errors.Is(err, syscall.EPIPE):
		failure = exit{exitFailed, nil} // whoever was reading has had enough
	case !ok:
		failure = exit{exitFailed, err}
	}
	if failure.cause != nil {
		out.say("pigarena: %v", err)
	}
	return failure.status
}

func newApp(out *console) *cli.App {
	app := &cli.App{
		Name:        "pigarena",
		Usage:       "tournaments for bots that play the dice game Pig",
		UsageText:   "pigarena COMMAND [FLAGS] [ARGUMENTS]",
		Description: `Try "pigarena run". "pigarena COMMAND --help" explains a command.`,
		Version:     version(),
		Commands: []*cli.Command{
			runCommand(out), resumeCommand(out), showCommand(out), replayCommand(out), verifyCommand(out), seedCommand(out),
			newCommand(out), checkCommand(out), importCommand(out), gradesCommand(out),
			reportCommand(out), serveCommand(out), playCommand(out),
			duelCommand(out), coachCommand(out), solveCommand(out), workerCommand(out), botsCommand(out), botCommand(),
		},
		Writer:                    out.stdout,
		ErrWriter:                 out.stderr,
		DisableSliceFlagSeparator: true,
		ExitErrHandler:            func(*cli.Context, error) {},
	}
	for _, command := range app.Commands {
		command.HideHelpCommand = true // or a bot called "help" could not play
		command.OnUsageError = func(_ *cli.Context, err error, _ bool) error { return usage(err) }
	}
	return app
}

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

// interruptible runs an action that has something to clean up. A signal cancels
// its context, and a second one ends the program at once.
func interruptible(action cli.ActionFunc) cli.ActionFunc {
	return func(c *cli.Context) error {
		ctx, cancel := context.WithCancelCause(c.Context)
		defer cancel(nil)
		signals := make(chan os.Signal, 1)
		signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
		if !signal.Ignored(syscall.SIGHUP) { // as under nohup
			signal.Notify(signals, syscall.SIGHUP)
		}
		defer signal.Stop(signals)
		// A closed pipe must be an error from a write, not the end of the process.
		signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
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
