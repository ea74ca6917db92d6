package main

import (
	"bufio"
	"errors"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/pigarena/pigarena/arena/cluster"
	"github.com/pigarena/pigarena/cmd/internal/hub"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"pigarena-hub": main}) }

func hubCommand(t *testing.T, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), "pigarena-hub", args...)
	cmd.Dir = t.TempDir()
	return cmd
}

func TestPrintsTwoTokensForLoopbackAndStopsOnCtrlC(t *testing.T) {
	cmd := hubCommand(t)
	stdout, err := cmd.StdoutPipe()
	if err := errors.Join(err, cmd.Start()); err != nil {
		t.Fatal(err)
	}
	lines := bufio.NewScanner(stdout)
	for _, user := range []string{"organiser", "worker"} {
		lines.Scan()
		label, word, _ := strings.Cut(lines.Text(), " ")
		if token, err := cluster.ParseToken(word); err != nil || label != user || token.User != user || !strings.HasPrefix(token.Address, "127.0.0.1:") {
			t.Errorf("the %s's line is %q: %+v, %v", user, lines.Text(), token, err)
		}
	}
	signal, want := os.Interrupt, 130
	if runtime.GOOS == "windows" {
		signal, want = os.Kill, 1
	}
	if err := cmd.Process.Signal(signal); err != nil {
		t.Fatal(err)
	}
	if lines.Scan() {
		t.Errorf("a third line: %q", lines.Text())
	}
	if err := cmd.Wait(); cmd.ProcessState.ExitCode() != want {
		t.Errorf("it ended with %v, want status %d", err, want)
	}
}

func TestWrongUsageEndsWithStatus2(t *testing.T) {
	for args, says := range map[string]string{
		"--port 1": `"pigarena-hub --help" lists them`, "--lisen :1": "did you mean --listen?", "start": `does not expect "start"`,
		"--listen here": "give --listen a free address, such as 127.0.0.1:4222", "--dir": "--dir needs a value", "--dir=": "--dir is empty",
	} {
		cmd := hubCommand(t, strings.Fields(args)...)
		if output, err := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != 2 || !strings.Contains(string(output), says) {
			t.Errorf("pigarena-hub %s: %v\n%s", args, err, output)
		}
	}
}

func TestAFolderInUseNamesTheFlag(t *testing.T) {
	dir := t.TempDir()
	running, err := hub.Start("", dir)
	if err != nil {
		t.Fatal(err)
	}
	defer running.Close()
	cmd, says := hubCommand(t, "--dir", dir), "another hub is using "+dir+": stop it, or give another --dir"
	if output, err := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != 2 || !strings.Contains(string(output), says) {
		t.Errorf("%v\n%s", err, output)
	}
}

func TestHelpHasExamplesWithRealFlags(t *testing.T) {
	page, err := hubCommand(t, "--help").Output()
	examples := regexp.MustCompile(`(?m)^  pigarena-hub (--[^>\n]+)`).FindAllStringSubmatch(string(page), -1)
	if err != nil || len(examples) == 0 {
		t.Fatalf("%v:\n%s", err, page)
	}
	for _, example := range examples {
		// A wrong flag is refused before a later --help is seen.
		if output, err := hubCommand(t, append(strings.Fields(example[1]), "--help")...).CombinedOutput(); err != nil {
			t.Errorf("%s: %s", example[0], output)
		}
	}
}

func TestVersionAndCompletionStartNoHub(t *testing.T) {
	for args, want := range map[string]string{"--version": "pigarena-hub version ", "completion bash": "complete -F _pigarena_hub pigarena-hub", "__complete": "\n--listen\t"} {
		cmd := hubCommand(t, strings.Fields(args)...)
		cmd.Stdin = strings.NewReader("pigarena-hub --dir here --l\n")
		output, err := cmd.Output()
		if made, _ := os.ReadDir(cmd.Dir); err != nil || !strings.Contains(string(output), want) || len(made) > 0 {
			t.Errorf("pigarena-hub %s: %v; it made %v and printed\n%s", args, err, made, output)
		}
	}
}

func TestAClosedPipeStopsItQuietly(t *testing.T) {
	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	var stderr strings.Builder
	cmd := hubCommand(t, "--listen", "0")
	cmd.Stdout, cmd.Stderr = writer, &stderr
	if err := errors.Join(reader.Close(), cmd.Run(), writer.Close()); cmd.ProcessState.ExitCode() != 141 || stderr.Len() > 0 {
		t.Errorf("%v: %s", err, &stderr)
	}
}
