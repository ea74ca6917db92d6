package solver

import (
	"fmt"

	"github.com/pigarena/pigarena/arena/pig"
)

// A Policy is a pure bot's choice in every spot that it can reach, against any opponent. It is safe for concurrent use.
type Policy struct {
	board *board
	holds spotSet
}

// A spotSet has a bit for each spot. There is a row for each pair of scores, ordered by the mover's and then the
// opponent's, with a bit for each turn total short of the ceiling, lowest first, padded to whole bytes.
type spotSet struct {
	ceiling int
	starts  []int // of each score's rows
	bits    []byte
}

func (b *board) newSpotSet() spotSet {
	set := spotSet{ceiling: b.ceiling, starts: make([]int, b.target+1)}
	for score := range b.target {
		set.starts[score+1] = set.starts[score] + b.ceiling*((b.ceiling-score+7)/8)
	}
	set.bits = make([]byte, set.starts[b.target])
	return set
}

func (s *spotSet) row(score, opponent int) choices {
	return s.bits[s.start(score, opponent):s.start(score, opponent+1)]
}

func (s *spotSet) start(score, opponent int) int {
	return s.starts[score] + opponent*((s.ceiling-score+7)>>3)
}

// choices are a policy's at one pair of scores.
type choices []byte

// Action returns the choice at a turn total that is short of the ceiling.
func (r choices) Action(turnTotal int) pig.Action {
	return pig.Action(r[turnTotal>>3] >> (turnTotal & 7) & 1)
}

func (r choices) set(turnTotal int) { r[turnTotal>>3] |= 1 << (turnTotal & 7) }

// From returns the policy's Bytes from those for a pair of scores on, both short
// of the target. Bit n is set if the bot holds at a turn total of n, while that is short of it too.
func (p *Policy) From(score, opponent int) []byte {
	return p.holds.bits[p.holds.start(score, opponent):]
}

// Action returns the choice in a spot below the Ceiling. It is Roll where the bot never gets.
func (p *Policy) Action(s Spot) pig.Action {
	return p.holds.row(s.Score, s.Opponent).Action(s.TurnTotal)
}

// Bytes returns the policy's encoding, which the caller must not change. Bots that play alike have the same.
func (p *Policy) Bytes() []byte { return p.holds.bits }

// ReadPolicy is the inverse of Bytes. The policy keeps using encoded.
func ReadPolicy(rules pig.Rules, encoded []byte) (*Policy, error) {
	if err := Covers(rules); err != nil {
		return nil, err
	}
	b := newBoard(rules)
	p := &Policy{board: b, holds: b.newSpotSet()}
	if size := len(p.holds.bits); len(encoded) != size {
		return nil, fmt.Errorf("a policy for target %d has %d bytes, not %d", rules.Target, size, len(encoded))
	}
	p.holds.bits = encoded
	return p, nil
}

// A Question is a spot, with a number of rolls that leads to it.
type Question struct {
	Spot
	Rolls int
}

// Tabulate builds a bot's policy. It calls ask with up to window questions at a
// time, once for each spot that the answers so far make reachable.
func Tabulate(rules pig.Rules, window int, ask func([]Question, []pig.Action) error) (*Policy, error) {
	actions := make([]pig.Action, window)
	table, err := Fill(rules, Shape{Samples: 1}, window, func(questions []Question, answers []Answer) error {
		err := ask(questions, actions[:len(questions)])
		for i := range answers {
			answers[i] = Answer(pig.HoldIf(actions[i] == pig.Hold))
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return table.Policy(), nil
}
