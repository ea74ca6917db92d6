package protocol

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"strings"

	"github.com/pigarena/pigarena/arena/pig"
)

// A ReplyKind sorts the lines that a bot writes.
type ReplyKind uint8

// The kinds of line.
const (
	Chatter ReplyKind = iota // anything else, which is harmless
	Ready
	Answer // an object with an action
)

// NoID is the ID of an answer whose id is missing or not a whole number.
const NoID = -1

// A Reply is one line from a bot.
type Reply struct {
	Kind   ReplyKind
	Action pig.Action // of an Answer
	ID     int        // of an Answer
	Mode   Mode       // of Ready
	// Bulk is set by a Ready that accepts decide_many. Ignores is what it says that the bot never reads.
	Bulk    bool
	Ignores Columns
}

// trim removes a byte-order mark and surrounding space.
func trim(line []byte) []byte { return bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\uFEFF"))) }

// ParseReply reads a line from a bot. An error means that the line is of the
// returned Kind, but names an unknown mode or action.
func ParseReply(line []byte) (Reply, error) {
	if reply, ok := scanAnswer(line); ok {
		return reply, nil
	}
	return decodeReply(line)
}

// scanAnswer reads an answer as programs usually write it: with or without a
// space after the punctuation, and with either field first.
func scanAnswer(line []byte) (Reply, bool) {
	s := scanner{rest: line}
	reply := Reply{Kind: Answer}
	if s.accept(`{"id":`) {
		s.accept(" ") // as json.dumps writes it
		reply.ID = s.number()
		if !s.accept(`,"action":"`) {
			s.expect(`, "action": "`)
		}
		reply.Action = s.action()
		s.expect(`"}`)
		return reply, s.finished()
	}
	if !s.accept(`{"action":"`) {
		s.expect(`{"action": "`)
	}
	reply.Action = s.action()
	if !s.accept(`","id":`) {
		s.expect(`", "id": `)
	}
	reply.ID = s.number()
	s.expect("}")
	return reply, s.finished()
}

var actionWords = [...][4]byte{pig.Roll: {'r', 'o', 'l', 'l'}, pig.Hold: {'h', 'o', 'l', 'd'}}

// action picks the word by its first letter. A branch on it could not be predicted.
func (s *scanner) action() (action pig.Action) {
	if len(s.rest) >= 4 {
		action = pig.Action(s.rest[0] >> 3 & 1) // set in 'h', and not in 'r'
		if [4]byte(s.rest) == actionWords[action] {
			s.rest = s.rest[4:]
			return action
		}
	}
	s.failed = true
	return action
}

// objectIn returns nil for a line that is no JSON object. A struct would also match keys in another letter case.
func objectIn(line []byte) (fields map[string]json.RawMessage) {
	if line = trim(line); !bytes.HasPrefix(line, []byte("{")) || json.Unmarshal(line, &fields) != nil {
		return nil
	}
	return fields
}

func decodeReply(line []byte) (Reply, error) {
	fields := objectIn(line)
	if text(fields["type"]) == "ready" {
		name := text(fields["mode"])
		if string(fields["mode"]) == "null" {
			name = ""
		}
		mode, err := ParseMode(name)
		ready := Reply{Kind: Ready, Mode: mode, Bulk: string(fields["bulk"]) == "true" && mode != Sequential}
		var ignored []string
		_ = json.Unmarshal(fields["ignores"], &ignored) // it is only a hint
		for _, column := range ignored {
			ready.Ignores |= map[string]Columns{"game": GameColumn, "rolls": RollsColumn}[column]
		}
		return ready, err
	}
	action, ok := fields["action"]
	if !ok {
		return Reply{Kind: Chatter}, nil
	}
	reply := Reply{Kind: Answer, ID: wholeNumber(fields["id"])}
	switch name := strings.ToLower(strings.TrimSpace(text(action))); name {
	case "roll":
	case "hold":
		reply.Action = pig.Hold
	default:
		return reply, UnknownAction(text(action))
	}
	return reply, nil
}

// An UnknownAction is the error of an answer that neither rolls nor holds: its value, as the bot wrote it.
type UnknownAction string

func (a UnknownAction) Error() string {
	if strings.EqualFold(strings.TrimSpace(string(a)), "null") {
		return "the action is null"
	}
	return fmt.Sprintf("unknown action %.40q", string(a))
}

// text returns a JSON string's value, and any other value as it was written.
func text(raw json.RawMessage) string {
	value := string(raw)
	_ = json.Unmarshal(raw, &value) // leaves value alone unless raw is a string
	return value
}

// wholeNumber also accepts 7.0, as languages with one number type write it.
func wholeNumber(raw json.RawMessage) int {
	value := float64(NoID)
	if json.Unmarshal(raw, &value) != nil || value != math.Trunc(value) || value < 0 || value > 1<<53 {
		return NoID
	}
	return int(value)
}
