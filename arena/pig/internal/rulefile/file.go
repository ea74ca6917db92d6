// Package rulefile reads house rules from TOML, and compiles them into tables, so that no expression runs during play.
// The text may be anybody's: its size, its dice and the work of its expressions all have limits.
package rulefile

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// The limits of a file. With them, a hello stays within a line of the protocol.
const (
	MaxText     = 8 << 10
	maxName     = 60
	maxRules    = 20 // of each kind
	maxDice     = 6
	maxFaces    = 100
	maxPoints   = 1000   // of a face, and of a roll
	maxWeight   = 10_000 // of all faces together
	maxThrows   = 100_000
	maxOutcomes = 200
	// maxHoldTarget bounds the table of score changes, which grows with the square of the target.
	maxHoldTarget = 1000
)

// An Error is a mistake in a file. Line is 0 if no one line is at fault.
type Error struct {
	Line       int
	Text       string // the line's
	Cause, Fix string
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return e.Cause + "; " + e.Fix
	}
	return fmt.Sprintf("line %d, %s: %s; %s", e.Line, quote(e.Text), e.Cause, e.Fix)
}

// quote keeps a line's own quotes readable, and a terminal's controls out.
func quote(text string) string {
	return "`" + strings.Map(func(r rune) rune {
		if unicode.IsGraphic(r) {
			return r
		}
		return ' '
	}, fmt.Sprintf("%.70s", strings.TrimSpace(text))) + "`"
}

// A line is a place in the file.
type line struct {
	number int
	source string
}

func (l line) fail(fix, format string, args ...any) *Error {
	return &Error{l.number, l.source, fmt.Sprintf(format, args...), fix}
}

// Limits are the ranges of the settings that a file may give, which are the game's and not this package's.
type Limits struct{ MinTarget, MaxTarget, MinPlayers, MaxPlayers int }

// A File is rules that have been read. It is safe for concurrent use.
type File struct {
	Name            string
	Target, Players int
	FinalRound      bool
	Dice            int
	// Faces are distinct and ascending, and their Weights have no common factor, however the file spells them.
	Faces, Weights []int
	// Throws has the index into Outcomes of each throw: its dice are the digits of a number in base len(Faces).
	Throws   []uint8
	Outcomes []Outcome

	rolls []rollRule
	holds []holdRule
}

// A rule is what roll rules and hold rules share.
type rule struct {
	line
	name string
	when *formula // nil if it always applies
}

type rollRule struct {
	rule
	then string
	add  *formula
}

type holdRule struct {
	rule
	score, opponent *formula
}

// What a roll rule's then may say.
const (
	PigOut    = "pig-out"
	Wipe      = "wipe"
	RollAgain = "roll-again"
)

// Parse reads a file, and compiles its throws. An error is an *Error.
func Parse(text string, limits Limits) (*File, error) {
	switch {
	case len(text) > MaxText:
		return nil, line{}.fail("shorten it", "the rules have %d bytes, and the limit is %d", len(text), MaxText)
	case !utf8.ValidString(text):
		return nil, line{}.fail("save it as UTF-8", "the rules are not text")
	}
	top, rolls, holds, err := readTOML(text)
	if err != nil {
		return nil, err
	}
	f := &File{Name: "House rules", Target: 100, Players: 2, Dice: 1}
	err = cmp.Or(
		top.only("name", "target", "players", "final-round", "dice", "faces", "weights"),
		top.name(&f.Name),
		top.number("target", &f.Target, limits.MinTarget, limits.MaxTarget),
		top.number("players", &f.Players, limits.MinPlayers, limits.MaxPlayers),
		top.flag("final-round", &f.FinalRound),
		top.number("dice", &f.Dice, 1, maxDice))
	if err == nil {
		err = f.readDie(top)
	}
	for i := 0; err == nil && i < len(rolls); i++ {
		err = f.readRoll(rolls[i])
	}
	for i := 0; err == nil && i < len(holds); i++ {
		err = f.readHold(holds[i])
	}
	if err == nil {
		err = f.compileThrows(top)
	}
	if err != nil {
		return nil, err
	}
	return f, nil
}

func (f *File) readDie(top section) error {
	faces := []int{1, 2, 3, 4, 5, 6}
	err := top.numbers("faces", &faces, 0, maxPoints)
	weights := slices.Repeat([]int{1}, len(faces))
	if err := cmp.Or(err, top.numbers("weights", &weights, 1, maxWeight)); err != nil {
		return err
	}
	if len(weights) != len(faces) {
		return top.at("weights").fail("give one weight for each face",
			"there are %d weights for %d faces", len(weights), len(faces))
	}
	byFace, factor, sum, throws := map[int]int{}, 0, 0, 1
	for i, face := range faces {
		byFace[face] += weights[i]
	}
	for _, weight := range byFace {
		for weight != 0 {
			factor, weight = weight, factor%weight
		}
	}
	f.Faces = slices.Sorted(maps.Keys(byFace))
	for _, face := range f.Faces {
		f.Weights, sum = append(f.Weights, byFace[face]/factor), sum+byFace[face]/factor
	}
	for range f.Dice {
		throws *= len(f.Faces)
	}
	switch {
	case sum > maxWeight:
		return top.at("weights").fail("use smaller numbers",
			"the weights add up to %d, and the limit is %d", sum, maxWeight)
	case throws > maxThrows:
		return top.at("dice").fail("use fewer dice or fewer faces",
			"%d dice of %d faces can fall in %d ways, and the limit is %d", f.Dice, len(f.Faces), throws, maxThrows)
	}
	return nil
}

func readRule(s section, earlier int, names []string) (r rule, err error) {
	r.line = s.line
	if earlier == maxRules {
		return r, s.fail("join some with ||", "there are more than %d rules of this kind", maxRules)
	}
	r.when, err = s.formula("when", names, true)
	return r, cmp.Or(err, s.name(&r.name))
}

func (f *File) readRoll(s section) (err error) {
	if err := s.only("when", "then", "add", "name"); err != nil {
		return err
	}
	var r rollRule
	if r.rule, err = readRule(s, len(f.rolls), rollNames); err != nil {
		return err
	}
	if r.add, err = s.formula("add", rollNames, false); err != nil {
		return err
	}
	if err := s.choice("then", &r.then, PigOut, Wipe, RollAgain); err != nil {
		return err
	}
	switch {
	case r.then == "" && r.add == nil:
		return s.fail(`give it then = "pig-out", or add = "total"`, "this rule does not say what happens")
	case r.add != nil && r.then != "" && r.then != RollAgain:
		return r.add.fail("keep either add or then", "a roll that ends in %q adds no points", r.then)
	}
	f.rolls = append(f.rolls, r)
	return nil
}

func (f *File) readHold(s section) (err error) {
	if err := s.only("when", "score", "opponent", "name"); err != nil {
		return err
	}
	var r holdRule
	if r.rule, err = readRule(s, len(f.holds), holdNames); err != nil {
		return err
	}
	if r.score, err = s.formula("score", holdNames, false); err != nil {
		return err
	}
	if r.opponent, err = s.formula("opponent", holdNames, false); err != nil {
		return err
	}
	if r.score == nil && r.opponent == nil {
		return s.fail(`give it a new score or opponent, as in score = "score + 5"`,
			"this rule does not say what happens")
	}
	f.holds = append(f.holds, r)
	return nil
}
