package protocol

import (
	"bytes"
	"encoding/json"
	"errors"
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

func decodeReply(line []byte) (Reply, error) {
	line = trim(line)
	// A map, as a struct would also match keys in another letter case.
	var fields map[string]json.RawMessage
	if !bytes.HasPrefix(line, []byte("{")) || json.Unmarshal(line, &fields) != nil {
		return Reply{Kind: Chatter}, nil
	}
	if text(fields["type"]) == "ready" {
		name := text(fields["mode"])
		if string(fields["mode"]) == "null" {
			name = ""
		}
		mode, err := ParseMode(name)
		return Reply{Kind: Ready, Mode: mode}, err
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
	case "null":
		return reply, errors.New("the action is null")
	default:
		return reply, fmt.Errorf("unknown action %.40q", text(action))
	}
	return reply, nil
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
