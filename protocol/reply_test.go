package protocol

import (
	"strings"
	"testing"

	"github.com/pigarena/pigarena/arena/pig"
)

var (
	roll7 = Reply{Kind: Answer, ID: 7, Action: pig.Roll}
	hold7 = Reply{Kind: Answer, ID: 7, Action: pig.Hold}
	noID  = Reply{Kind: Answer, ID: NoID}
)

var replyCases = []struct {
	line    string
	want    Reply
	problem string
}{
	{line: `{"id":7,"action":"roll"}`, want: roll7},
	{line: `{"id": 7, "action": "hold"}`, want: hold7},
	{line: `{"action": "hold", "id": 7}`, want: hold7},
	{line: `{"id":7,"action":" HoLd "}`, want: hold7},
	{line: "\uFEFF" + ` { "id" : 7.0, "action" : "\u0068old" } `, want: hold7},
	{line: `{"id":7,"action":"roll","why":{"action":"hold"}}`, want: roll7},
	{line: `{"id":1234567890,"action":"roll"}`, want: Reply{Kind: Answer, ID: 1234567890}},

	{line: `{"action":"roll"}`, want: noID},
	{line: `{"id":"7","action":"roll"}`, want: noID},
	{line: `{"id":null,"action":"roll"}`, want: noID},
	{line: `{"id":7.5,"action":"roll"}`, want: noID},
	{line: `{"id":-7,"action":"roll"}`, want: noID},
	{line: `{"id":18446744073709551623,"action":"roll"}`, want: noID}, // 2^64 + 7

	{line: `{"id":7,"action":"stay"}`, want: roll7, problem: `"stay"`},
	{line: `{"id":7,"action":true}`, want: roll7, problem: `"true"`},
	{line: `{"id":7,"action":null}`, want: roll7, problem: "null"},

	{line: `{"type":"ready"}`, want: Reply{Kind: Ready, Mode: Sequential}},
	{line: `{"type":"ready","mode":null}`, want: Reply{Kind: Ready, Mode: Sequential}},
	{line: `{"type":"ready","mode":"interleaved","name":"x"}`, want: Reply{Kind: Ready, Mode: Interleaved}},
	{line: `{"type":"ready","mode":"Pure"}`, want: Reply{Kind: Ready, Mode: Pure}},
	{line: `{"type":"ready","mode":"fast"}`, want: Reply{Kind: Ready}, problem: `"fast"`},
	{line: `{"type":"ready","mode":"auto"}`, want: Reply{Kind: Ready, Mode: Auto}},
	{line: `{"type": "ready", "mode": "pure", "bulk": true}`, want: Reply{Kind: Ready, Mode: Pure, Bulk: true}},
	{line: `{"type":"ready","mode":"pure","bulk":"true"}`, want: Reply{Kind: Ready, Mode: Pure}},
	{line: `{"type":"ready","bulk":true}`, want: Reply{Kind: Ready, Mode: Sequential}},
	{line: `{"type":"ready","mode":"auto","ignores":["rolls","score"]}`, want: Reply{Kind: Ready, Mode: Auto, Ignores: RollsColumn}},
	{line: `{"type":"ready","mode":"auto","ignores":["game",1,"rolls"]}`, want: Reply{Kind: Ready, Mode: Auto, Ignores: GameColumn | RollsColumn}},
	{line: `{"type":"ready","mode":"auto","ignores":"rolls"}`, want: Reply{Kind: Ready, Mode: Auto}},

	// Chatter.
	{line: ``},
	{line: `roll`},
	{line: `null`},
	{line: `["action"]`},
	{line: `{'id': 7, 'action': 'roll'}`},
	{line: `{"id":7}`},
	{line: `{"id":7,"Action":"roll"}`},
	{line: `{"id":07,"action":"roll"}`},
	{line: `{"id":7,"action":"roll"`},
	{line: `{"id":7,"action":"roll"} done`},
}

func TestParseReply(t *testing.T) {
	for _, c := range replyCases {
		got, err := ParseReply([]byte(c.line))
		if got != c.want || (err == nil) != (c.problem == "") || err != nil && !strings.Contains(err.Error(), c.problem) {
			t.Errorf("%s gives %+v, %v; want %+v, %q", c.line, got, err, c.want, c.problem)
		}
	}
}
