package protocol

import (
	"bytes"
	"flag"
	"strconv"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"github.com/pigarena/pigarena/arena/pig"
)

// The same cases run every time, unless -rapid.seed asks for others.
func init() { _ = flag.Set("rapid.seed", "1") }

func TestWireSpelling(t *testing.T) {
	position := pig.Position{Score: 42, Opponents: []int{61}, TurnTotal: 13, Rolls: 3}
	lastTurn := pig.Position{Score: 9, Opponents: []int{100, 0}, TurnTotal: 10, Rolls: 2, InFinalRound: true}
	for _, c := range []struct {
		got  []byte
		want string
	}{
		{AppendHello(nil, Hello{Rules: pig.Standard(), Seed: 1804289383}), `{"type":"hello","protocol":1,"rules":{"variant":"classic","target":100,"players":2,"final_round":false},"seed":1804289383}`},
		{AppendRequest(nil, 7, &Request{Game: 3, Position: position}), `{"type":"decide","id":7,"game":3,"score":42,"opponents":[61],"turn_total":13,"rolls":3}`},
		{AppendRequest(nil, 8, &Request{Game: 3, Position: lastTurn}), `{"type":"decide","id":8,"game":3,"score":9,"opponents":[100,0],"turn_total":10,"rolls":2,"turns_after":0}`},
		{AppendEvent(nil, &Event{Type: GameStart, Game: 3}), `{"type":"game_start","game":3,"seat":0}`},
		{
			AppendEvent(nil, &Event{Type: TurnEnd, Game: 3, Seat: 1, Dice: [][]int{{4}, {6}, {1}}, Outcome: pig.PiggedOut, Scores: []int{42, 61}}),
			`{"type":"turn_end","game":3,"seat":1,"dice":[[4],[6],[1]],"outcome":"pig_out","scores":[42,61]}`,
		},
		{
			AppendEvent(nil, &Event{Type: TurnEnd, Game: 3, Outcome: pig.Forfeited, Scores: []int{0, 61}}),
			`{"type":"turn_end","game":3,"seat":0,"dice":[],"outcome":"forfeit","scores":[0,61]}`,
		},
		{AppendEvent(nil, &Event{Type: GameEnd, Game: 3, Winner: 1, Scores: []int{42, 103}}), `{"type":"game_end","game":3,"winner":1,"scores":[42,103]}`},
		{AppendEvent(nil, &Event{Type: GameEnd, Game: 3, Winner: pig.Nobody, Scores: []int{0, 0}}), `{"type":"game_end","game":3,"winner":null,"scores":[0,0]}`},
		{appendReply(nil, 7, pig.Roll), `{"id":7,"action":"roll"}`},
	} {
		if string(c.got) != c.want+"\n" {
			t.Errorf("got  %swant %s", c.got, c.want)
		}
	}
}

func TestNumbersAreSpelledAsStrconvSpellsThem(t *testing.T) {
	for n := -2; n < 1_002_000; n++ {
		if got := appendInt([]byte("x"), n); string(got) != "x"+strconv.Itoa(n) {
			t.Fatalf("%d is written %q", n, got)
		}
	}
}

var wireNumber = rapid.IntRange(0, 999_999_999)

func unterminated(line []byte) []byte { return bytes.TrimSuffix(line, []byte("\n")) }

func TestRequestsSurviveBothDecoders(t *testing.T) {
	var scanned Request // reused, as Serve does
	rapid.Check(t, func(t *rapid.T) {
		id := wireNumber.Draw(t, "id")
		want := Request{Game: wireNumber.Draw(t, "game"), Position: pig.Position{
			Score: wireNumber.Draw(t, "score"), Opponents: rapid.SliceOfN(wireNumber, 1, 5).Draw(t, "opponents"),
			TurnTotal: wireNumber.Draw(t, "total"), Rolls: wireNumber.Draw(t, "rolls"),
		}}
		if want.InFinalRound = rapid.Bool().Draw(t, "final round"); want.InFinalRound {
			want.TurnsAfter = rapid.IntRange(0, 4).Draw(t, "turns after")
		}
		line := unterminated(AppendRequest(nil, id, &want))
		if got, ok := scanRequest(line, &scanned); !ok || got != id || !cmp.Equal(scanned, want) {
			t.Fatalf("%s scans as %d, %+v, %t", line, got, scanned, ok)
		}
		if m, err := decodeMessage(line); err != nil || m.ID != id || !cmp.Equal(m.request(), want) {
			t.Fatalf("%s decodes as %+v, %v", line, m, err)
		}
	})
}

func TestEventsSurviveTheWire(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := Event{Type: rapid.SampledFrom([]EventType{GameStart, TurnEnd, GameEnd}).Draw(t, "type"), Game: wireNumber.Draw(t, "game")}
		if want.Type != GameStart {
			want.Scores = rapid.SliceOfN(wireNumber, 2, 6).Draw(t, "scores")
		}
		if want.Type == GameEnd {
			want.Winner = rapid.IntRange(pig.Nobody, 5).Draw(t, "winner")
		} else {
			want.Seat = rapid.IntRange(0, 5).Draw(t, "seat")
		}
		if want.Type == TurnEnd {
			want.Dice = rapid.SliceOf(rapid.SliceOfN(rapid.IntRange(1, 6), 1, 5)).Draw(t, "dice")
			want.Outcome = rapid.SampledFrom([]pig.Outcome{pig.Held, pig.PiggedOut, pig.Wiped, pig.Forfeited}).Draw(t, "outcome")
		}
		m, err := decodeMessage(AppendEvent(nil, &want))
		if diff := cmp.Diff(want, m.event(), cmpopts.EquateEmpty()); err != nil || diff != "" {
			t.Fatal(err, diff)
		}
	})
}

func TestRepliesSurviveTheWire(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := Reply{Kind: Answer, ID: rapid.IntRange(0, 1<<31-1).Draw(t, "id"), Action: pig.HoldIf(rapid.Bool().Draw(t, "hold"))}
		if got, err := ParseReply(unterminated(appendReply(nil, want.ID, want.Action))); err != nil || got != want {
			t.Fatalf("got %+v, %v; want %+v", got, err, want)
		}
	})
}

// The scanner is only a shortcut: what it accepts, encoding/json must read alike.
func FuzzScannerAgreesWithJSON(f *testing.F) {
	for _, c := range replyCases {
		f.Add([]byte(c.line))
	}
	f.Add([]byte(`{"type":"decide","id":7,"game":3,"score":42,"opponents":[61],"turn_total":13,"rolls":3}`))
	f.Add([]byte(`{"type":"decide","id":7,"game":3,"score":042,"opponents":[61],"turn_total":13,"rolls":3}`))
	f.Add([]byte(`{"type":"decide","id":7,"game":3,"score":0,"opponents":[1,],"turn_total":13,"rolls":3}`))
	f.Add([]byte(`{"type":"decide","id":7,"game":3,"score":0,"opponents":[1,200],"turn_total":2,"rolls":1,"turns_after":0}`))
	f.Fuzz(func(t *testing.T, line []byte) {
		want, wantErr := decodeReply(line)
		if got, err := ParseReply(line); got != want || (err == nil) != (wantErr == nil) {
			t.Errorf("the reply is %+v, %v, but as JSON %+v, %v", got, err, want, wantErr)
		}
		var scanned Request
		m, err := decodeMessage(line)
		if id, ok := scanRequest(line, &scanned); ok && (err != nil || m.Type != "decide" || m.ID != id || !cmp.Equal(m.request(), scanned)) {
			t.Errorf("the request is %d, %+v, but as JSON %+v, %v", id, scanned, m, err)
		}
	})
}
