// Package pig holds the rules of the dice game Pig. Chance is an input: the
// caller supplies every roll, so nothing here has a clock or a generator.
package pig

import (
	"errors"
	"fmt"
	"strings"
)

// The limits of the rules.
const (
	MinPlayers = 2
	MaxPlayers = 6
	MinTarget  = 2
	MaxTarget  = 10_000
	// MaxTurns is the length at which an unfinished game is void.
	MaxTurns = 10_000
)

// A Variant says how many dice are thrown and what they score.
type Variant uint8

// The variants.
const (
	Classic Variant = iota // one die; a 1 pigs out
	TwoDice                // any 1 pigs out; two 1s also wipe the score
	BigPig                 // as TwoDice, and doubles count twice
	Hog                    // a die per opponent; pigs out only when all show 1
	House                  // as Rules.House says
)

var variantNames = [...]string{"classic", "two-dice", "big-pig", "hog", "house"}

func (v Variant) String() string {
	if int(v) >= len(variantNames) {
		return fmt.Sprintf("variant(%d)", uint8(v))
	}
	return variantNames[v]
}

// MarshalText returns the variant's name.
func (v Variant) MarshalText() ([]byte, error) { return []byte(v.String()), nil }

// UnmarshalText reads a variant's name, in any letter case.
func (v *Variant) UnmarshalText(text []byte) error {
	for i, name := range variantNames {
		if strings.EqualFold(name, string(text)) {
			*v = Variant(i)
			return nil
		}
	}
	return fmt.Errorf("unknown variant %q: use classic, two-dice, big-pig or hog", text)
}

// Rules are everything that players agree on before a game.
type Rules struct {
	Variant Variant `json:"variant"`
	Target  int     `json:"target"`
	Players int     `json:"players"`
	// FinalRound gives every other player one more turn once the target is banked.
	FinalRound bool `json:"final_round"`
	// House is set by ParseRules, and is nil for any other Variant than House.
	House *HouseRules `json:"house,omitempty"`
}

// Standard returns the usual game: classic, two players, first to 100.
func Standard() Rules { return Rules{Variant: Classic, Target: 100, Players: 2} }

// Validate names the first rule that is out of range.
func (r Rules) Validate() error {
	switch {
	case int(r.Variant) >= len(variantNames):
		return fmt.Errorf("unknown %v", r.Variant)
	case r.Target < MinTarget || r.Target > MaxTarget:
		return fmt.Errorf("target %d is out of range: use %d to %d", r.Target, MinTarget, MaxTarget)
	case r.Players < MinPlayers || r.Players > MaxPlayers:
		return fmt.Errorf("players %d is out of range: use %d to %d", r.Players, MinPlayers, MaxPlayers)
	case (r.Variant == House) != (r.House != nil) || (r.House != nil && r.House.file == nil):
		return errors.New("the variant house and a rules file go only together")
	case r.House != nil:
		_, err := r.House.compile(r.Target)
		return err
	}
	return nil
}

func (r Rules) String() string {
	name := strings.TrimSuffix(r.Variant.String(), "-pig") + " Pig"
	if r.House != nil {
		name = r.House.Name()
	}
	text := fmt.Sprintf("%s to %d, %d players", name, r.Target, r.Players)
	if r.FinalRound {
		text += ", with a final round"
	}
	return text
}
