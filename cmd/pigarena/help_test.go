package main

// What every command has in common.

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/kballard/go-shellquote"
	"github.com/urfave/cli/v2"

	"github.com/pigarena/pigarena/bots/starters"
	"github.com/pigarena/pigarena/cmd/internal/cmdline"
	"github.com/pigarena/pigarena/cmd/internal/terminal"
)

var exampleLine = regexp.MustCompile(`(?m)^  (?:eval "\$\()?pigarena ([^<>|)\n]+)`)

// executeHere runs a line that starts no bot, in this process.
func executeHere(t *testing.T, args ...string) outcome {
	t.Helper()
	dir := t.TempDir()
	stdout, outErr := os.Create(filepath.Join(dir, "stdout"))
	stderr, errErr := os.Create(filepath.Join(dir, "stderr"))
	if err := errors.Join(outErr, errErr); err != nil {
		t.Fatal(err)
	}
	status := newProgram(terminal.New(stdout, stderr)).Execute(args)
	printed, outErr := os.ReadFile(stdout.Name())
	said, errErr := os.ReadFile(stderr.Name())
	if err := errors.Join(outErr, errErr, stdout.Close(), stderr.Close()); err != nil {
		t.Fatal(err)
	}
	return outcome{stdout: string(printed), stderr: string(said), status: status}
}

func TestEveryHelpHasExamplesWithRealFlags(t *testing.T) {
	t.Parallel()
	program := newProgram(nil)
	names := []string{"help"}
	for _, command := range program.Commands {
		names = append(names, command.Name)
	}
	for _, name := range names {
		page := executeHere(t, name, "--help").endsWith(t, 0).stdout
		_, examples, _ := strings.Cut(page, "\nExamples:\n")
		own := name == "help"
		for _, example := range exampleLine.FindAllStringSubmatch(examples, -1) {
			words, err := shellquote.Split(example[1])
			if err != nil || program.Command(words[0]) == nil {
				t.Fatalf("%s: the example %q names no command: %v", name, example[1], err)
			}
			own = own || words[0] == name
			for i, word := range words {
				flagName, isFlag := strings.CutPrefix(word, "--")
				if flag := cmdline.FindFlag(program.Command(words[0]).Flags, flagName); isFlag && flag == nil && flagName != "help" {
					t.Errorf("%s: the example %q has the unknown flag %s", name, example[1], word)
				} else if choices := cmdline.Choices(flag); isFlag && choices != nil && !slices.Contains(choices, words[i+1]) {
					t.Errorf("%s: the example %q has a wrong value for %s", name, example[1], word)
				}
			}
		}
		if !own || examples == "" {
			t.Errorf("%s has no example of its own:\n%s", name, page)
		}
	}
}

func TestEveryCommandRefusesTheSameMistakes(t *testing.T) {
	for _, command := range newProgram(nil).Commands {
		t.Run(command.Name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			refuses := func(args []string, says string) {
				t.Helper()
				got := executeHere(t, args...)
				oneLine := strings.Count(got.stderr, "\n") == 1 && strings.HasPrefix(got.stderr, "pigarena: ")
				if got.status != cmdline.WrongUsage || got.stdout != "" || !oneLine {
					t.Errorf("%q: want status 2 and one line on stderr, got %+v", args, got)
				}
				wantPhrases(t, got.stderr, says)
				if made, _ := os.ReadDir("."); len(made) > 0 {
					t.Errorf("%q made %v", args, made)
				}
			}
			args := append([]string{command.Name}, sampleArguments[command.Name]...)
			refuses(append(args, "--frobnicate"), command.Name+` has no flag "--frobnicate"`)
			if !strings.Contains(command.ArgsUsage, "...") {
				refuses(append(args, "more", "still"), "does not expect")
			}
			if first := command.ArgsUsage + "-"; first[0] >= 'A' && first[0] <= 'Z' {
				refuses(args[:1], command.Name+" needs the argument ")
			}
			if slices.Contains(args, "a.db") {
				refuses(args, "there is no record a.db")
			}
			for _, name := range cmdline.FlagNames(command.Flags) {
				if cmdline.Choices(cmdline.FindFlag(command.Flags, name)) != nil {
					refuses(append(args, "--"+name, "odd"), "--"+name+` cannot be "odd": use `)
				}
			}
		})
	}
}

// sampleArguments make each command do a little, given the record a.db and the folder download.
var sampleArguments = map[string][]string{
	"run": {"easy", "hard", "--games", "2", "--target", "10", "--out", "b.db"}, "resume": {"a.db"}, "show": {"a.db"}, "replay": {"a.db"},
	"verify": {"a.db"}, "new": {"c", "mybot"}, "check": {"easy", "--target", "10"}, "import": {"download", "class"}, "grades": {"a.db"},
	"report": {"a.db"}, "serve": {"--listen", "127.0.0.1:0"}, "duel": {"hard", "medium", "--target", "10"}, "coach": {"medium", "--target", "10"},
	"solve": {"--target", "10", "--format", "csv"}, "bot": {"easy"}, "completion": {"bash"},
	"handout": {"public"}, "autograder": {"a.zip"}, "host": {"cs", "--listen", "127.0.0.1:0"}, "links": {"cs"},
	"backup": {"cs", "cs.zip"}, "submit": {"a.py"}, "export": {"a.db"}, "describe": {"medium", "--target", "10"},
	"tune": {"mine.py", "--param", "N=1..1", "--target", "10"}, "train": {"easy", "--target", "10", "--games", "2"},
}

func TestAClosedPipeEndsEveryCommandQuietly(t *testing.T) {
	long(t)
	t.Parallel()
	w := newWorkspace(t)
	w.leaderboard("run", "ada=medium", "hard", "--games", "2", "--target", "10", "--out", "a.db")
	w.write("download/ada.py", "pass")
	need(t, "python3")
	w.write("mine.py", "N = 1\ndef should_hold(): return True")
	lines := [][]string{{"--help"}, {"--version"}, {"run", "--help"}}
	for _, command := range newProgram(nil).Commands {
		if !slices.Contains([]string{"report", "worker", "autograder", "backup", "submit"}, command.Name) { // which print no results, or need a server
			lines = append(lines, append([]string{command.Name}, sampleArguments[command.Name]...))
		}
	}
	for _, args := range lines {
		reader, writer, err := os.Pipe()
		if err != nil {
			t.Fatal(err)
		}
		_ = reader.Close()
		var stderr strings.Builder
		cmd := w.command("pigarena", args...)
		cmd.Stdout, cmd.Stderr = writer, &stderr
		cmd.Stdin = strings.NewReader(`{"type":"hello","protocol":1,"rules":{"variant":"classic","target":100,"players":2},"seed":1}` + "\n")
		if status := statusOf(cmd.Run()); status != 141 || strings.Contains(stderr.String(), "pigarena: ") {
			t.Errorf("%q: status %d and %q", args, status, &stderr)
		}
		if args[0] == "run" && len(args) > 2 { // as after 2>&1
			cmd = w.command("pigarena", append(args, "--out", "c.db", "--seed", "short")...)
			cmd.Stdout, cmd.Stderr = writer, writer
			_ = cmd.Run()
		}
		_ = writer.Close()
	}
	w.pigarena("verify", "b.db").endsWith(t, 0)
	w.pigarena("verify", "c.db").endsWith(t, 0)
}

// A flag before the command is read before its command is known.
func TestNoFlagIsASwitchInOneCommandAndTakesAValueInAnother(t *testing.T) {
	takesValue := map[string]bool{}
	for _, command := range newProgram(nil).Commands {
		for _, flag := range command.Flags {
			name, takes := flag.Names()[0], flag.(cli.DocGenerationFlag).TakesValue()
			if elsewhere, seen := takesValue[name]; seen && elsewhere != takes {
				t.Errorf("--%s is of another kind in %s than in an earlier command", name, command.Name)
			}
			takesValue[name] = takes
		}
	}
}

func TestEveryLanguageOnOfferHasAStarter(t *testing.T) {
	for _, language := range languages {
		if _, err := starters.For(language); err != nil {
			t.Error(err)
		}
	}
}
