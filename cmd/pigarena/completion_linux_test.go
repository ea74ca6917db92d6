package main

import (
	"bufio"
	"os"
	"strings"
	"syscall"
	"testing"
)

// Each line is typed into a real bash, where Ctrl-T then shows what it has become.
func TestBashCompletes(t *testing.T) {
	t.Parallel()
	need(t, "bash")
	w := newWorkspace(t)
	w.write("my bot.py", "")
	w.write("class/ada.py", "")
	w.write("classic.txt", "")
	w.write("rc", `eval "$(pigarena completion bash)"; PS1=; bind -x '"\C-t": echo "<$READLINE_LINE>"; READLINE_LINE='; echo "<ready>"`)
	screen, device := newTerminal(t)
	cmd := w.command("bash", "--noprofile", "--rcfile", "rc", "-i")
	cmd.Stdin, cmd.Stdout, cmd.Stderr, cmd.Env = device, device, device, append(os.Environ(), "TERM=dumb", "INPUTRC=/dev/null", "HISTFILE=")
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	_ = device.Close() // so that reading ends with the shell
	defer func() { _, _ = cmd.Process.Kill(), cmd.Wait() }()
	shown := bufio.NewReader(screen)
	next := func() string {
		text, err := shown.ReadString('>')
		if err != nil {
			t.Fatalf("%v after %q", err, text)
		}
		return strings.TrimSuffix(text[strings.LastIndex(text, "<")+1:], ">")
	}
	next()
	for typed, want := range map[string]string{
		"ver":                                "verify ",
		"help sol":                           "help solve ",
		"--field bots rul":                   "--field bots rules ",
		"run --rules sw":                     "run --rules swap ",
		"run --sco":                          "run --scoring ",
		"run --scoring e":                    "run --scoring exact ",
		"run --variant=b":                    "run --variant=big-pig ",
		"check easy --format g":              "check easy --format gradescope ",
		"show --format g":                    "show --format g",
		"worker --sandbox r":                 "worker --sandbox require ",
		"run --no-record kee":                "run --no-record keep-pace ",
		"run --oops ho":                      "run --oops hold:",
		"duel new=kee":                       "duel new=keep-pace ",
		"coach --against opt":                "coach --against optimal ",
		"run my":                             `run my\ bot.py `,
		`run my\ b`:                          `run my\ bot.py `,
		`run "my b`:                          `run "my bot.py" `,
		"run mine=class/a":                   "run mine=class/ada.py ",
		"run --field cl":                     "run --field class/",
		"run --games cl":                     "run --games cl",
		"new py":                             "new python ",
		"new c cl":                           "new c class/",
		"completion z":                       "completion zsh ",
		"run 'cmd:touch ran' $(touch ran) e": "run 'cmd:touch ran' $(touch ran) easy ",
	} {
		if _, err := screen.WriteString("pigarena " + typed + "\t\x14"); err != nil {
			t.Fatal(err)
		}
		if got := next(); got != "pigarena "+want {
			t.Errorf("%q became %q, want %q", typed, got, want)
		}
	}
	for _, trace := range []string{"ran", "runs"} {
		if _, err := os.Stat(w.path(trace)); err == nil {
			t.Errorf("completing made %s", trace)
		}
	}
}
