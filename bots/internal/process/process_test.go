package process

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"testing"
	"time"

	"go.uber.org/goleak"
)

// TestMain also serves as the child process.
func TestMain(m *testing.M) {
	switch os.Args[len(os.Args)-1] {
	case "child:fail":
		fmt.Print("out")
		fmt.Fprint(os.Stderr, "log")
		os.Exit(3)
	case "child:sleep":
		fmt.Print("z")
		time.Sleep(10 * time.Minute)
	default:
		goleak.VerifyTestMain(m)
	}
}

func child(job string) Command { return Command{Args: []string{os.Args[0], "child:" + job}} }

func TestRunReportsTheOutputAndTheStatus(t *testing.T) {
	var out, log bytes.Buffer
	err := Run(t.Context(), child("fail"), time.Hour, &out, &log)
	if failure, ok := errors.AsType[*Failure](err); !ok || failure.Exit != "exited with status 3" || out.String() != "out" || log.String() != "log" {
		t.Errorf("got %v, with %q and %q", err, &out, &log)
	}
}

func TestRunEndsAProgramAtItsLimit(t *testing.T) {
	if err := Run(t.Context(), child("sleep"), time.Millisecond, io.Discard, io.Discard); !errors.Is(err, ErrTimeout) || running.Load() != 0 {
		t.Errorf("got %v, with %d processes left", err, running.Load())
	}
}

func TestAMissingProgramIsUnstartable(t *testing.T) {
	_, err := Start(t.Context(), Command{Args: []string{filepath.Join(t.TempDir(), "nothing")}}, io.Discard)
	if !errors.As(err, new(*Unstartable)) {
		t.Errorf("got %v", err)
	}
}

func TestAProcessEndsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	p, err := Start(ctx, child("sleep"), io.Discard)
	if err != nil {
		t.Fatal(err)
	}
	defer p.Close() // closing twice is harmless
	if _, err := p.Stdout.Read(make([]byte, 1)); err != nil || p.Wait(0) {
		t.Fatalf("the process did not stay up: %v", err)
	}
	if cancel(); !p.Wait(time.Minute) {
		t.Fatal("the process is still running")
	}
	if exit, clean := p.Exit(); clean {
		t.Errorf("a killed process %s", exit)
	}
	p.Close()
	if _, err := Start(ctx, child("sleep"), io.Discard); !errors.Is(err, context.Canceled) {
		t.Errorf("starting after the end gives %v", err)
	}
}

func TestOwnTimeLeavesOutOnlyWaitingForACore(t *testing.T) {
	const span = 100
	before := Usage{CPU: 1000, Queued: 2000, measured: true}
	for _, c := range []struct {
		name              string
		cpu, queued, want time.Duration
		runnable          bool
	}{
		{"sleeping", 0, 0, 100, false},
		{"queued, then asleep", 10, 60, 40, false},
		{"still in the queue", 10, 0, 10, true},
		{"threads that queue behind each other", 90, 500, 90, false},
		{"on several cores", 400, 0, 100, true},
	} {
		now := Usage{CPU: before.CPU + c.cpu, Queued: before.Queued + c.queued, runnable: c.runnable, measured: true}
		if got := now.Own(before, span); got != c.want {
			t.Errorf("%s: %d of %d is its own, want %d", c.name, got, span, c.want)
		}
	}
}
