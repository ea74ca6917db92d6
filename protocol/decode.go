package protocol

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/pigarena/pigarena/arena/pig"
)

// A message is any line from the arena, as it is on the wire.
type message struct {
	Type       string    `json:"type"`
	Protocol   int       `json:"protocol"`
	Rules      pig.Rules `json:"rules"`
	Seed       int       `json:"seed"`
	Bulk       bool      `json:"bulk"`
	Edition    int       `json:"edition"`
	HoldRule   int       `json:"hold_rule"`
	Reseed     int       `json:"reseed"`
	ID         int       `json:"id"`
	Game       int       `json:"game"`
	Score      int       `json:"score"`
	Opponents  []int     `json:"opponents"`
	TurnTotal  int       `json:"turn_total"`
	Rolls      int       `json:"rolls"`
	TurnsAfter *int      `json:"turns_after"`
	Seat       int       `json:"seat"`
	Dice       [][]int   `json:"dice"`
	Outcome    string    `json:"outcome"`
	Scores     []int     `json:"scores"`
	Winner     *int      `json:"winner"`
}

// decodeMessage leaves Type empty for a type that this version does not know, whatever its fields hold.
func decodeMessage(line []byte) (message, error) {
	m := message{Rules: pig.Standard()}
	err := json.Unmarshal(line, &m)
	if _, malformed := errors.AsType[*json.SyntaxError](err); !malformed && m.Type == "decide_many" {
		return message{Type: m.Type}, nil // its fields are columns
	}
	known := []string{"hello", "decide", string(GameStart), string(TurnEnd), string(GameEnd)}
	if _, malformed := errors.AsType[*json.SyntaxError](err); !malformed && !slices.Contains(known, m.Type) {
		return message{}, nil
	}
	if err != nil {
		return message{}, fmt.Errorf("cannot read the message %.80q: %w", line, err)
	}
	return m, nil
}

func (m *message) request() Request {
	position := pig.Position{Score: m.Score, Opponents: m.Opponents, TurnTotal: m.TurnTotal, Rolls: m.Rolls}
	r := Request{Game: m.Game, Position: position, Seed: m.Reseed}
	if m.TurnsAfter != nil {
		r.InFinalRound, r.TurnsAfter = true, *m.TurnsAfter
	}
	return r
}

func (m *message) event() Event {
	e := Event{Type: EventType(m.Type), Game: m.Game, Seat: m.Seat, Dice: m.Dice, Scores: m.Scores}
	e.HoldRule = m.HoldRule
	for outcome := pig.Held; outcome <= pig.Forfeited; outcome++ {
		if outcome.String() == m.Outcome {
			e.Outcome = outcome
		}
	}
	if m.Winner != nil {
		e.Winner = *m.Winner
	} else if e.Type == GameEnd {
		e.Winner = pig.Nobody
	}
	return e
}

// scanRequest reads a line as AppendRequest writes it into r, whose Opponents it reuses.
func scanRequest(line []byte, r *Request) (id int, ok bool) {
	s := scanner{rest: line}
	if !s.accept(`{"type":"decide","id":`) {
		return 0, false
	}
	id = s.number()
	s.expect(`,"game":`)
	r.Game = s.number()
	s.expect(`,"score":`)
	r.Score = s.number()
	s.expect(`,"opponents":[`)
	r.Opponents = append(r.Opponents[:0], s.number())
	for s.accept(",") {
		r.Opponents = append(r.Opponents, s.number())
	}
	s.expect(`],"turn_total":`)
	r.TurnTotal = s.number()
	s.expect(`,"rolls":`)
	r.Rolls = s.number()
	r.TurnsAfter, r.Seed = 0, 0
	r.InFinalRound = s.accept(`,"turns_after":`)
	if r.InFinalRound {
		r.TurnsAfter = s.number()
	}
	s.expect("}")
	return id, s.finished()
}
