// Package contesttest sets up bots for the tests of use cases.
package contesttest

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/bots"
	"github.com/pigarena/pigarena/cmd/internal/contest"
	"github.com/pigarena/pigarena/cmd/internal/rulebook"
	"github.com/pigarena/pigarena/results"
)

// Main runs a package's tests with a build cache of their own.
func Main(m *testing.M) {
	cache := Must(os.MkdirTemp("", "pigarena-cache-"))
	defer func() { _ = os.RemoveAll(cache) }() // what is left is only litter
	Must(0, errors.Join(os.Setenv("PIGARENA_CACHE", cache), os.Setenv("GORACE", "atexit_sleep_ms=0")))
	defer bots.AdoptOrphans()() // as the program does
	m.Run()
}

// Must panics at an error.
func Must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// Need skips a test that lacks a program, except in CI.
func Need(t *testing.T, program string) {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil && os.Getenv("CI") != "" {
		t.Fatal(err)
	} else if err != nil {
		t.Skip(err)
	}
}

// Settings has a variant's rules or an example's, with a final round if the name ends in -final.
// No busy machine meets its limits.
func Settings(name string, target, players int) results.Settings {
	name, hasFinalRound := strings.CutSuffix(name, "-final")
	rules := pig.Standard()
	if rules.Variant.UnmarshalText([]byte(name)) != nil {
		rules = Must(rulebook.Load(name))
	}
	rules.Target, rules.Players, rules.FinalRound = target, players, hasFinalRound
	s := results.NewSettings(rules, "e2-a seed too long to guess")
	s.Limits.StartTimeout, s.Limits.MoveTimeout, s.Limits.MoveAverage = 5*time.Minute, 5*time.Minute, time.Minute
	return s
}

// A Lab is a folder for bots, and what has been reported of them.
type Lab struct {
	*testing.T
	Dir string

	mu   sync.Mutex
	told []string
}

// NewLab makes the test a parallel one.
func NewLab(t *testing.T) *Lab {
	t.Parallel()
	return &Lab{T: t, Dir: t.TempDir()}
}

// Path is that of a file in the lab.
func (l *Lab) Path(name string) string { return filepath.Join(l.Dir, name) }

// Read returns a file's text.
func (l *Lab) Read(name string) string { return string(Must(os.ReadFile(l.Path(name)))) }

// Write saves a file, and returns its name.
func (l *Lab) Write(name, content string) string {
	if strings.HasSuffix(name, ".py") {
		Need(l.T, "python3")
	}
	Must(0, os.MkdirAll(filepath.Dir(l.Path(name)), 0o750))
	Must(0, os.WriteFile(l.Path(name), []byte(content), 0o600))
	return name
}

// Setup reads bots, and after the word "against" their opponents.
func (l *Lab) Setup(words ...string) contest.Setup {
	s := contest.Setup{KeyDir: l.Dir, Cleanup: l.Cleanup}
	s.OnNotice = func(notice results.Notice) {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.told = append(l.told, notice.String())
	}
	side := &s.Bots
	for _, word := range words {
		if word == "against" {
			side = &s.Against
		} else {
			*side = append(*side, Must(bots.Parse(word, l.Dir)))
		}
	}
	return s
}

// Told returns the notices so far, a line each.
func (l *Lab) Told() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return strings.Join(l.told, "\n")
}

// Match fails unless some text matches a pattern.
func (l *Lab) Match(text, pattern string) {
	l.Helper()
	if !regexp.MustCompile(pattern).MatchString(text) {
		l.Errorf("got %q, want a match of %q", text, pattern)
	}
}

// Refused fails unless the error is a refusal that matches a pattern.
func (l *Lab) Refused(err error, pattern string) {
	l.Helper()
	if !errors.As(err, new(*contest.Refusal)) {
		l.Errorf("got %v, want a refusal that matches %q", err, pattern)
		return
	}
	l.Match(err.Error(), pattern)
}

// Near fails unless two figures are within a tolerance.
func (l *Lab) Near(what string, got, want, tolerance float64) {
	l.Helper()
	if isNear := got >= want-tolerance && got <= want+tolerance; !isNear {
		l.Errorf("%s is %.10f, want %.10f ± %.2g", what, got, want, tolerance)
	}
}
