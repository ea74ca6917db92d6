// A Pig bot. Edit choose(), then try its folder with: pigarena check DIR
package main

import (
	"bufio"
	"bytes"
	"fmt"
	"math/rand"
	"os"
	"time"
)

// An Action is Roll or Hold.
type Action string

const (
	Roll Action = "roll"
	Hold Action = "hold"
)

// "pure" promises that the same scores and turn total always get the same choice.
// Change it to "interleaved" if choose() uses random or rolls, and to
// "sequential" if it remembers anything from one call to the next.
const mode = "pure"

// Use this, as in random.Intn(6), so that your games can be played again.
var random = rand.New(rand.NewSource(1))

// choose returns Roll to roll again, or Hold to bank the turn total.
// It is safe to fmt.Println() here.
//
//	myScore        the points that you have banked
//	opponentScore  the points that the best opponent has banked
//	turnTotal      this turn's points, which you lose if you pig out
//	goal           the score that you need to win, usually 100
//	rolls          how many times you have rolled in this turn
func choose(myScore, opponentScore, turnTotal, goal, rolls int) Action {
	if turnTotal >= 10 || myScore+turnTotal >= goal {
		return Hold
	}
	return Roll
}

// ---- The rest talks to the arena. You need not change it. ----

func main() {
	input, arena := bufio.NewReaderSize(os.Stdin, 1<<16), bufio.NewWriterSize(os.Stdout, 1<<16)
	os.Stdout = os.Stderr             // so that printing cannot disturb the arena
	os.Stdin, _ = os.Open(os.DevNull) // nor fmt.Scan take its messages
	target, flushed := 100, time.Now()
	for {
		line, err := input.ReadBytes('\n')
		if err != nil {
			return
		}
		switch kind := find(line, `"type":`); {
		case bytes.HasPrefix(kind, []byte(`"decide"`)):
			best := number(line, `"opponents":`)
			action := choose(number(line, `"score":`), best, number(line, `"turn_total":`), max(target, best+1), number(line, `"rolls":`))
			if best >= target && number(line, `"score":`)+number(line, `"turn_total":`) <= best {
				action = Roll // behind in a final round, holding can only lose
			}
			fmt.Fprintf(arena, "{\"id\":%d,\"action\":%q}\n", number(line, `"id":`), action)
		case bytes.HasPrefix(kind, []byte(`"hello"`)):
			target = number(line, `"target":`)
			random.Seed(int64(number(line, `"seed":`)))
			fmt.Fprintf(arena, "{\"type\":\"ready\",\"mode\":%q}\n", mode)
		}
		if input.Buffered() == 0 || time.Since(flushed) > 25*time.Millisecond { // a slow bot must not look silent
			arena.Flush()
			flushed = time.Now()
		}
	}
}

// find returns the line from a key's value on.
func find(line []byte, key string) []byte {
	_, value, _ := bytes.Cut(line, []byte(key))
	return bytes.TrimLeft(value, " ")
}

// number returns a key's number, or the largest in its list.
func number(line []byte, key string) (largest int) {
	text, value := find(line, key), 0
	for _, c := range text {
		switch {
		case c >= '0' && c <= '9':
			value = 10*value + int(c-'0')
			largest = max(largest, value)
		case c == ']' || text[0] != '[':
			return largest
		default:
			value = 0
		}
	}
	return largest
}
