//go:build linux

package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/pigarena/pigarena/results/store"
)

const (
	record = "record.db"                           // each run writes it anew
	seed   = "e2-5f1c0d9e7b3a42688c21e4f6a09d73b5" // a short one draws a warning
)

// scratch is the folder with the program and the bots in it.
var scratch string

// A lab runs commands there, and keeps their figures.
type lab struct {
	sheet
	ctx       context.Context
	bestPairs map[string]int
}

func newLab(ctx context.Context) *lab {
	scratch = must(os.MkdirTemp("", "pigarena-bench-"))
	l := &lab{ctx: ctx, bestPairs: map[string]int{}}
	build := exec.CommandContext(ctx, "go", "build", "-o", scratch, "github.com/pigarena/pigarena/cmd/pigarena")
	build.Env, build.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr // as in a release
	check(build.Run())
	return l
}

func (l *lab) path(name string) string { return filepath.Join(scratch, name) }

func (l *lab) write(name, content string) string {
	check(os.MkdirAll(filepath.Dir(l.path(name)), 0o755))
	check(os.WriteFile(l.path(name), []byte(content), 0o644))
	return name
}

func (l *lab) megabytes(name string) float64 {
	return float64(must(os.Stat(l.path(name))).Size()) / 1e6
}

func (l *lab) command(args ...string) *exec.Cmd {
	cmd := exec.CommandContext(l.ctx, args[0], args[1:]...)
	// The arena never passes PYTHONUNBUFFERED on, and it would slow the references.
	cmd.Dir, cmd.Env = scratch, append(os.Environ(), "PIGARENA_CACHE="+l.path("cache"), "PYTHONUNBUFFERED=")
	return cmd
}

// A cost is a whole command's time from start to exit, and the peak resident memory of its largest process.
type cost struct{ seconds, megabytes float64 }

// measure runs a command, which must succeed without a warning.
func (l *lab) measure(args ...string) cost {
	var stderr bytes.Buffer
	cmd := l.command(args...)
	cmd.Stderr = &stderr
	// A child's peak starts at this process's, so make that as low as it can be.
	debug.FreeOSMemory()
	check(os.WriteFile("/proc/self/clear_refs", []byte("5"), 0))
	began := time.Now()
	err := cmd.Run()
	took := time.Since(began)
	if err != nil || bytes.Contains(stderr.Bytes(), []byte("warning:")) {
		check(fmt.Errorf("%.200s ended with %v:\n%s", fmt.Sprint(args), cmd.ProcessState, stderr.Bytes()))
	}
	return cost{took.Seconds(), float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) * 1024 / 1e6}
}

func (l *lab) pigarena(args ...string) cost {
	return l.measure(append([]string{l.path("pigarena")}, args...)...)
}

// run plays a tournament as a user would: recorded, confined, with the default workers.
func (l *lab) run(games int, args ...string) cost {
	return l.runWith(games, args, "--out", record, "--sandbox", "require")
}

func (l *lab) runWith(games int, args []string, flags ...string) cost {
	check(os.RemoveAll(l.path(record)))
	return l.pigarena(slices.Concat([]string{"run", "--seed", seed, "--games", strconv.Itoa(games)}, flags, args)...)
}

// decisions counts those in the last record that a running bot made. Each batch's are rounded down to whole bytes.
func (l *lab) decisions() float64 {
	file := must(store.Open(l.path(record)))
	defer func() { check(file.Close()) }()
	count := 0
	for _, match := range must(file.Record()).Matches {
		for _, round := range match.Rounds {
			for _, batch := range must(file.Batches(match.Table, round.FirstDeal)) {
				count += 8 * (len(batch.Decisions) - 1)
			}
		}
	}
	return float64(count)
}

// decisionRate returns the decisions a second of a bot against itself.
func (l *lab) decisionRate(games int, bot string) float64 {
	took := l.run(games, twice(bot)...)
	return l.decisions() / took.seconds
}

// onCores confines this thread, and so the commands that work starts, to that many cores.
func onCores(cores int, work func()) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	var all, some unix.CPUSet
	check(unix.SchedGetaffinity(0, &all))
	for core := 0; some.Count() < min(cores, all.Count()); core++ {
		if all.IsSet(core) {
			some.Set(core)
		}
	}
	check(unix.SchedSetaffinity(0, &some))
	defer func() { check(unix.SchedSetaffinity(0, &all)) }()
	work()
}
