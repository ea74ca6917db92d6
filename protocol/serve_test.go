package protocol_test

import (
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/protocol"
)

const (
	hello  = `{"type":"hello","protocol":1,"rules":{"variant":"hog","target":50,"players":3,"final_round":true},"seed":9}` + "\n"
	decide = `{"type":"decide","id":7,"game":3,"score":42,"opponents":[6,1],"turn_total":13,"rolls":3}` + "\n"
	ready  = `{"type":"ready","mode":"sequential"}` + "\n"
	answer = `{"id":7,"action":"hold"}` + "\n"
)

// A listener is a bot that always holds, and keeps what it is told.
type listener struct {
	hello    protocol.Hello
	requests []protocol.Request
	events   []protocol.Event
}

func (l *listener) Decide(r protocol.Request) pig.Action {
	r.Opponents = append([]int(nil), r.Opponents...)
	l.requests = append(l.requests, r)
	return pig.Hold
}

func (l *listener) Observe(e protocol.Event) { l.events = append(l.events, e) }

func (l *listener) bot() protocol.Bot {
	return protocol.Bot{New: func(hello protocol.Hello) (protocol.Strategy, error) {
		l.hello = hello
		return l, nil
	}}
}

func TestServePassesOnWhatTheArenaSays(t *testing.T) {
	input := hello + `{"type":"game_start","game":3,"seat":2}` + "\n" + decide +
		`{"type":"turn_end","game":3,"seat":1,"dice":[[4,2],[1,1]],"outcome":"pig_out","scores":[6,1,42]}` + "\n" +
		`{"type":"game_end","game":3,"winner":null,"scores":[6,1,42]}` + "\n"
	var got listener
	if err := protocol.Serve(strings.NewReader(input), io.Discard, got.bot()); err != nil {
		t.Fatal(err)
	}
	want := listener{
		hello:    protocol.Hello{Rules: pig.Rules{Variant: pig.Hog, Target: 50, Players: 3, FinalRound: true}, Seed: 9},
		requests: []protocol.Request{{Game: 3, Position: pig.Position{Score: 42, Opponents: []int{6, 1}, TurnTotal: 13, Rolls: 3}}},
		events: []protocol.Event{
			{Type: protocol.GameStart, Game: 3, Seat: 2},
			{Type: protocol.TurnEnd, Game: 3, Seat: 1, Dice: [][]int{{4, 2}, {1, 1}}, Outcome: pig.PiggedOut, Scores: []int{6, 1, 42}},
			{Type: protocol.GameEnd, Game: 3, Winner: pig.Nobody, Scores: []int{6, 1, 42}},
		},
	}
	if diff := cmp.Diff(want, got, cmp.AllowUnexported(listener{})); diff != "" {
		t.Error(diff)
	}
}

func TestServe(t *testing.T) {
	for _, c := range []struct{ name, input, output, problem string }{
		{"no input", "", "", ""},
		{"no last newline", hello + strings.TrimSpace(decide), ready + answer, ""},
		{"BOM, CRLF and blank lines", "\uFEFF" + strings.ReplaceAll(hello+"\n"+decide, "\n", "\r\n"), ready + answer, ""},
		{"an unknown type", hello + `{"type":"chat","score":"high"}` + "\n" + decide, ready + answer, ""},
		{"an unknown field", hello + strings.Replace(decide, `"id"`, `"clock": [1.5], "id"`, 1), ready + answer, ""},
		{"decide before hello", decide, "", "before hello"},
		{"rules out of range", strings.Replace(hello, "50", "1", 1), "", "target 1"},
		{"no opponents", hello + strings.Replace(decide, "6,1", "", 1), ready, "no opponents"},
		{"not JSON", hello + decide + "roll?\n" + decide, ready + answer, `"roll?"`},
	} {
		t.Run(c.name, func(t *testing.T) {
			var output strings.Builder
			err := protocol.Serve(strings.NewReader(c.input), &output, new(listener).bot())
			if output.String() != c.output || (err == nil) != (c.problem == "") || err != nil && !strings.Contains(err.Error(), c.problem) {
				t.Errorf("got %q, %v; want %q, %q", &output, err, c.output, c.problem)
			}
		})
	}
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(p []byte) (int, error) { return f(p) }

func TestServeReturnsErrors(t *testing.T) {
	broken := errors.New("broken")
	unfit := protocol.Bot{New: func(protocol.Hello) (protocol.Strategy, error) { return nil, broken }}
	if err := protocol.Serve(strings.NewReader(hello), io.Discard, unfit); !errors.Is(err, broken) {
		t.Errorf("a bot that cannot start gives %v", err)
	}
	closed := writerFunc(func([]byte) (int, error) { return 0, broken })
	if err := protocol.Serve(strings.NewReader(hello), closed, new(listener).bot()); !errors.Is(err, broken) {
		t.Errorf("a failing output gives %v", err)
	}
}

// The clock in a synctest bubble is fake, and moves only when the bot sleeps.
func TestServeRepliesInBulkUnlessTheBotIsSlow(t *testing.T) {
	for thinking, want := range map[time.Duration]int{0: 2, time.Second: 51} {
		synctest.Test(t, func(t *testing.T) {
			writes := 0
			output := writerFunc(func(p []byte) (int, error) {
				writes++
				return len(p), nil
			})
			bot := protocol.PureBot(func(pig.Position) pig.Action {
				time.Sleep(thinking)
				return pig.Roll
			})
			if err := protocol.Serve(strings.NewReader(hello+strings.Repeat(decide, 50)), output, bot); err != nil || writes != want {
				t.Errorf("thinking for %v gives %d writes, %v; want %d", thinking, writes, err, want)
			}
		})
	}
}

// MaxLine binds what a bot writes. The arena's turn_end can be longer: in hog
// with a final round, a player who never holds rolls thousands of times.
func TestServeReadsALongTurn(t *testing.T) {
	turn := protocol.Event{Type: protocol.TurnEnd, Dice: slices.Repeat([][]int{{2, 3, 4, 5, 6}}, 20_000), Outcome: pig.PiggedOut, Scores: []int{0, 0, 0}}
	var got listener
	err := protocol.Serve(strings.NewReader(hello+string(protocol.AppendEvent(nil, &turn))+decide), io.Discard, got.bot())
	if err != nil || len(got.events) != 1 || len(got.events[0].Dice) != len(turn.Dice) || len(got.requests) != 1 {
		t.Errorf("got %d events, %d requests and %v", len(got.events), len(got.requests), err)
	}
}

func TestTheLargestHouseRulesFitAHelloInASCII(t *testing.T) {
	text := "dice = 2\nfaces = [1,2,3,4,5,6,7,8,9,10,11,12,13,14]\nweights = [1,3,5,7,9,11,13,15,17,19,21,23,25,29]\n" +
		"roll = [{when = 'total < 3 && true', then = 'wipe'}, {add = 'dice[0] * 20 + dice[1]', then = 'roll-again', when = '!same'}]\n# \\u003c 🐖 "
	text += strings.Repeat("é", (pig.MaxRulesText-len(text))/2)
	rules, err := pig.ParseRules(text)
	if err != nil {
		t.Fatal(err)
	}
	line := protocol.AppendHello(nil, protocol.Hello{Rules: rules, Seed: 7, Edition: 2})
	if len(line) > protocol.MaxLine || slices.Max(line) > '~' {
		t.Errorf("the line has %d bytes, up to %#x", len(line), slices.Max(line))
	}
	var got protocol.Hello
	bot := protocol.Bot{New: func(h protocol.Hello) (protocol.Strategy, error) {
		got = h
		return protocol.StrategyFunc(nil), nil
	}}
	if err := protocol.Serve(strings.NewReader(string(line)), io.Discard, bot); err != nil || got.Edition != 2 || got.Rules.House.Text() != text {
		t.Errorf("the bot got %+v, %v", got, err)
	}
}
