package protocol

// A decide_many line asks for many decisions, with a column for each field of a request.

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/pigarena/pigarena/arena/pig"
)

// Columns is a set of the columns that a bot may do without.
type Columns uint8

// The columns that a ready can list under "ignores".
const (
	GameColumn Columns = 1 << iota
	RollsColumn
)

// The letters of a reply's Actions.
const (
	RollLetter  = 'r'
	HoldLetter  = 'h'
	ErrorLetter = 'e' // the strategy raised an error, and its text is the trace
	ValueLetter = 'v' // the strategy gave something that is no action, and its text is that value
)

// AppendRequests appends a decide_many line, whose reply must echo id. It leaves out
// the ignored columns, and takes as many of the requests as fit into MaxLine. There must be at least one.
func AppendRequests(line []byte, id int, requests []Request, ignored Columns) (_ []byte, taken int) {
	for start := len(line); ; requests = requests[:len(requests)/2] {
		if line = appendColumns(line[:start], id, requests, ignored); len(line)-start < MaxLine {
			return line, len(requests)
		}
	}
}

// appendColumns has a loop for each column, as a call for each number would cost more than the number.
func appendColumns(line []byte, id int, requests []Request, ignored Columns) []byte {
	closed := func(line []byte) []byte { return append(line[:len(line)-1], ']') }
	line = appendInt(append(line, `{"type":"decide_many","id":`...), id)
	if ignored&GameColumn == 0 {
		line = append(line, `,"game":[`...)
		for i := range requests {
			line = append(appendInt(line, requests[i].Game), ',')
		}
		line = closed(line)
	}
	line = append(line, `,"score":[`...)
	inFinalRound, seeded := false, false
	for i := range requests {
		r := &requests[i]
		line = append(appendInt(line, r.Score), ',')
		inFinalRound, seeded = inFinalRound || r.InFinalRound, seeded || r.Seed != 0
	}
	line = append(closed(line), `,"opponents":[`...)
	for opponent := range requests[0].Opponents {
		line = append(line, '[')
		for i := range requests {
			line = append(appendInt(line, requests[i].Opponents[opponent]), ',')
		}
		line = append(closed(line), ',')
	}
	line = append(closed(line), `,"turn_total":[`...)
	for i := range requests {
		line = append(appendInt(line, requests[i].TurnTotal), ',')
	}
	line = closed(line)
	if ignored&RollsColumn == 0 {
		line = append(line, `,"rolls":[`...)
		for i := range requests {
			line = append(appendInt(line, requests[i].Rolls), ',')
		}
		line = closed(line)
	}
	if inFinalRound {
		line = append(line, `,"turns_after":[`...)
		for i := range requests {
			if r := &requests[i]; r.InFinalRound {
				line = append(appendInt(line, r.TurnsAfter), ',')
			} else {
				line = append(line, "null,"...)
			}
		}
		line = closed(line)
	}
	if seeded {
		line = append(line, `,"reseed":[`...)
		for i := range requests {
			line = append(appendInt(line, requests[i].Seed), ',')
		}
		line = closed(line)
	}
	return append(line, "}\n"...)
}

// A bulkRequest is a decide_many line, as it is on the wire.
type bulkRequest struct {
	ID         int     `json:"id"`
	Game       []int   `json:"game"`
	Score      []int   `json:"score"`
	Opponents  [][]int `json:"opponents"`
	TurnTotal  []int   `json:"turn_total"`
	Rolls      []int   `json:"rolls"`
	TurnsAfter []*int  `json:"turns_after"`
	Reseed     []int   `json:"reseed"`
}

// read reuses the columns of the last line.
func (b *bulkRequest) read(line []byte) error {
	if !b.scan(line) {
		*b = bulkRequest{}
		if err := json.Unmarshal(line, b); err != nil {
			return fmt.Errorf("cannot read the message %.80q: %w", line, err)
		}
	}
	count := len(b.Score)
	uneven := func(column []int) bool { return len(column) != count }
	switch {
	case len(b.Opponents) == 0:
		return fmt.Errorf("request %d has no opponents", b.ID)
	case slices.ContainsFunc(b.Opponents, uneven), uneven(b.Game), uneven(b.TurnTotal), uneven(b.Rolls),
		b.TurnsAfter != nil && len(b.TurnsAfter) != count, b.Reseed != nil && uneven(b.Reseed):
		return fmt.Errorf("the columns of request %d differ in length", b.ID)
	}
	return nil
}

// scan reads the usual line, as AppendRequests writes it.
func (b *bulkRequest) scan(line []byte) bool {
	s := scanner{rest: line}
	s.expect(`{"type":"decide_many","id":`)
	b.ID, b.TurnsAfter, b.Reseed = s.number(), nil, nil
	b.Game, b.Score = s.column(`,"game":[`, b.Game), s.column(`,"score":[`, b.Score)
	opponents := slices.Grow(b.Opponents[:0], pig.MaxPlayers)[:1]
	opponents[0] = s.column(`,"opponents":[[`, opponents[0])
	for n := 1; n < pig.MaxPlayers && s.accept(","); n++ {
		opponents = opponents[:n+1]
		opponents[n] = s.column("[", opponents[n])
	}
	b.Opponents, b.TurnTotal = opponents, s.column(`],"turn_total":[`, b.TurnTotal)
	b.Rolls = s.column(`,"rolls":[`, b.Rolls)
	s.expect("}")
	return s.finished()
}

// column reads a list of numbers after its opening, into the room of an old one.
func (s *scanner) column(opening string, values []int) []int {
	s.expect(opening)
	values = append(values[:0], s.number())
	for s.accept(",") {
		values = append(values, s.number())
	}
	s.expect("]")
	return values
}

// fill sets r to one position, and reuses its Opponents.
func (b *bulkRequest) fill(r *Request, i int) {
	*r = Request{Game: b.Game[i], Position: pig.Position{Opponents: r.Opponents[:0]}}
	r.Score, r.TurnTotal, r.Rolls = b.Score[i], b.TurnTotal[i], b.Rolls[i]
	for _, column := range b.Opponents {
		r.Opponents = append(r.Opponents, column[i])
	}
	if b.TurnsAfter != nil && b.TurnsAfter[i] != nil {
		r.InFinalRound, r.TurnsAfter = true, *b.TurnsAfter[i]
	}
	if b.Reseed != nil {
		r.Seed = b.Reseed[i]
	}
}

// A BulkReply answers a decide_many line.
type BulkReply struct {
	ID int
	// Actions has a letter for each position. It may lie in the line that was parsed.
	Actions []byte
	// Errors has a text for each ErrorLetter and ValueLetter in turn. The last stands for any further ones.
	Errors []string
}

// ParseBulkReply reads a line from a bot that was asked in bulk. ok is false for a line without
// "actions", which is for ParseReply. An error means that the line has them, but not as text.
func ParseBulkReply(line []byte) (_ BulkReply, ok bool, _ error) {
	if reply, ok := scanBulkReply(line); ok {
		return reply, true, nil
	}
	fields := objectIn(line)
	actions, ok := fields["actions"]
	if !ok {
		return BulkReply{}, false, nil
	}
	reply := BulkReply{ID: wholeNumber(fields["id"]), Actions: []byte(text(actions))}
	if actions[0] != '"' {
		return reply, true, errors.New(`its "actions" are no string of letters`)
	}
	var texts []json.RawMessage
	_ = json.Unmarshal(fields["errors"], &texts) // they only explain
	for _, raw := range texts {
		reply.Errors = append(reply.Errors, text(raw))
	}
	return reply, true, nil
}

func scanBulkReply(line []byte) (reply BulkReply, ok bool) {
	s := scanner{rest: line}
	s.expect(`{"id":`)
	s.accept(" ")
	reply.ID = s.number()
	if !s.accept(`,"actions":"`) {
		s.expect(`, "actions": "`)
	}
	length := 0
	for length < len(s.rest) && s.rest[length] >= 'a' && s.rest[length] <= 'z' {
		length++
	}
	reply.Actions, s.rest = s.rest[:length], s.rest[length:]
	s.expect(`"}`)
	return reply, s.finished()
}
