package solver

import (
	"errors"
	"fmt"
	"slices"

	"github.com/pigarena/pigarena/arena/pig"
)

// These bound the encoding of a Table.
const maxTableBytes, maxLayers = 32 << 20, 255

// An Answer is what a bot does in a position.
type Answer uint8

// The answers. The first two equal the actions.
const (
	Rolls Answer = iota
	Holds
	Errs // which loses the game
)

// A Shape says how often a bot is asked about one spot.
type Shape struct {
	// ByRolls asks once for each number of rolls that leads there.
	ByRolls bool
	// Samples is how many independent answers each of those gets: 1, unless the bot is random.
	Samples int
}

// A Table is the answers of a bot without memory, in every position that it can reach against any
// opponent. Unlike a Policy it may count rolls, err and be random. It is safe for concurrent use.
type Table struct {
	Shape
	board *board
	// layers are by the number of rolls less 1, or 0 unless ByRolls, and then by sample.
	layers [][]layer
}

// A layer has the spots where the bot holds and those where it errs. The latter has no bits if there are none.
type layer struct{ holds, errs spotSet }

// depth returns the index of the layers for a number of rolls.
func (s Shape) depth(rolls int) int {
	if s.ByRolls {
		return rolls - 1
	}
	return 0
}

// Answer returns what the bot did in a position, in one sample. It is Rolls where that sample never gets.
// Past the Ceiling, it holds if that leads.
func (t *Table) Answer(q Question, sample int) Answer {
	depth := t.depth(q.Rolls)
	if banked := q.Score + q.TurnTotal; max(banked, q.Opponent) >= t.board.ceiling {
		return Answer(pig.HoldIf(banked > q.Opponent))
	} else if depth >= len(t.layers) {
		return Rolls
	}
	l := &t.layers[depth][sample]
	if l.errs.bits != nil && l.errs.has(q.Spot) {
		return Errs
	}
	return Answer(l.holds.row(q.Score, q.Opponent).Action(q.TurnTotal))
}

func (s *spotSet) has(at Spot) bool {
	return s.row(at.Score, at.Opponent).Action(at.TurnTotal) == pig.Hold
}

func (s *spotSet) add(at Spot) { s.row(at.Score, at.Opponent).set(at.TurnTotal) }

// Errs reports whether the bot errs anywhere.
func (t *Table) Errs() bool {
	return slices.ContainsFunc(slices.Concat(t.layers...), func(l layer) bool { return l.errs.bits != nil })
}

// Policy returns the table as one, or nil if it counts rolls, errs or is random.
func (t *Table) Policy() *Policy {
	if t.ByRolls || t.Samples > 1 || t.Errs() {
		return nil
	}
	return &Policy{board: t.board, holds: t.layers[0][0].holds}
}

// Bytes returns the table's encoding, which docs/record.md describes.
func (t *Table) Bytes() []byte {
	encoded := []byte{0, byte(t.Samples), byte(len(t.layers))}
	if t.ByRolls {
		encoded[0] = 1
	}
	for _, l := range slices.Concat(t.layers...) {
		sets := byte(1)
		if l.errs.bits != nil {
			sets++
		}
		encoded = append(append(append(encoded, sets), l.holds.bits...), l.errs.bits...)
	}
	return encoded
}

// ReadTable is the inverse of Bytes. The table keeps using encoded.
func ReadTable(rules pig.Rules, encoded []byte) (*Table, error) {
	if err := Covers(rules); err != nil {
		return nil, err
	}
	garbled := fmt.Errorf("%d bytes are no table for target %d", len(encoded), rules.Target)
	if len(encoded) < 3 || encoded[0] > 1 || encoded[1] == 0 || encoded[2] == 0 || (encoded[0] == 0 && encoded[2] > 1) {
		return nil, garbled
	}
	t := &Table{Shape: Shape{encoded[0] == 1, int(encoded[1])}, layers: make([][]layer, encoded[2])}
	t.board = newBoard(rules)
	set, rest := t.board.newSpotSet(), encoded[3:]
	size := len(set.bits)
	for i := range len(t.layers) * t.Samples {
		if len(rest) == 0 || rest[0] == 0 || rest[0] > 2 || len(rest) <= int(rest[0])*size {
			return nil, garbled
		}
		l := layer{holds: set}
		l.holds.bits = rest[1:][:size]
		if rest[0] == 2 {
			l.errs = set
			l.errs.bits = rest[1+size:][:size]
		}
		t.layers[i/t.Samples], rest = append(t.layers[i/t.Samples], l), rest[1+int(rest[0])*size:]
	}
	if len(rest) > 0 {
		return nil, garbled
	}
	return t, nil
}

// ErrLargeTable ends the filling of a table that would pass 32 MiB.
var ErrLargeTable = errors.New("the table would be too large")

// Fill builds a bot's table. It calls ask with up to window questions at a time, once for each position and sample
// that the answers so far make reachable. A table in which the number of rolls made no difference is not ByRolls.
func Fill(rules pig.Rules, shape Shape, window int, ask func([]Question, []Answer) error) (*Table, error) {
	if err := Covers(rules); err != nil {
		return nil, err
	}
	t := &Table{Shape: shape, board: newBoard(rules)}
	e := newExplorer(t.board, shape)
	wave, answers := make([]sampled, 0, window), make([]Answer, window)
	questions, sets := make([]Question, window), 0
	newSet := func() spotSet {
		sets++
		return t.board.newSpotSet()
	}
	for wave = e.take(wave, window); len(wave) > 0; wave = e.take(wave, window) {
		for i := range wave {
			questions[i] = wave[i].Question
		}
		if err := ask(questions[:len(wave)], answers[:len(wave)]); err != nil {
			return nil, err
		}
		for i, q := range wave {
			depth := shape.depth(q.Rolls)
			for depth >= len(t.layers) { // forced rolls pass some by
				samples := make([]layer, shape.Samples)
				for sample := range samples {
					samples[sample].holds = newSet()
				}
				t.layers = append(t.layers, samples)
			}
			switch l := &t.layers[depth][q.sample]; answers[i] {
			case Holds:
				l.holds.add(q.Spot)
			case Errs:
				if l.errs.bits == nil {
					l.errs = newSet()
				}
				l.errs.add(q.Spot)
			}
			e.answer(q, answers[i])
		}
		if e.tooLarge || len(t.layers) > maxLayers || 3+sets*(len(t.layers[0][0].holds.bits)+1) > maxTableBytes {
			return nil, ErrLargeTable
		}
	}
	if len(t.layers) == 0 { // the target is too low for any question
		t.layers = [][]layer{slices.Repeat([]layer{{holds: newSet()}}, shape.Samples)}
	}
	if shape.ByRolls && shape.Samples == 1 {
		t.flatten(e)
	}
	return t, nil
}

// flatten merges the layers, if they agree wherever more than one was asked.
func (t *Table) flatten(e *explorer) {
	holds, errs, rolls := e.newSpotSet(), e.newSpotSet(), e.newSpotSet()
	for depth := range min(len(t.layers), len(e.asked)) {
		l := t.layers[depth][0]
		for i, asked := range e.asked[depth][0].bits {
			held, erred := l.holds.bits[i], byte(0)
			if l.errs.bits != nil {
				erred = l.errs.bits[i]
			}
			holds.bits[i] |= held
			errs.bits[i] |= erred
			rolls.bits[i] |= asked &^ (held | erred)
			if holds.bits[i]&errs.bits[i]|(holds.bits[i]|errs.bits[i])&rolls.bits[i] != 0 {
				return
			}
		}
	}
	if !t.Errs() {
		errs = spotSet{}
	}
	t.ByRolls, t.layers = false, [][]layer{{{holds, errs}}}
}
