package pig

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"errors"
	"slices"
	"sync/atomic"

	"github.com/pigarena/pigarena/arena/pig/internal/rulefile"
)

// MaxRulesText is the size of the longest rules file, in bytes.
const MaxRulesText = rulefile.MaxText

// A RulesError is a mistake in a rules file, with its line, its cause and a fix.
type RulesError = rulefile.Error

// HouseRules are a rules file, compiled. They are safe for concurrent use.
type HouseRules struct {
	file   *rulefile.File
	text   string
	throws []Throw
	sides  []int
	// latest is for the last target that was asked for, which is nearly always the only one.
	latest atomic.Pointer[compiled]
}

// compiled is what depends on the target.
type compiled struct {
	target  int
	holds   *HoldTable
	meaning string
}

// ParseRules reads a rules file, whose format docs/house-rules.md gives. The target, the players and the final round
// may then be changed. Validate finds what is wrong with the hold rules, as they depend on the target.
func ParseRules(text string) (Rules, error) {
	file, err := rulefile.Parse(text, rulefile.Limits{
		MinTarget: MinTarget, MaxTarget: MaxTarget, MinPlayers: MinPlayers, MaxPlayers: MaxPlayers,
	})
	if err != nil {
		return Rules{}, err
	}
	h := &HouseRules{file: file, text: text}
	for _, i := range file.Throws {
		h.throws = append(h.throws, throwOf(file.Outcomes[i]))
	}
	for i, weight := range file.Weights {
		h.sides = append(h.sides, slices.Repeat(file.Faces[i:i+1], weight)...)
	}
	return Rules{Variant: House, Target: file.Target, Players: file.Players, FinalRound: file.FinalRound, House: h}, nil
}

func throwOf(o rulefile.Outcome) Throw {
	if o.Then == rulefile.Wipe {
		return Throw{Points: LoseScore, Rule: o.Rule}
	}
	return Throw{Points: Points(o.Add), Again: o.Then == rulefile.RollAgain, Rule: o.Rule}
}

// Name returns what the file calls its rules.
func (h *HouseRules) Name() string { return h.file.Name }

// Text returns the file.
func (h *HouseRules) Text() string { return h.text }

// RollRules puts each roll rule in a plain sentence.
func (h *HouseRules) RollRules() []string { return h.file.RollRules() }

// HoldRules puts each hold rule in a plain sentence.
func (h *HouseRules) HoldRules() []string { return h.file.HoldRules() }

func (h *HouseRules) compile(target int) (*compiled, error) {
	if c := h.latest.Load(); c != nil && c.target == target {
		return c, nil
	}
	changes, err := h.file.Changes(target)
	if err != nil {
		return nil, err
	}
	c := &compiled{target: target, meaning: h.meaning(target, changes)}
	if changes != nil {
		c.holds = &HoldTable{target, changes}
	}
	h.latest.Store(c)
	return c, nil
}

// meaning hashes the tables, and nothing of how they were spelt. docs/dice.md gives the layout.
func (h *HouseRules) meaning(target int, changes []rulefile.Change) string {
	var encoded []byte
	write := func(numbers ...int) {
		for _, n := range numbers {
			encoded = binary.BigEndian.AppendUint16(encoded, uint16(n))
		}
	}
	write(h.file.Dice, len(h.file.Faces))
	write(h.file.Faces...)
	write(h.file.Weights...)
	for _, t := range h.throws {
		write(int(t.Points), map[bool]int{true: 1}[t.Again])
	}
	for i, c := range changes {
		if int(c.Score) != i/target || int(c.Opponent) != i%target {
			write(i/target, i%target, int(c.Score), int(c.Opponent))
		}
	}
	sum := sha256.Sum256(encoded)
	return hex.EncodeToString(sum[:])
}

// A HoldTable has what the hold rules make of each pair of scores.
type HoldTable struct {
	target  int
	changes []rulefile.Change
}

// After returns the scores that follow a hold, and the hold rule that applied, from 1, or 0 for none.
// score has the turn banked. No rule applies once either score has reached the target, or if t is nil.
func (t *HoldTable) After(score, opponent int) (newScore, newOpponent, rule int) {
	if t == nil || max(score, opponent) >= t.target {
		return score, opponent, 0
	}
	c := t.changes[score*t.target+opponent]
	return int(c.Score), int(c.Opponent), int(c.Rule)
}

// Holds returns nil if there are no hold rules, or if the rules do not pass Validate.
func (r Rules) Holds() *HoldTable { return r.compiled().holds }

// Meaning is the same for all house rules that play alike at this target, and is empty for a built-in variant.
func (r Rules) Meaning() string { return r.compiled().meaning }

func (r Rules) compiled() compiled {
	if r.House != nil {
		if c, err := r.House.compile(r.Target); err == nil {
			return *c
		}
	}
	return compiled{}
}

// Equal reports whether the rules play alike. Unlike ==, it sees through two readings of a file, and two spellings.
func (r Rules) Equal(other Rules) bool {
	a, b := r, other
	a.House, b.House = nil, nil
	return a == b && r.Meaning() == other.Meaning()
}

type houseJSON struct {
	Name     string        `json:"name"`
	Text     string        `json:"text"`
	Outcomes []outcomeJSON `json:"outcomes"`
}

type outcomeJSON struct {
	Add    int     `json:"add"`
	Then   string  `json:"then"`
	Chance float64 `json:"chance"`
}

// MarshalJSON gives the name, the text and each distinct outcome of a roll.
func (h *HouseRules) MarshalJSON() ([]byte, error) {
	j := houseJSON{Name: h.Name(), Text: h.text}
	for _, o := range (Rules{Variant: House, House: h}).Odds() {
		then := "choose"
		switch {
		case o.Again:
			then = rulefile.RollAgain
		case o.Points == LoseTurn:
			then = rulefile.PigOut
		case o.Points == LoseScore:
			then = rulefile.Wipe
		}
		j.Outcomes = append(j.Outcomes, outcomeJSON{max(0, int(o.Points)), then, o.Chance})
	}
	return json.Marshal(j)
}

// UnmarshalJSON trusts nothing but the text, and compiles that.
func (h *HouseRules) UnmarshalJSON(encoded []byte) error {
	var j houseJSON
	if err := json.Unmarshal(encoded, &j); err != nil {
		return err
	}
	if h.file != nil {
		return errors.New("house rules cannot be changed once they are read")
	}
	rules, err := ParseRules(j.Text)
	if err == nil {
		h.file, h.text, h.throws, h.sides = rules.House.file, j.Text, rules.House.throws, rules.House.sides
	}
	return err
}
