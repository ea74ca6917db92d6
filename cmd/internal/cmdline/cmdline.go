// Package cmdline is what makes pigarena and pigarena-hub behave alike: how a
// command line is read, its help, completion and version, signals and exit statuses.
//
// A command's ArgsUsage, such as "FILE [BOT...] [--out FILE]", is what its arguments are counted and completed by, up
// to the first flag. Its Description ends with "Examples:" and lines for a shell. Its Before belongs to this package.
package cmdline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/signal"
	"runtime/debug"
	"slices"
	"strings"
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
	ClosedPipe  = 141 // as a shell reports SIGPIPE, so that it is not taken for a verdict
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
	// root stands for the command until the line names one. It has every command's flags,
	// so one name must not be a switch in one command and take a value in another.
	root  *cli.Command
	out   *terminal.Console
	kinds map[string]Kind
}

// New completes an app. kinds says what its own placeholders, such as BOT, can be completed to.
func New(app *cli.App, out *terminal.Console, kinds map[string]Kind) *Program {
	p := &Program{App: app, out: out, kinds: map[string]Kind{
		"FILE": {Paths: Files}, "PATH": {Paths: Files}, "DIR": {Paths: Folders}, "SHELL": OneOf(shells...),
	}}
	maps.Copy(p.kinds, kinds)
	app.Commands = append(app.Commands, p.completionCommand())
	p.root = &cli.Command{
		Name: app.Name, HelpName: app.Name, ArgsUsage: app.ArgsUsage,
		Flags: app.Flags, Subcommands: app.Commands, Action: app.Action,
	}
	app.HideHelp, app.SkipFlagParsing, app.DisableSliceFlagSeparator = true, true, true
	app.ExitErrHandler = func(*cli.Context, error) {}
	for _, command := range app.Commands {
		command.HideHelp, command.SkipFlagParsing = true, true
		p.root.Flags = slices.Concat(p.root.Flags, command.Flags)
	}
	app.Setup()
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
		failure = Exit{ClosedPipe, nil}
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
		return p.answerShell(p.Reader)
	}
	line := p.read(args)
	if line.command.Action == nil && len(args) == 0 {
		line.flags = []setting{{name: helpFlag}}
	} else if line.command.Action == nil && len(line.arguments) > 0 && (!isFlag(args[0]) || line.flags == nil) {
		advice := Suggest(line.arguments[0], texts(commandWords(p.root)), "", `"`+p.Name+` --help" lists them`)
		return Usagef("there is no command %q: %s", line.arguments[0], advice)
	}
	line.command.Before = func(c *cli.Context) error { return p.prepare(c, line.flags) }
	p.Before, p.root.Before = p.root.Before, nil
	return p.Run(append(strings.Fields(line.command.HelpName), line.arguments...))
}

// prepare runs before a command's action, which any error keeps from running.
func (p *Program) prepare(c *cli.Context, flags []setting) error {
	answered := error(Exit{Status: 0})
	for _, flag := range flags {
		switch flag.name {
		case helpFlag, "h":
			return cmp.Or(p.out.Print(help(c.Command, p.out.Width())...), answered)
		case versionFlag, "v":
			return cmp.Or(p.out.Print(p.Name+" version "+Version()), answered)
		}
		if err := flag.set(c); err != nil {
			return err
		}
	}
	return p.countArguments(c)
}

// Interruptible runs an action that must clean up. A signal cancels its context, and a second ends the program at once.
func Interruptible(action cli.ActionFunc) cli.ActionFunc {
	return func(c *cli.Context) error {
		signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
		if !signal.Ignored(syscall.SIGHUP) { // as under nohup
			signals = append(signals, syscall.SIGHUP)
		}
		signalled, stop := signal.NotifyContext(c.Context, signals...)
		defer stop()
		ctx, cancel := context.WithCancelCause(c.Context)
		defer cancel(nil)
		context.AfterFunc(signalled, func() { cancel(errInterrupted) })
		context.AfterFunc(signalled, stop)
		c.Context = ctx
		return action(c)
	}
}

// Version returns the module's version, or else the revision that it was built from, or else "devel".
func Version() string {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		info = &debug.BuildInfo{}
	}
	return versionOf(info)
}

func versionOf(info *debug.BuildInfo) string {
	if version := info.Main.Version; version != "" && version != "(devel)" {
		return version
	}
	var revision, dirty string
	for _, setting := range info.Settings {
		if setting.Key == "vcs.revision" {
			revision = "-" + setting.Value[:min(12, len(setting.Value))]
		} else if setting.Key == "vcs.modified" && setting.Value == "true" {
			dirty = "+dirty"
		}
	}
	return "devel" + revision + dirty
}
