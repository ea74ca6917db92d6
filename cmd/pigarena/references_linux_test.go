package main

// What the benchmarks compare with. Machines drift, so each reference is measured in the same run.

import (
	"bufio"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/protocol"
)

const samples = 3

func median(measure func() float64) float64 {
	values := make([]float64, samples)
	for i := range values {
		values[i] = measure()
	}
	return middle(values)
}

func middle(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

func seconds(work func()) float64 {
	began := time.Now()
	work()
	return time.Since(began).Seconds()
}

var bareWins [2]int // keeps the loop from being optimised away

// bareGame returns the seconds that one game of hold-at-20 against itself takes,
// with an ordinary generator and no bookkeeping.
func bareGame() float64 {
	const games = 500_000
	dice := rand.NewPCG(3, 4)
	return seconds(func() {
		for range games {
			var scores [2]int
			mover, total := 0, 0
			for scores[mover]+total < 100 {
				face := int(dice.Uint64()>>32*6>>32) + 1
				if total += face; face == 1 {
					mover, total = 1-mover, 0
				} else if total >= 20 && scores[mover]+total < 100 {
					scores[mover] += total
					mover, total = 1-mover, 0
				}
			}
			bareWins[mover]++
		}
	}) / games
}

// lockStep returns the decisions a second of a driver that waits for each reply
// before the next request, at the best of several numbers of workers.
func lockStep(w workspace, bot ...string) float64 {
	const turns, perTurn = 3000, 3
	hello := protocol.AppendHello(nil, protocol.Hello{Rules: pig.Standard()})
	request := protocol.AppendRequest(nil, 100_000, &protocol.Request{Position: pig.Position{Score: 40, Opponents: []int{50}, TurnTotal: 12, Rolls: 3}})
	best := 0.0
	for _, workers := range []int{2, 4, 8, 16} {
		var drivers []func() error
		for range workers {
			pair := [2]func([]byte) error{startAsking(w, bot, hello), startAsking(w, bot, hello)}
			drivers = append(drivers, func() (err error) {
				for i := 0; i < turns*perTurn && err == nil; i++ {
					err = pair[i/perTurn%2](request)
				}
				return err
			})
		}
		best = max(best, float64(workers*turns*perTurn)/seconds(func() {
			var group errgroup.Group
			for _, drive := range drivers {
				group.Go(drive)
			}
			mustWork(w.t, group.Wait())
		}))
	}
	return best
}

// startAsking starts a bot, and returns a function that sends a line and waits for one.
func startAsking(w workspace, bot []string, hello []byte) func([]byte) error {
	cmd := w.command(bot[0], bot[1:]...)
	in, err := cmd.StdinPipe()
	mustWork(w.t, err)
	out, err := cmd.StdoutPipe()
	mustWork(w.t, err)
	mustWork(w.t, cmd.Start())
	w.t.Cleanup(func() { _, _ = in.Close(), cmd.Wait() })
	replies := bufio.NewReader(out)
	ask := func(line []byte) error {
		if _, err := in.Write(line); err != nil {
			return err
		}
		_, err := replies.ReadSlice('\n')
		return err
	}
	mustWork(w.t, ask(hello))
	return ask
}

func mustWork(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}
