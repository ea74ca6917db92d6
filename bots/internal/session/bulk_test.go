package session

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/bots/internal/process"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

// oddReplies are formats for an id and the letters, by habit.
var oddReplies = map[string]string{
	"chatter":         "thinking\n\n{\"type\":\"ready\"}\n{\"id\":%d}\n" + `{"id": %[1]d, "actions": %q}` + "\r",
	"wrong id":        `{"id":9%d,"actions":%q}`,
	"no id":           `{"game":%d,"actions":%q}`,
	"twice":           `{"id":%d,"actions":%q}` + "\n" + `{"id":%[1]d,"actions":%q}`,
	"a letter more":   `{"id":%d,"actions":"%sr"}`,
	"too few letters": `{"id":%d,"actions":%.1q}`,
	"unknown letter":  `{"id":%d,"actions":"%.15sx"}`,
	"a list":          `{"id":%d,"actions":[%q]}`,
	"action":          `{"id":%d,"action":%q}`,
	"long line":       `{"id":%d,"actions":%q}` + strings.Repeat(" ", protocol.MaxLine),
	"quotes":          `{'id':%d,'actions':'%s'}`,
}

// playInBulk holds when the score is odd, and takes up its habit from the second line on, which has several positions.
// A habit that is JSON is its ready. It answers single requests only with a ready of that kind.
func playInBulk(habit string) {
	in, ready := bufio.NewScanner(os.Stdin), `{"type":"ready","mode":"auto","bulk":true}`
	if strings.HasPrefix(habit, "{") {
		ready = habit
	}
	if in.Scan(); strings.Contains(in.Text(), `"bulk":true`) {
		fmt.Println(ready)
	}
	for in.Scan() {
		fmt.Fprintln(os.Stderr, in.Text())
		var single struct{ ID, Score int }
		if json.Unmarshal(in.Bytes(), &single) == nil {
			fmt.Printf(`{"id":%d,"action":%q}`+"\n", single.ID, pig.HoldIf(single.Score%2 == 1))
			continue
		}
		var m struct {
			ID    int
			Score []int
		}
		_ = json.Unmarshal(in.Bytes(), &m)
		letters, texts := "", []string{}
		for _, score := range m.Score {
			letter := "rh"[score%2:][:1]
			switch {
			case habit == "slow", habit == "uneven" && score > 0:
				time.Sleep(40 * time.Millisecond)
			case habit == "slips" && score == 3:
				letter, texts = "v", append(texts, "True")
			case habit == "slips" && score == 20:
				letter, texts = "e", append(texts, strings.Repeat("deep\n", 2000)+"KeyError: 20")
			case habit == "slips" && score == 21:
				letter = "e"
			}
			letters += letter
		}
		format := `{"id":%d,"actions":%q}`
		if m.ID > 1 {
			format = cmp.Or(oddReplies[habit], format)
			breakDown(habit)
		}
		if len(texts) > 0 {
			encoded, _ := json.Marshal(texts)
			format = `{"id":%d,"actions":%q,"errors":` + string(encoded) + "}"
		}
		fmt.Printf(format+"\n", m.ID, letters)
	}
}

func breakDown(habit string) {
	for {
		switch habit {
		case "crash":
			fmt.Fprintln(os.Stderr, "last words")
			os.Exit(3)
		case "hang":
			time.Sleep(time.Minute)
		case "babble":
			fmt.Println("still here")
			time.Sleep(5 * time.Millisecond)
		case "flood":
			fmt.Println(strings.Repeat("x", 30_000))
		default:
			return
		}
	}
}

func bulkProgram(habit string) *Program {
	return &Program{Command: process.Command{Args: []string{os.Args[0], "bulk:" + habit}}, Uneven: new(atomic.Bool)}
}

func TestBulkHasEveryFaultOfSingleRequests(t *testing.T) {
	t.Parallel()
	for habit, want := range map[string]struct {
		kind results.FaultKind
		says string
	}{
		"crash":           {results.Crash, "last words"},
		"hang":            {results.Timeout, "move timeout"},
		"babble":          {results.Timeout, "still here"},
		"quotes":          {results.Timeout, "not valid JSON"},
		"flood":           {results.Flood, "flooded"},
		"long line":       {results.LongLine, "64 KiB"},
		"wrong id":        {results.WrongID, "id 92 to request 2"},
		"no id":           {results.WrongID, "without its id"},
		"twice":           {results.WrongID, `each "decide_many" once`},
		"a letter more":   {results.BadReply, "17 letters for 16 positions"},
		"too few letters": {results.BadReply, "1 letter for 16 positions"},
		"unknown letter":  {results.BadReply, "unknown letter 'x'"},
		"a list":          {results.BadReply, "no string of letters"},
		"action":          {results.BadReply, `needs "actions"`},
	} {
		t.Run(habit, func(t *testing.T) {
			t.Parallel()
			s := startProgram(t.Context(), t, bulkProgram(habit), time.Hour)
			if err := ask(s, 1); err != nil {
				t.Fatal(err)
			}
			if want.kind == results.Timeout {
				s.clock.limits.MoveTimeout = 200 * time.Millisecond
			}
			err := ask(s, 20)
			fault, ok := errors.AsType[*results.Fault](err)
			if !ok || fault.Kind != want.kind || fault.Shared != (want.kind == results.Timeout) ||
				!strings.Contains(fault.Message+fault.Output+fault.Advice, want.says) {
				t.Fatalf("got %#v, want %+v", err, want)
			}
			if again := ask(s, 1); !errors.Is(again, err) {
				t.Errorf("after the fault it gives %v", again)
			}
		})
	}
}

func TestAQuickBotIsSentLongLines(t *testing.T) {
	t.Parallel()
	for habit, chatter := range map[string]string{"plain": "", "chatter": "thinking"} {
		s := startProgram(t.Context(), t, bulkProgram(habit), time.Hour)
		if err := ask(s, 10_000); err != nil || s.lastID > 10 || s.Chatter() != chatter {
			t.Errorf("%s: it took %d lines, with the chatter %q: %v", habit, s.lastID, s.Chatter(), err)
		}
	}
}

func TestASlowBotIsSentShortLines(t *testing.T) {
	t.Parallel()
	const size = 30 // together they take longer than the timeout
	s := startProgram(t.Context(), t, bulkProgram("slow"), time.Second)
	if err := ask(s, size); err != nil || s.lastID < size/2 {
		t.Errorf("it took %d lines: %v", s.lastID, err)
	}
}

func TestAfterALineTimesOutEachPositionHasItsOwn(t *testing.T) {
	t.Parallel()
	const size = 2000
	program := bulkProgram("uneven")
	s := startProgram(t.Context(), t, program, 200*time.Millisecond)
	s.perLine = size // as if it had been quick so far
	if fault, ok := errors.AsType[*results.Fault](ask(s, size)); !ok || !fault.Shared {
		t.Fatalf("got %#v, want a shared timeout", fault)
	}
	s = startProgram(t.Context(), t, program, time.Hour)
	if err := ask(s, 4); err != nil || s.lastID != 4 {
		t.Errorf("the next process took %d lines: %v", s.lastID, err)
	}
}

func TestATimeoutOnOnePositionIsNotShared(t *testing.T) {
	t.Parallel()
	s := startProgram(t.Context(), t, bulkProgram("hang"), time.Hour)
	err := ask(s, 1)
	s.clock.limits.MoveTimeout = 100 * time.Millisecond
	fault, ok := errors.AsType[*results.Fault](ask(s, 1))
	if err != nil || !ok || fault.Kind != results.Timeout || fault.Shared || s.program.Uneven.Load() {
		t.Errorf("got %v and then %#v", err, fault)
	}
}

func TestTheAverageCountsPositionsAndNotLines(t *testing.T) {
	t.Parallel()
	s := startProgram(t.Context(), t, bulkProgram("plain"), time.Minute)
	workAndAsk := func(work time.Duration, size int) error {
		s.clock.atReady.CPU, s.clock.nextAudit = s.clock.atReady.CPU-work, 0
		return ask(s, size)
	}
	if err := cmp.Or(workAndAsk(0, 4000), workAndAsk(time.Hour, 1)); err != nil {
		t.Fatalf("an hour for 4,000 decisions of a second each gives %v", err)
	}
	wantKind(t, workAndAsk(10*time.Minute, 1), results.TooSlow)
}

func TestASlipCostsOnlyItsPosition(t *testing.T) {
	t.Parallel()
	s := startProgram(t.Context(), t, bulkProgram("slips"), time.Hour)
	for range 2 { // with lines cut in other places
		requests, actions := make([]protocol.Request, 30), make([]pig.Action, 30)
		for i := range requests {
			requests[i].Position = pig.Position{Score: i, Opponents: []int{7}, TurnTotal: 2, Rolls: 1}
		}
		slips, _ := errors.AsType[results.Slips](s.Decide(requests, actions))
		var got []string
		for _, slip := range slips {
			f := slip.Fault
			got = append(got, fmt.Sprintf("%d %s: %s; %s; %.13s", slip.Request, f.Kind, f.Message, f.Output[max(0, len(f.Output)-12):], f.Advice))
			if actions[slip.Request] = pig.HoldIf(slip.Request%2 == 1); len(f.Output) > tailSize {
				t.Errorf("the trace has %d bytes", len(f.Output))
			}
		}
		want := []string{
			"3 error: returned True with 3 against 7 and a turn total of 2; ; True or False",
			"20 error: raised an error with 20 against 7 and a turn total of 2; KeyError: 20; mend the erro",
			"21 error: raised an error with 21 against 7 and a turn total of 2; KeyError: 20; mend the erro",
		}
		if !slices.Equal(got, want) || !slices.Equal(actions, slices.Repeat([]pig.Action{pig.Roll, pig.Hold}, 15)) {
			t.Errorf("got the slips %q and the actions %v", got, actions)
		}
	}
	if err := ask(s, 3); err != nil || s.Finish() != nil {
		t.Errorf("the process did not live on: %v", err)
	}
}

func TestABotIsSentWhatItsReadyAskedFor(t *testing.T) {
	t.Parallel()
	const single = `{"type":"decide","id":1,"game":0,"score":0,"opponents":[0],"turn_total":2,"rolls":1}`
	const many = `{"type":"decide_many","id":1,"game":[0],"score":[0],"opponents":[[0]],"turn_total":[2],"rolls":[1]}`
	for ready, want := range map[string]string{
		`"bulk":true`:                                          single,
		`"mode":"sequential","bulk":true`:                      single,
		`"mode":"pure"`:                                        single,
		`"mode":"auto","bulk":false`:                           single,
		`"mode":"auto","ignores":["rolls"]`:                    single,
		`"mode":"pure","bulk":true`:                            many,
		`"mode":"interleaved","bulk":true`:                     many,
		`"mode":"auto","bulk":true,"ignores":["game","rolls"]`: `{"type":"decide_many","id":1,"score":[0],"opponents":[[0]],"turn_total":[2]}`,
	} {
		t.Run(ready, func(t *testing.T) {
			t.Parallel()
			s := startProgram(t.Context(), t, bulkProgram(`{"type":"ready",`+ready+"}"), time.Hour)
			if s.Mode() == protocol.Auto {
				s.Observe(&protocol.Event{Type: protocol.GameStart}) // which it must not get
			}
			if err := ask(s, 3); err != nil || s.Finish() != nil {
				t.Fatal("it did not play and exit: ", err)
			}
			sent := s.output.String()
			if !strings.HasPrefix(sent, want+"\n") || (want == single && strings.Contains(sent, "decide_many")) {
				t.Errorf("it was sent %s", sent)
			}
		})
	}
}

func TestOnlyAFunctionIsKeptFromHoldingToALoss(t *testing.T) {
	t.Parallel()
	behind := pig.Position{Score: 91, Opponents: []int{3, 101}, TurnTotal: 10, Rolls: 2, InFinalRound: true}
	ahead := behind
	ahead.TurnTotal++
	for function, want := range map[string][]pig.Action{"": {pig.Hold, pig.Hold}, "choose": {pig.Roll, pig.Hold}} {
		program, got := bulkProgram("plain"), make([]pig.Action, 2)
		program.Function = function
		err := startProgram(t.Context(), t, program, time.Hour).Decide([]protocol.Request{{Position: behind}, {Position: ahead}}, got)
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("the function %q plays %v, %v; want %v", function, got, err, want)
		}
	}
}
