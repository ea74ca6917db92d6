package cmdline_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/urfave/cli/v2"

	"github.com/pigarena/pigarena/cmd/internal/cmdline"
	"github.com/pigarena/pigarena/cmd/internal/terminal"
)

// echo prints what a command was given.
func echo(out *terminal.Console) cli.ActionFunc {
	return func(c *cli.Context) error {
		line := fmt.Sprint(c.Command.Name, " ", c.Args().Slice())
		for _, flag := range c.Command.Flags {
			name := flag.Names()[0]
			if _, isList := flag.(*cli.StringSliceFlag); isList && c.IsSet(name) {
				line += fmt.Sprintf(" %s=%q", name, c.StringSlice(name))
			} else if c.IsSet(name) {
				line += " " + name + "=" + c.String(name)
			}
		}
		return out.Print(line)
	}
}

// withCommands is shaped like pigarena.
func withCommands(out *terminal.Console) *cli.App {
	return &cli.App{Name: "pig", Usage: "play", ArgsUsage: "COMMAND [ARGUMENT...]", Commands: []*cli.Command{
		{Name: "run", Usage: "run bots", ArgsUsage: "[[NAME=]BOT...] [--field DIR]", Action: echo(out), Flags: []cli.Flag{
			cmdline.Text("", "field", "enter `DIR`", ""), cmdline.Text("", "max-games", "stop at `N`", "9"),
			cmdline.Switch("", "no-record", "keep nothing"), cmdline.List("Limits", "read", "allow `PATH`"),
			cmdline.Choice("", "scoring", "score by `WAY`", "wins", "wins", "exact"),
		}},
		{Name: "bots", Usage: "list bots", Action: echo(out)},
		{Name: "new", Usage: "write a bot", ArgsUsage: "LANGUAGE DIR", Action: echo(out)},
	}}
}

// withFlags is shaped like pigarena-hub.
func withFlags(out *terminal.Console) *cli.App {
	return &cli.App{Name: "hub", Usage: "serve", Action: echo(out), Flags: []cli.Flag{cmdline.Text("", "dir", "use `DIR`", "")}}
}

// execute runs a line whose first word is pig or hub.
func execute(t *testing.T, line, stdin string) (status int, stdout, stderr string) {
	t.Helper()
	dir := t.TempDir()
	outFile, outErr := os.Create(filepath.Join(dir, "stdout"))
	errFile, errErr := os.Create(filepath.Join(dir, "stderr"))
	if err := errors.Join(outErr, errErr); err != nil {
		t.Fatal(err)
	}
	words, out := strings.Fields(line), terminal.New(outFile, errFile)
	app := withCommands(out)
	if words[0] == "hub" {
		app = withFlags(out)
	}
	app.Reader = strings.NewReader(stdin)
	status = cmdline.New(app, out, map[string]cmdline.Kind{
		"LANGUAGE": cmdline.OneOf("c", "go"),
		"BOT":      {Words: []cmdline.Word{{Text: "easy", Meaning: "loses"}}, Paths: cmdline.Files, Named: true},
	}).Execute(words[1:])
	printed, outErr := os.ReadFile(outFile.Name())
	said, errErr := os.ReadFile(errFile.Name())
	if err := errors.Join(outErr, errErr, outFile.Close(), errFile.Close()); err != nil {
		t.Fatal(err)
	}
	return status, string(printed), string(said)
}

func TestFlagsStandAnywhere(t *testing.T) {
	for line, want := range map[string]string{
		"pig run a --field x b --no-record":     "run [a b] field=x no-record=true",
		"pig run -field=x=y --no-record=false":  "run [] field=x=y no-record=false",
		"pig run --read a,b --read=c":           `run [] read=["a,b" "c"]`,
		"pig run --max-games -5 - -- --field x": "run [- --field x] max-games=-5",
		"pig run --field --help":                "run [] field=--help",
		"pig run bots help":                     "run [bots help]",
		"pig --field bots run":                  "run [] field=bots",
		"pig --field=bots run":                  "run [] field=bots",
		"pig --field run run run":               "run [run] field=run",
		"pig --read new --field bots run a":     `run [a] field=bots read=["new"]`,
		"pig --no-record run bots":              "run [bots] no-record=true",
		"pig --field bots --no-record run":      "run [] field=bots no-record=true",
		"hub":                                   "hub []",
		"hub --dir completion":                  "hub [] dir=completion",
	} {
		if status, stdout, stderr := execute(t, line, ""); status != 0 || stdout != want+"\n" {
			t.Errorf("%s: status %d and %q, want %q; %s", line, status, stdout, want, stderr)
		}
	}
}

func TestASlipGetsOneLineAndStatus2(t *testing.T) {
	for line, want := range map[string]string{
		"pig rnu --field x":           `there is no command "rnu": did you mean run?`,
		"pig help zebra":              `there is no command "zebra": "pig --help" lists them`,
		"pig -- zebra":                `there is no command "zebra": "pig --help" lists them`,
		"pig --field bots":            `pig has no flag "--field": "pig --help" lists them`,
		"pig --feild run":             `run has no flag "--feild": did you mean --field?`,
		"pig run --games 5 --help":    `run has no flag "--games": did you mean --max-games?`,
		"pig run --exact":             `run has no flag "--exact": did you mean --scoring exact?`,
		"pig --field run bots":        `bots has no flag "--field": "pig bots --help" lists them`,
		"pig run --field --no-record": `--field needs a value: see "pig run --help"`,
		"pig --field run easy":        `--field needs a value: see "pig run --help"`,
		"pig help run --field":        `--field needs a value: see "pig run --help"`,
		"pig run --no-record=1":       `--no-record is a switch, and cannot be "1": give it alone, or as --no-record=false`,
		"pig new c":                   "new needs the argument DIR: write pig new LANGUAGE DIR, where LANGUAGE comes first and is c or go",
		"pig new c a b":               `new does not expect "b": write pig new LANGUAGE DIR`,
		"pig completion ../scripts":   `there is no completion for "../scripts": use bash, zsh, fish or powershell`,
		"hub --dir":                   `--dir needs a value: see "hub --help"`,
		"hub --dir x completion bash": `hub does not expect "completion": write hub`,
	} {
		status, stdout, stderr := execute(t, line, "")
		if status != cmdline.WrongUsage || stdout != "" || stderr != line[:3]+": "+want+"\n" {
			t.Errorf("%s: status %d, %q and %q, want %q", line, status, stdout, stderr, want)
		}
	}
}

func TestHelpAndVersionAreAskedForInAnyWay(t *testing.T) {
	const run = `Run bots.

Usage:
  pig run [[NAME=]BOT...] [--field DIR]

Examples:

Flags:
  --field DIR    enter DIR
  --max-games N  stop at N (default: 9)
  --no-record    keep nothing
  --scoring WAY  score by WAY: wins or exact (default: wins)

Limits:
  --read PATH  allow PATH; may be repeated
`
	_, program, _ := execute(t, "pig --help", "")
	if !strings.Contains(program, "\nCommands:\n  run         run bots\n") {
		t.Errorf("the commands are not listed in\n%s", program)
	}
	for want, lines := range map[string][]string{
		program: {"pig", "pig help", "pig -h"},
		run:     {"pig help run", "pig -h run", "pig run a --help --odd", "pig --field bots run -h", "pig help --field bots run"},
		"pig version " + cmdline.Version() + "\n": {"pig --version", "pig -v", "pig version", "pig run easy --version"},
	} {
		for _, line := range lines {
			if status, stdout, stderr := execute(t, line, ""); status != 0 || stdout != want || stderr != "" {
				t.Errorf("%s: status %d and\n%s%s", line, status, stdout, stderr)
			}
		}
	}
}

func TestCompletion(t *testing.T) {
	for typed, want := range map[string]string{
		"pig r":                      "none run",
		"pig --":                     "none --help --version",
		"pig help b":                 "none bots",
		"pig --field ":               "folders",
		"pig --field bots ":          "none run bots new completion",
		"pig --field run r":          "none run",
		"pig --no-record r":          "none run",
		"pig --field bots run --sco": "none --scoring",
		"pig --field new run ":       "files easy",
		"pig run --scoring ":         "none wins exact",
		"pig run --scoring=e":        "none --scoring=exact",
		"pig run --odd 'a=e":         "files a=easy",
		"pig run -- -":               "files",
		"pig new c ":                 "folders",
		"pig new c dir ":             "none --help",
		"hub ":                       "none completion",
		"hub --dir completion ":      "none --dir --help --version",
	} {
		status, stdout, _ := execute(t, typed[:3]+" __complete", typed+"\n")
		var offered []string
		for line := range strings.Lines(stdout) {
			offered = append(offered, strings.Fields(line)[0])
		}
		if got := strings.Join(offered, " "); status != 0 || got != want {
			t.Errorf("%q: status %d and %q, want %q", typed, status, got, want)
		}
	}
}
