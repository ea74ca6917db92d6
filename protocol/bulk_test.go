package protocol

import (
	"bytes"
	"encoding/json"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"github.com/pigarena/pigarena/arena/pig"
)

func TestBulkWireSpelling(t *testing.T) {
	t.Parallel()
	plain := []Request{
		{Game: 3, Position: pig.Position{Score: 42, Opponents: []int{61}, TurnTotal: 13, Rolls: 3}},
		{Game: 4, Position: pig.Position{Opponents: []int{18}, TurnTotal: 5, Rolls: 1}},
	}
	ornate := []Request{
		{Game: 1, Position: pig.Position{Score: 9, Opponents: []int{7, 8}, TurnTotal: 2, Rolls: 1}, Seed: 77},
		{Game: 2, Position: pig.Position{Opponents: []int{100, 0}, TurnTotal: 10, Rolls: 2, InFinalRound: true}},
	}
	spell := func(requests []Request, ignored Columns) []byte {
		line, _ := AppendRequests(nil, 7, requests, ignored)
		return line
	}
	const head = `{"type":"decide_many","id":7,`
	for want, got := range map[string][]byte{
		head + `"game":[3,4],"score":[42,0],"opponents":[[61,18]],"turn_total":[13,5],"rolls":[3,1]}`: spell(plain, 0),
		head + `"score":[42,0],"opponents":[[61,18]],"turn_total":[13,5],"rolls":[3,1]}`:              spell(plain, GameColumn),
		head + `"game":[3],"score":[42],"opponents":[[61]],"turn_total":[13]}`:                        spell(plain[:1], RollsColumn),
		head + `"score":[9,0],"opponents":[[7,100],[8,0]],"turn_total":[2,10],"turns_after":[null,0],` +
			`"reseed":[77,0]}`: spell(ornate, GameColumn|RollsColumn),
		`{"type":"decide","id":7,"game":1,"score":9,"opponents":[7,8],"turn_total":2,"rolls":1,` +
			`"reseed":77}`: AppendRequest(nil, 7, &ornate[0]),
		`{"type":"hello","protocol":1,"rules":{"variant":"classic","target":100,"players":2,"final_round":false},` +
			`"bulk":true,"seed":5}`: AppendHello(nil, Hello{Rules: pig.Standard(), Seed: 5, Bulk: true}),
	} {
		if string(got) != want+"\n" {
			t.Errorf("got  %swant %s", got, want)
		}
	}
}

func (b *bulkRequest) requests() []Request {
	requests := make([]Request, len(b.Score))
	for i := range requests {
		b.fill(&requests[i], i)
	}
	return requests
}

func TestBulkRequestsSurviveBothDecoders(t *testing.T) {
	t.Parallel()
	var read bulkRequest // reused, as Serve does
	rapid.Check(t, func(t *rapid.T) {
		id, opponents := wireNumber.Draw(t, "id"), rapid.IntRange(1, pig.MaxPlayers-1).Draw(t, "opponents")
		usual := rapid.Bool().Draw(t, "usual")
		want := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) (r Request) {
			n := rapid.SliceOfN(wireNumber, 4+opponents, 4+opponents).Draw(t, "numbers")
			r.Game, r.Score, r.TurnTotal, r.Rolls, r.Opponents = n[0], n[1], n[2], n[3], n[4:]
			if !usual && rapid.Bool().Draw(t, "final round") {
				r.InFinalRound, r.TurnsAfter = true, rapid.IntRange(0, 4).Draw(t, "turns after")
			}
			if !usual && rapid.Bool().Draw(t, "seeded") {
				r.Seed = rapid.IntRange(1, math.MaxInt32).Draw(t, "seed")
			}
			return r
		}), 1, 9).Draw(t, "requests")
		line, taken := AppendRequests(nil, id, want, 0)
		line = unterminated(line)
		if taken != len(want) || (usual && !read.scan(line)) {
			t.Fatalf("%s has %d requests, or is too much for the scanner", line, taken)
		}
		for _, spelling := range [][]byte{line, bytes.ReplaceAll(line, []byte(","), []byte(", ")), line} {
			if err := read.read(spelling); err != nil || read.ID != id || !cmp.Equal(read.requests(), want) {
				t.Fatalf("%s is read as %+v, %v", spelling, read, err)
			}
		}
	})
}

func TestBulkLinesStayShortAndLoseNoRequest(t *testing.T) {
	t.Parallel()
	const big, queued = math.MaxInt32, "an event\n"
	want := make([]Request, 2048)
	for i := range want {
		want[i] = Request{Game: big - i, Seed: big, Position: pig.Position{
			Score: big, Opponents: slices.Repeat([]int{big - i}, pig.MaxPlayers-1), TurnTotal: big, Rolls: big, InFinalRound: i%2 == 0,
		}}
	}
	var got []Request
	for len(got) < len(want) {
		written, taken := AppendRequests([]byte(queued), big, want[len(got):], 0)
		line, kept := bytes.CutPrefix(written, []byte(queued))
		var b bulkRequest
		if err := b.read(line); err != nil || !kept || len(line) >= MaxLine || len(line) < MaxLine/4 || taken != len(b.Score) {
			t.Fatalf("a line of %d bytes has %d requests, and is said to have %d: %v", len(line), len(b.Score), taken, err)
		}
		got = append(got, b.requests()...)
	}
	if !slices.EqualFunc(got, want, func(a, b Request) bool { return cmp.Equal(a, b) }) {
		t.Error("the lines do not add up to the requests")
	}
}

var bulkReplyCases = []struct {
	line, actions string
	id            int
	errors        []string
	other, bad    bool
}{
	{line: `{"id":7,"actions":"rh"}`, id: 7, actions: "rh"},
	{line: `{"id": 7, "actions": "rh"}`, id: 7, actions: "rh"},
	{line: "\uFEFF" + ` { "actions" : "r\u0068", "why": [1], "id" : 7.0 } ` + "\r", id: 7, actions: "rh"},
	{line: `{"id":1234567890,"actions":""}`, id: 1234567890},
	{line: `{"id":7,"actions":"R h?"}`, id: 7, actions: "R h?"}, // the letters are the caller's to judge
	{line: `{"id":7,"action":"roll","actions":"h"}`, id: 7, actions: "h"},
	{line: `{"id":7,"actions":"evv","errors":["a\nb",true,null]}`, id: 7, actions: "evv", errors: []string{"a\nb", "true", "null"}},
	{line: `{"id":7,"actions":"e","errors":"oops"}`, id: 7, actions: "e"},
	{line: `{"actions":"r"}`, id: NoID, actions: "r"},
	{line: `{"id":"7","actions":"r"}`, id: NoID, actions: "r"},
	{line: `{"id":18446744073709551623,"actions":"r"}`, id: NoID, actions: "r"},

	{line: `{"id":7,"actions":["roll"]}`, bad: true},
	{line: `{"id":7,"actions":null}`, bad: true},
	{line: `{"id":7, "actions": 10}`, bad: true},

	{line: ``, other: true},
	{line: `rh`, other: true},
	{line: `["actions"]`, other: true},
	{line: `{"id":7,"action":"roll"}`, other: true},
	{line: `{"id":7,"Actions":"rh"}`, other: true},
	{line: `{"id":07,"actions":"rh"}`, other: true},
	{line: `{"id":7,"actions":"rh"`, other: true},
	{line: `{"id":7,"actions":"rh"} done`, other: true},
}

func TestParseBulkReply(t *testing.T) {
	t.Parallel()
	for _, c := range bulkReplyCases {
		got, ok, err := ParseBulkReply([]byte(c.line))
		asWanted := got.ID == c.id && string(got.Actions) == c.actions && slices.Equal(got.Errors, c.errors)
		if ok == c.other || (err != nil) != c.bad || (!c.bad && !asWanted) {
			t.Errorf("%s gives %+v, %t, %v; want %+v", c.line, got, ok, err, c)
		}
	}
}

func FuzzBulkLinesAreReadAsJSON(f *testing.F) {
	for _, c := range bulkReplyCases {
		f.Add(c.line)
	}
	for _, columns := range []string{`[[61,18]]`, `[[61,18],[1,2]]`, `[[061,18]]`, `[[61,],[]]`, `[[1],[2],[3],[4],[5],[6],[7]]`} {
		f.Add(`{"type":"decide_many","id":7,"game":[3,4],"score":[42,0],"opponents":` + columns + `,"turn_total":[13,5],"rolls":[3,1]}`)
	}
	f.Fuzz(func(t *testing.T, line string) {
		var fields map[string]json.RawMessage
		var actions *string
		isReply := json.Unmarshal([]byte(strings.TrimSpace(strings.TrimPrefix(line, "\uFEFF"))), &fields) == nil && fields["actions"] != nil
		isText := isReply && json.Unmarshal(fields["actions"], &actions) == nil && actions != nil
		got, ok, err := ParseBulkReply([]byte(line))
		if ok != isReply || (ok && err == nil) != isText ||
			(isText && (string(got.Actions) != *actions || got.ID != wholeNumber(fields["id"]))) {
			t.Errorf("the reply is %+v, %t, %v, but as JSON %s", got, ok, err, fields)
		}
		var scanned, decoded bulkRequest
		if scanned.scan([]byte(line)) &&
			(json.Unmarshal([]byte(line), &decoded) != nil || !cmp.Equal(scanned, decoded, cmpopts.EquateEmpty())) {
			t.Errorf("the request is %+v, but as JSON %+v", scanned, decoded)
		}
	})
}
