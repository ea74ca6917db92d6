// Package terminal writes for people: results to stdout, messages and a progress bar to stderr.
//
// Whatever it writes stays text, and it has no colour or other escape code of its own.
// Lines are fitted to a terminal's width, and reach a pipe or a file as they are.
package terminal

import (
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"syscall"

	"golang.org/x/term"

	"github.com/pigarena/pigarena/results"
)

// ErrClosedPipe says that whoever was reading stdout has had enough.
var ErrClosedPipe = errors.New("stdout was closed")

// A Console is a program's stdout and stderr. As a writer it is stdout, for what must not be touched.
type Console struct {
	stdout, stderr *os.File

	// mu guards stderr, which the messages share with the bar.
	mu       sync.Mutex
	progress progress
}

// New returns a console on the two files.
func New(stdout, stderr *os.File) *Console {
	c := &Console{stdout: stdout, stderr: stderr}
	c.progress.shown = isTerminal(stderr) && os.Getenv("TERM") != "dumb"
	return c
}

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// widthOf asks each time, as a window can be resized.
func widthOf(file *os.File) int {
	width, _, err := term.GetSize(int(file.Fd()))
	if err != nil {
		return 0
	}
	return width
}

// OnTerminal reports whether stdout is a terminal.
func (c *Console) OnTerminal() bool { return isTerminal(c.stdout) }

// Width returns stdout's columns, or 0 if it has no limit.
func (c *Console) Width() int { return widthOf(c.stdout) }

func (c *Console) Write(p []byte) (int, error) {
	const brokenPipe, noData = syscall.Errno(109), syscall.Errno(232) // Windows' words for EPIPE
	c.EndProgress()
	n, err := c.stdout.Write(p)
	if errors.Is(err, syscall.EPIPE) || (runtime.GOOS == "windows" && (errors.Is(err, brokenPipe) || errors.Is(err, noData))) {
		err = ErrClosedPipe
	}
	return n, err
}

// Print writes lines of results.
func (c *Console) Print(lines ...string) error {
	_, err := io.WriteString(c, Text(lines, c.Width()))
	return err
}

// Prompt writes a question, and leaves the cursor after it.
func (c *Console) Prompt(question string) error {
	_, err := io.WriteString(c, strings.TrimSuffix(Text([]string{question}, c.Width()), "\n")+" ")
	return err
}

// Say writes a message to stderr.
func (c *Console) Say(format string, args ...any) { c.Tell(fmt.Sprintf(format, args...)) }

// Tell writes lines to stderr, with nobody else's between them.
func (c *Console) Tell(lines ...string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.progress.clear() // the next update draws it again
	fmt.Fprint(c.stderr, Text(lines, widthOf(c.stderr)))
}

// Warn writes a notice to stderr.
func (c *Console) Warn(notice results.Notice) {
	lines := Explain(notice)
	lines[0] = "warning: " + lines[0]
	c.Tell(lines...)
}

// Explain returns a notice's lines, with the flag of its setting.
func Explain(notice results.Notice) []string {
	if notice.Setting != "" && notice.Fix != "" {
		notice.Fix += " (--" + notice.Setting + ")"
	} else if notice.Setting != "" {
		notice.Message += " (--" + notice.Setting + ")"
	}
	return notice.Lines()
}

// Text joins lines that stay text, wrapped to a width unless that is 0.
func Text(lines []string, width int) string {
	var text strings.Builder
	for _, line := range lines {
		for _, part := range Wrap(results.Printable(line), width) {
			text.WriteString(part + "\n")
		}
	}
	return text.String()
}

var plainWord = regexp.MustCompile(`^[\pL\pN_@%+:,./-][\pL\pN_@%+=:,./-]*$`)

// ShellLine quotes words for a POSIX shell, without any character that a terminal obeys.
func ShellLine(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		switch {
		case plainWord.MatchString(word):
			quoted[i] = word
		case results.Printable(word) == word:
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		default:
			escaped := strconv.QuoteToASCII(word)
			quoted[i] = "$'" + strings.ReplaceAll(escaped[1:len(escaped)-1], "'", `\'`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}
