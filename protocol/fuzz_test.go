package protocol_test

import (
	"bytes"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/protocol"
)

// documentedReply reads a line as docs/protocol.md says to, with encoding/json alone.
func documentedReply(line string) (reply protocol.Reply, valid bool) {
	var fields map[string]json.RawMessage
	if json.Unmarshal([]byte(strings.TrimSpace(strings.TrimPrefix(line, "\uFEFF"))), &fields) != nil {
		return protocol.Reply{Kind: protocol.Chatter}, true
	}
	word := func(key string) (text string, isText bool) {
		isText = fields[key] == nil || json.Unmarshal(fields[key], &text) == nil
		return strings.ToLower(strings.TrimSpace(text)), isText
	}
	var kind string
	if json.Unmarshal(fields["type"], &kind) == nil && kind == "ready" {
		name, isText := word("mode")
		if name == "" {
			name = string(protocol.Sequential)
		}
		mode := protocol.Mode(name)
		reply = protocol.Reply{Kind: protocol.Ready, Mode: mode, Bulk: string(fields["bulk"]) == "true" && mode != protocol.Sequential}
		var ignored []json.RawMessage
		_ = json.Unmarshal(fields["ignores"], &ignored)
		for _, raw := range ignored {
			var column string
			_ = json.Unmarshal(raw, &column)
			reply.Ignores |= map[string]protocol.Columns{"game": protocol.GameColumn, "rolls": protocol.RollsColumn}[column]
		}
		return reply, isText && slices.Contains([]protocol.Mode{protocol.Sequential, protocol.Interleaved, protocol.Pure, protocol.Auto}, mode)
	}
	if fields["action"] == nil {
		return protocol.Reply{Kind: protocol.Chatter}, true
	}
	action, _ := word("action")
	reply = protocol.Reply{Kind: protocol.Answer, ID: protocol.NoID, Action: pig.HoldIf(action == "hold")}
	if id, err := strconv.ParseFloat(string(fields["id"]), 64); err == nil && id >= 0 && id <= 1<<53 && id == float64(int(id)) {
		reply.ID = int(id)
	}
	return reply, action == "roll" || action == "hold"
}

func FuzzRepliesAreReadAsDocumented(f *testing.F) {
	for _, line := range []string{
		`{"id":7,"action":"roll"}`, `{"id": 123456789, "action": "hold"}`, `{"action":"hold","id":0}`, `{"action": "roll", "id": 10}`,
		`{"id":07,"action":"roll"}`, `{"id":7.0,"action":" HOLD "}`, `{"id":1e400,"action":"\u0072oll"}`, `{"id":"7","action":null}`,
		`{"id":18446744073709551623,"action":"roll"}`, `{"id":1,"action":"roll","action":"hold"}`, `{"ID":1,"Action":"roll"}`,
		`{"type":"ready"}`, "\uFEFF{\"type\":\"ready\",\"mode\":\"Pure\"}\r", `{"type":"ready","mode":null}`, `{"type":"ready","mode":3,"action":"roll"}`,
		`{"type":"ready","mode":"auto","bulk":true,"ignores":["game",7,"rolls"]}`, `{"type":"ready","bulk":true}`,
		`thinking...`, `null`, `["action"]`, `{"id":7,"action":"roll"}}`, ``,
	} {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, line string) {
		want, valid := documentedReply(line)
		got, err := protocol.ParseReply([]byte(line))
		if got.Kind != want.Kind || (err == nil) != valid || (valid && got != want) {
			t.Errorf("%q is read as %+v, %v; want %+v, valid: %t", line, got, err, want, valid)
		}
	})
}

// A transcript is all that a served bot was told, and what it wrote.
type transcript struct {
	Hellos   []protocol.Hello
	Requests []protocol.Request
	Events   []protocol.Event
	Output   string
	Failed   bool
}

func (s *transcript) Decide(r protocol.Request) pig.Action {
	r.Opponents = slices.Clone(r.Opponents)
	s.Requests = append(s.Requests, r)
	return pig.HoldIf(r.TurnTotal >= 20)
}

func (s *transcript) Observe(e protocol.Event) {
	e.Scores, e.Dice = slices.Clone(e.Scores), slices.Clone(e.Dice)
	for i := range e.Dice {
		e.Dice[i] = slices.Clone(e.Dice[i])
	}
	s.Events = append(s.Events, e)
}

// transcribe greets the bot first, as Serve skips events unread until it has an observer.
func transcribe(input string) *transcript {
	input = string(protocol.AppendHello(nil, protocol.Hello{Rules: pig.Standard()})) + input
	var s transcript
	var out bytes.Buffer
	err := protocol.Serve(strings.NewReader(input), &out, protocol.Bot{New: func(hello protocol.Hello) (protocol.Strategy, error) {
		s.Hellos = append(s.Hellos, hello)
		return &s, nil
	}})
	s.Output, s.Failed = out.String(), err != nil
	return &s
}

// A space after each line's first brace means nothing in JSON, but defeats every shortcut.
func FuzzServeDoesNotDependOnSpelling(f *testing.F) {
	const hello = `{"type":"hello","protocol":1,"rules":{"variant":"hog","target":100,"players":3,"final_round":true},"seed":5}` + "\n"
	const decide = `{"type":"decide","id":7,"game":3,"score":42,"opponents":[61,0],"turn_total":23,"rolls":3`
	for _, input := range []string{
		`{"type":"decide_many","id":7,"game":[3,4],"score":[42,0],"opponents":[[61,18]],"turn_total":[23,5],"rolls":[3,1]}`,
		decide + "}", decide + `,"turns_after":0}` + "\r\n" + decide + "}\n\n", decide + `,"mood":[{}]}`, decide,
		"\uFEFF" + hello + `{"type":"later","id":"x"}` + "\n" + `{"type":"decide","id":1,"opponents":[]}`,
		`{"type":"game_start","game":3,"seat":0}` + "\n" + `{"type":"game_end","game":3,"winner":null,"scores":[42,103]}`,
		`{"type":"turn_end","game":3,"seat":1,"dice":[[4],[6,2],[1]],"outcome":"pig_out","scores":[42,61]}`,
	} {
		f.Add(input)
	}
	f.Fuzz(func(t *testing.T, input string) {
		var spaced strings.Builder
		for line := range strings.Lines(input) {
			if strings.HasPrefix(line, "{") {
				line = "{ " + line[1:]
			}
			spaced.WriteString(line)
		}
		got := transcribe(input)
		if diff := cmp.Diff(transcribe(spaced.String()), got, cmpopts.EquateEmpty()); diff != "" {
			t.Fatalf("(-spaced +as written):\n%s", diff)
		}
		var readies int
		var answers, wanted []pig.Action
		for line := range strings.Lines(got.Output) {
			many, inBulk, _ := protocol.ParseBulkReply([]byte(line))
			switch reply, valid := documentedReply(line); {
			case inBulk:
				for _, letter := range many.Actions {
					answers = append(answers, pig.HoldIf(letter == protocol.HoldLetter))
				}
			case !valid || reply.Kind == protocol.Chatter:
				t.Fatalf("the bot wrote %q", line)
			case reply.Kind == protocol.Ready:
				readies++
			default:
				answers = append(answers, reply.Action)
			}
		}
		for _, r := range got.Requests {
			wanted = append(wanted, pig.HoldIf(r.TurnTotal >= 20))
		}
		if readies != len(got.Hellos) || !slices.Equal(answers, wanted) {
			t.Errorf("%d hellos and the choices %v were written as %q", len(got.Hellos), wanted, got.Output)
		}
	})
}
