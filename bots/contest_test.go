package bots_test

// Small tournaments between real processes, for the tests of this package.

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/bots"
	"github.com/pigarena/pigarena/results"
)

const longSeed = "a seed too long to guess, number 1"

// TestMain gives the tests one build cache, and a place on the PATH for the test bot.
func TestMain(m *testing.M) {
	cache, err := os.MkdirTemp("", "pigarena-cache-")
	orCrash(err)
	defer func() { _ = os.RemoveAll(cache) }()
	orCrash(os.Setenv("PIGARENA_CACHE", cache))
	orCrash(os.Setenv("PATH", cache+string(os.PathListSeparator)+os.Getenv("PATH")))
	// Many tests sit out a timeout, so one a core would leave the cores idle.
	orCrash(flag.Set("test.parallel", fmt.Sprint(max(4, runtime.GOMAXPROCS(0)))))
	m.Run()
}

func orCrash(err error) {
	if err != nil {
		panic(err)
	}
}

var exhaustive bool

// long leaves a test that takes many seconds to the exhaustive run.
func long(t *testing.T) {
	t.Helper()
	if !exhaustive {
		t.Skip("needs -tags exhaustive")
	}
}

// some returns the first n cases: only one under -short, and all under the tag exhaustive.
func some[T any](n int, cases []T) []T {
	switch {
	case testing.Short():
		return cases[:1]
	case exhaustive:
		return cases
	}
	return cases[:n]
}

// lack skips a test. In CI nothing may be skipped.
func lack(t *testing.T, what string) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatal("CI lacks " + what)
	}
	t.Skip("needs " + what)
}

func need(t *testing.T, programs ...string) {
	t.Helper()
	for _, program := range programs {
		if _, err := exec.LookPath(program); err != nil {
			lack(t, program)
		}
	}
}

func skipIfShort(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("its time goes to other programs, or to waiting")
	}
}

func wantPhrases(t *testing.T, text string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			t.Errorf("%q is missing from:\n%s", phrase, text)
		}
	}
}

// A workspace is the folder in which a test's paths start.
type workspace struct {
	t   *testing.T
	dir string
}

func newWorkspace(t *testing.T) workspace { return workspace{t, t.TempDir()} }

func (w workspace) path(name string) string { return filepath.Join(w.dir, filepath.FromSlash(name)) }

func (w workspace) check(errs ...error) {
	w.t.Helper()
	if err := errors.Join(errs...); err != nil {
		w.t.Fatal(err)
	}
}

func (w workspace) mkdir(name string) {
	w.t.Helper()
	w.check(os.MkdirAll(w.path(name), 0o755))
}

func (w workspace) write(name, content string) {
	w.t.Helper()
	w.mkdir(filepath.Dir(name))
	w.check(os.WriteFile(w.path(name), []byte(content), 0o755))
}

// contentsOf reads the files of a folder, in the order of their names.
func (w workspace) contentsOf(dir string) (contents []string) {
	w.t.Helper()
	entries, err := os.ReadDir(w.path(dir))
	w.check(err)
	for _, entry := range entries {
		content, err := os.ReadFile(w.path(dir + "/" + entry.Name()))
		w.check(err)
		contents = append(contents, string(content))
	}
	return contents
}

// log returns what a bot has written to stderr so far.
func (w workspace) log(bot string) string {
	text, _ := os.ReadFile(w.path("logs/" + bot)) // missing until the bot writes
	return string(text)
}

// context ends with the test, or when that must be hanging.
func (w workspace) context() context.Context {
	ctx, cancel := context.WithTimeout(w.t.Context(), 5*time.Minute)
	w.t.Cleanup(cancel)
	return ctx
}

func (w workspace) command(program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(w.context(), program, args...)
	cmd.Dir, cmd.WaitDelay = w.dir, 5*time.Second
	return cmd
}

func (w workspace) wantStatus(status int, cmd *exec.Cmd) {
	w.t.Helper()
	if output, err := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != status {
		w.t.Fatalf("%q: %v, want the status %d\n%s", cmd.Args, err, status, output)
	}
}

var buildTestbot = sync.OnceValues(func() ([]byte, error) {
	return exec.Command("go", "build", "-buildvcs=false", "-ldflags=-s", "-o", os.Getenv("PIGARENA_CACHE"), "./testdata/testbot").CombinedOutput()
})

// testbot returns the spec of the bot that misbehaves as its flags say.
func (w workspace) testbot(flags string) string {
	w.t.Helper()
	if output, err := buildTestbot(); err != nil {
		w.t.Fatalf("%v\n%s", err, output)
	}
	return "cmd:testbot " + flags
}

// A contest says how to play. Left out, it is 2 games to 20, with timeouts that no test reaches.
type contest struct {
	pig.Rules
	results.Limits
	Seed                   string
	Games, Tables, Workers int
	Field                  string
	Sandbox                bots.Sandbox
	AllowRead, Secrets     []string
}

func (c contest) settings() results.Settings {
	rules := pig.Standard()
	rules.Variant, rules.Players = cmp.Or(c.Variant, rules.Variant), cmp.Or(c.Players, rules.Players)
	rules.Target, rules.FinalRound = cmp.Or(c.Target, 20), c.FinalRound
	s := results.NewSettings(rules, cmp.Or(c.Seed, longSeed))
	s.Games, s.Tables = cmp.Or(c.Games, 2), c.Tables
	s.Limits.StartTimeout, s.Limits.MoveTimeout = time.Hour, cmp.Or(c.MoveTimeout, time.Hour)
	s.Limits.MaxFaults, s.Limits.Memory = cmp.Or(c.MaxFaults, s.Limits.MaxFaults), cmp.Or(c.Memory, s.Limits.Memory)
	return s
}

// run opens the bots and plays them. Its paths start at dir, where the folder logs gets the bots' output.
func (c contest) run(ctx context.Context, dir string, texts []string) (outcome, error) {
	var got outcome
	var specs []bots.Spec
	var err error
	if c.Field != "" {
		if specs, err = bots.Field(filepath.Join(dir, c.Field)); err != nil {
			return got, err
		}
	}
	for _, text := range texts {
		spec, err := bots.Parse(text, dir)
		if err != nil {
			return got, err
		}
		specs = append(specs, spec)
	}
	var mu sync.Mutex
	warn := func(message string) {
		mu.Lock()
		defer mu.Unlock()
		got.Warnings += message + "\n"
	}
	log := func(name string) io.Writer { return logFile(filepath.Join(dir, "logs", url.QueryEscape(name))) }
	entrants, err := bots.Open(ctx, specs, bots.Options{Sandbox: c.Sandbox, AllowRead: c.AllowRead, Secrets: c.Secrets, Warn: warn, Log: log})
	if err != nil {
		return got, err
	}
	journal := batchJournal{batches: &got.Batches}
	notify := func(n results.Notice) {
		if n.Kind != results.Slow { // which a busy machine makes of any bot
			warn(strings.TrimSpace(n.String() + " " + n.Setting))
		}
	}
	got.Leaderboard, err = arena.Tournament{Settings: c.settings(), Entrants: entrants, Workers: c.Workers, Notify: notify, Journal: journal}.Run(ctx)
	return got, err
}

type logFile string

func (path logFile) Write(p []byte) (int, error) {
	_ = os.Mkdir(filepath.Dir(string(path)), 0o755) // it may exist
	file, err := os.OpenFile(string(path), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o644)
	if err != nil {
		return 0, err
	}
	n, err := file.Write(p)
	return n, errors.Join(err, file.Close())
}

// A batchJournal starts empty, and keeps only batches.
type batchJournal struct{ batches *[]results.Batch }

func (batchJournal) Record() (*results.Record, error)               { return &results.Record{}, nil }
func (batchJournal) Batches([]string, int) ([]results.Batch, error) { return nil, nil }
func (batchJournal) SaveEntry(results.Entry) error                  { return nil }
func (batchJournal) SaveSolved([]string, results.Solved) error      { return nil }
func (batchJournal) Sync() error                                    { return nil }

func (j batchJournal) SaveBatch(batch *results.Batch, _ *results.Round) error {
	*j.batches = append(*j.batches, *batch)
	return nil
}

// play runs a contest, which must succeed, in this process.
func (w workspace) play(c contest, specs ...string) outcome {
	w.t.Helper()
	got, err := c.run(w.context(), w.dir, specs)
	if err != nil {
		w.t.Fatalf("%v\n%s", err, got.Warnings)
	}
	got.t = w.t
	return got
}

// An outcome is how a contest went.
type outcome struct {
	t *testing.T
	*results.Leaderboard
	// Warnings has a line for each.
	Warnings string
	Batches  []results.Batch
}

func (o outcome) charges() (all []results.Charge) {
	for _, batch := range o.Batches {
		all = append(all, batch.Charges...)
	}
	return all
}

func (o outcome) standing(name string) results.Standing {
	o.t.Helper()
	i := slices.IndexFunc(o.Standings, func(s results.Standing) bool { return s.Name == name })
	if i < 0 {
		o.t.Fatalf("%s did not play: standings %+v\n%s", name, o.Standings, o.Warnings)
	}
	return o.Standings[i]
}

func (o outcome) wantExcluded(name string, phrases ...string) {
	o.t.Helper()
	i := slices.IndexFunc(o.Excluded, func(e results.Exclusion) bool { return e.Name == name })
	if i < 0 {
		o.t.Fatalf("%s is not excluded: standings %+v", name, o.Standings)
	}
	wantPhrases(o.t, o.Excluded[i].Reason+" "+o.Notices[i].Setting, phrases...)
}

func (o outcome) wantNoFaults(players int) {
	o.t.Helper()
	if len(o.Standings) != players || slices.ContainsFunc(o.Standings, func(s results.Standing) bool { return s.Faults > 0 }) {
		o.t.Errorf("want %d bots and no faults, got %+v\n%s", players, o.Standings, o.Warnings)
	}
}

func (o outcome) wantGamesOf(reference outcome, who string) {
	o.t.Helper()
	if o.Digest != reference.Digest {
		o.t.Errorf("the games differ from those of %s: %+v\n%s", who, o.Standings, o.Warnings)
	}
}
