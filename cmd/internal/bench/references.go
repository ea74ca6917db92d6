//go:build linux

package main

// The three references use none of the arena's code, so that tuning it cannot move them.

import (
	"bufio"
	"fmt"
	"io"
	"math/rand/v2"
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

const referenceTime = time.Second // of one sample

// bareLoop returns the games a second of hold-at-20 against itself on one core,
// with an ordinary generator and no bookkeeping.
func bareLoop() float64 {
	dice, began := rand.NewPCG(3, 4), time.Now()
	var wins [2]int
	for time.Since(began) < referenceTime {
		for range 1 << 13 {
			wins[bareWinner(dice)]++
		}
	}
	return float64(wins[0]+wins[1]) / time.Since(began).Seconds()
}

func bareWinner(dice *rand.PCG) int {
	mover, banked, other := 0, 0, 0
	for {
		total := 0
		for total < 20 {
			face := int(dice.Uint64()>>32*6>>32) + 1
			if face == 1 {
				total = 0
				break
			}
			total += face
			if banked+total >= 100 {
				return mover
			}
		}
		mover, banked, other = 1-mover, other, banked+total
	}
}

// A driver keeps pairs of unconfined bots busy with prepared requests, and only counts their replies.
type driver struct {
	window int                  // how many requests are written at once
	round  func(a, b *peer) int // has one pair answer some, and returns how many
}

// lockStep waits for each reply before the next request, and changes bots after a turn's worth.
var lockStep = driver{1, func(a, b *peer) int {
	return exchange(a) + exchange(a) + exchange(a) + exchange(b) + exchange(b) + exchange(b)
}}

// pipeCeiling writes in bulk, to both bots before it waits for either.
var pipeCeiling = driver{256, func(a, b *peer) int { return exchange(a, b) }}

// A peer is a running bot, with a message for it that has window lines.
type peer struct {
	in      io.Writer
	out     *bufio.Reader
	message []byte
	window  int
}

func exchange(bots ...*peer) (replies int) {
	for _, bot := range bots {
		must(bot.in.Write(bot.message))
	}
	for _, bot := range bots {
		for range bot.window {
			must(bot.out.ReadSlice('\n'))
			replies++
		}
	}
	return replies
}

// drive returns a driver's decisions a second at its best number of pairs, which it finds once.
func (l *lab) drive(d driver, bot ...string) float64 {
	key := fmt.Sprint(d.window, bot)
	if l.bestPairs[key] == 0 {
		best := 0.0
		for _, perCore := range []int{1, 2, 4, 8} {
			if rate := l.drivePairs(d, bot, perCore*runtime.NumCPU()); rate > best {
				best, l.bestPairs[key] = rate, perCore*runtime.NumCPU()
			}
		}
	}
	return l.drivePairs(d, bot, l.bestPairs[key])
}

func (l *lab) drivePairs(d driver, bot []string, pairs int) float64 {
	const hello = `{"type":"hello","protocol":1,` +
		`"rules":{"variant":"classic","target":100,"players":2,"final_round":false},"seed":1}` + "\n"
	var requests []byte
	for i := range d.window {
		const layout = `{"type":"decide","id":%d,"game":%d,"score":%d,"opponents":[%d],"turn_total":%d,"rolls":%d}`
		requests = fmt.Appendf(requests, layout+"\n", 100_000+i, i, i%70, 7*i%100, 2+i%24, 1+i%6)
	}
	peers := make([]*peer, 2*pairs)
	for i := range peers {
		cmd := l.command(bot...)
		in, out := must(cmd.StdinPipe()), bufio.NewReaderSize(must(cmd.StdoutPipe()), 64<<10)
		check(cmd.Start())
		defer func() { _, _ = in.Close(), cmd.Wait() }()
		exchange(&peer{in, out, []byte(hello), 1})
		peers[i] = &peer{in, out, requests, d.window}
	}
	var decisions atomic.Int64
	var group sync.WaitGroup
	began := time.Now()
	for i := range pairs {
		group.Go(func() {
			for time.Since(began) < referenceTime {
				decisions.Add(int64(d.round(peers[2*i], peers[2*i+1])))
			}
		})
	}
	group.Wait()
	return float64(decisions.Load()) / time.Since(began).Seconds()
}
