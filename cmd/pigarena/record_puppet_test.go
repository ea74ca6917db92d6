package main

// A puppet is a bot process that the tests of records can watch and hold up.
// It is this test program, run as "pigarena puppet FILE", so it needs only Go.

import (
	"bytes"
	"encoding/json"
	"errors"
	"math/rand/v2"
	"os"
	"os/exec"
	"strconv"
	"time"

	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/protocol"
)

// A puppet's FILE holds these fields as JSON, and is its content to the arena.
type puppet struct {
	Mode protocol.Mode
	// HoldAt is a turn total. With 0 the puppet tosses a coin.
	HoldAt int
	// CrashAt and HangAt are a score and a turn total, at which the puppet exits or stops answering.
	CrashAt, HangAt [2]int
}

func init() {
	if len(os.Args) == 3 && os.Args[1] == "puppet" {
		if err := servePuppet(os.Args[2]); err != nil {
			panic(err)
		}
		os.Exit(0)
	}
}

// servePuppet adds a byte to FILE.starts. If that makes as many as FILE.gate
// says, it waits for that file to go before it plays.
func servePuppet(file string) error {
	var p puppet
	content, err := os.ReadFile(file)
	if err = errors.Join(err, json.Unmarshal(content, &p)); err != nil {
		return err
	}
	starts, err := os.OpenFile(file+".starts", os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	_, err = starts.WriteString(".")
	if err = errors.Join(err, starts.Close()); err != nil {
		return err
	}
	for start := sizeOrZero(file + ".starts"); ; time.Sleep(10 * time.Millisecond) {
		text, _ := os.ReadFile(file + ".gate")
		if gate, err := strconv.Atoi(string(text)); err != nil || start < gate {
			return protocol.Serve(os.Stdin, os.Stdout, protocol.Bot{Mode: p.Mode, New: p.strategy})
		}
	}
}

func (p puppet) strategy(hello protocol.Hello) (protocol.Strategy, error) {
	coin := rand.New(rand.NewPCG(uint64(hello.Seed), 0))
	return protocol.StrategyFunc(func(r protocol.Request) pig.Action {
		hold := r.TurnTotal >= p.HoldAt
		if p.HoldAt == 0 {
			hold = coin.IntN(3) == 0
		}
		switch [2]int{r.Score, r.TurnTotal} {
		case p.CrashAt:
			_, _ = os.Stderr.WriteString("my strings are cut\n")
			os.Exit(3)
		case p.HangAt:
			time.Sleep(5 * time.Minute)
		}
		return pig.HoldIf(hold)
	}), nil
}

func sizeOrZero(path string) int {
	info, err := os.Stat(path)
	if err != nil {
		return 0
	}
	return int(info.Size())
}

// patientLimits keep a busy machine, or a gate, from causing a fault.
var patientLimits = []string{"--start-timeout", "5m", "--move-timeout", "5m", "--move-average", "1m"}

// puppet writes a puppet's file, and returns the argument that enters it.
func (w workspace) puppet(name string, p puppet) string {
	w.t.Helper()
	content, err := json.Marshal(p)
	if err != nil {
		w.t.Fatal(err)
	}
	w.write(name+".json", string(content))
	return name + "=cmd:pigarena puppet " + name + ".json"
}

func (w workspace) puppetStarts(name string) int { return sizeOrZero(w.path(name + ".json.starts")) }

// holdPuppet counts a puppet's starts from zero, and holds it up from the given one on.
func (w workspace) holdPuppet(name string, start int) {
	w.write(name+".json.starts", "")
	w.write(name+".json.gate", strconv.Itoa(start))
}

func (w workspace) releasePuppet(name string) { w.write(name+".json.gate", "") }

// A liveRun is pigarena running in the background.
type liveRun struct {
	w              workspace
	cmd            *exec.Cmd
	stdout, stderr bytes.Buffer
	ended          chan struct{}
	status         int
}

func (w workspace) startLive(args ...string) *liveRun {
	w.t.Helper()
	r := &liveRun{w: w, cmd: w.command("pigarena", args...), ended: make(chan struct{})}
	r.cmd.Stdout, r.cmd.Stderr = &r.stdout, &r.stderr
	if err := r.cmd.Start(); err != nil {
		w.t.Fatal(err)
	}
	go func() {
		r.status = statusOf(r.cmd.Wait())
		close(r.ended)
	}()
	w.t.Cleanup(func() { <-r.ended }) // the test's end has killed it
	return r
}

// until waits for something to happen while the run lasts.
func (r *liveRun) until(happened func() bool) {
	r.w.t.Helper()
	for !happened() {
		select {
		case <-r.ended:
			r.w.t.Fatalf("the run ended too soon, with status %d\n%s%s", r.status, &r.stdout, &r.stderr)
		case <-time.After(5 * time.Millisecond):
		}
	}
}

func (r *liveRun) untilStart(puppet string, start int) {
	r.w.t.Helper()
	r.until(func() bool { return r.w.puppetStarts(puppet) >= start })
}

func (r *liveRun) wait() outcome {
	<-r.ended
	return outcome{r.stdout.String(), r.stderr.String(), r.status}
}

func (r *liveRun) stop(signal os.Signal) outcome {
	r.w.t.Helper()
	if err := r.cmd.Process.Signal(signal); err != nil {
		r.w.t.Fatalf("%v: %+v", err, r.wait())
	}
	return r.wait()
}
