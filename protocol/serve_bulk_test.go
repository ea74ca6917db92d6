package protocol_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/protocol"
)

func TestServeAcceptsBulkOnlyIfOfferedAndNotSequential(t *testing.T) {
	t.Parallel()
	for mode, accepts := range map[protocol.Mode]bool{
		"": false, protocol.Sequential: false, protocol.Interleaved: true, protocol.Pure: true, protocol.Auto: true,
	} {
		for _, offered := range []bool{false, true} {
			var output strings.Builder
			bot := new(listener).bot()
			bot.Mode = mode
			greeting := protocol.AppendHello(nil, protocol.Hello{Rules: pig.Standard(), Bulk: offered})
			err := protocol.Serve(strings.NewReader(string(greeting)), &output, bot)
			if err != nil || strings.HasSuffix(output.String(), `,"bulk":true}`+"\n") != (accepts && offered) {
				t.Errorf("the mode %q, offered: %t, gives %q, %v", mode, offered, &output, err)
			}
		}
	}
}

func TestServePlaysTheSameInBulk(t *testing.T) {
	t.Parallel()
	var want []protocol.Request
	var singly, inBulk []byte
	var replies string
	// Each line has other columns than the last, whose room it reuses.
	for id, c := range []struct {
		size, opponents, seed int
		final                 bool
	}{{9, 5, 0, false}, {3, 1, 1 << 30, false}, {4, 2, 0, false}, {5, 2, 0, true}, {1, 3, 0, false}, {12, 1, 0, false}} {
		letters := ""
		for i := range c.size {
			r := protocol.Request{Game: len(want), Seed: c.seed * (i % 2), Position: pig.Position{Score: id, TurnTotal: 7 * i, Rolls: i}}
			for n := range c.opponents {
				r.Opponents = append(r.Opponents, 10*n+i)
			}
			if r.InFinalRound = c.final && i > 1; r.InFinalRound {
				r.TurnsAfter = i % 2
			}
			want, singly = append(want, r), protocol.AppendRequest(singly, id, &r)
			letters += pig.HoldIf(r.TurnTotal >= 20).String()[:1]
		}
		inBulk, _ = protocol.AppendRequests(inBulk, id, want[len(want)-c.size:], 0)
		replies += fmt.Sprintf(`{"id":%d,"actions":%q}`+"\n", id, letters)
	}
	for _, input := range []string{string(singly), string(inBulk), strings.ReplaceAll(string(inBulk), `":`, `": `)} {
		got := transcribe(input)
		if diff := cmp.Diff(want, got.Requests); diff != "" || got.Failed {
			t.Errorf("%.50s: (-sent +decided):\n%s", input, diff)
		}
		if input != string(singly) && got.Output != ready+replies {
			t.Errorf("got %s\nwant %s", got.Output, ready+replies)
		}
	}
}

func TestServeRefusesABrokenBulkRequest(t *testing.T) {
	t.Parallel()
	const many = `{"type":"decide_many","id":7,"game":[3,4],"score":[42,0],"opponents":[[61,18]],"turn_total":[13,5],"rolls":[3,1]}`
	edited := func(old, text string) string { return hello + strings.Replace(many, old, text, 1) }
	for input, problem := range map[string]string{
		many:                                  "before hello",
		edited("[[61,18]]", "[]"):             "no opponents",
		edited("[[61,18]]", "[[61,18],[1]]"):  "differ in length",
		edited("[3,4]", "[3]"):                "differ in length",
		edited("[42,0]", "[42,0,1]"):          "differ in length",
		edited("[13,5]", "[13]"):              "differ in length",
		edited("[3,1]", "[3]"):                "differ in length",
		edited("}", `,"turns_after":[null]}`): "differ in length",
		edited("}", `,"reseed":[]}`):          "differ in length",
		edited("[42,0]", "42"):                "cannot read",
		edited("}", ""):                       "cannot read",
	} {
		var bot listener
		err := protocol.Serve(strings.NewReader(input), new(strings.Builder), bot.bot())
		if !strings.Contains(fmt.Sprint(err), problem) || len(bot.requests) > 0 {
			t.Errorf("%s gives %d decisions and %v; want %q", input, len(bot.requests), err, problem)
		}
	}
}
