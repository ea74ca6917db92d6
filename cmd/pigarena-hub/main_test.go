package main

import (
	"bufio"
	"errors"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/pigarena/pigarena/arena/cluster"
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
		"--port 1": "see pigarena-hub --help", "start": `no argument such as "start"`, "--listen 4222": "give --listen a free address",
	} {
		cmd := hubCommand(t, strings.Fields(args)...)
		if output, err := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != 2 || !strings.Contains(string(output), says) {
			t.Errorf("pigarena-hub %s: %v\n%s", args, err, output)
		}
	}
}
