package rulefile

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// An Outcome is one thing that a roll can do.
type Outcome struct {
	Then   string // empty if the player then chooses
	Add    int    // 0 if the turn is lost
	Rule   int    // the roll rule that decides it, from 1, or 0 for none
	Chance float64
}

// The least chances that keep turns and games finite in practice.
const leastToScore, leastToLose = 1e-3, 1e-5

func (f *File) compileThrows(top section) error {
	throws := 1
	for range f.Dice {
		throws *= len(f.Faces)
	}
	s, all := newScope(), 0.0
	s.Dice = make([]int, f.Dice)
	var ways []float64 // by outcome
	for throw := range throws {
		weight := 1.0
		s.Total, s.Ones = 0, 0
		for i, rest := f.Dice-1, throw; i >= 0; i, rest = i-1, rest/len(f.Faces) {
			s.Dice[i], weight = f.Faces[rest%len(f.Faces)], float64(weight*float64(f.Weights[rest%len(f.Faces)]))
			if s.Total += s.Dice[i]; s.Dice[i] == 1 {
				s.Ones++
			}
		}
		s.High, s.Low = slices.Max(s.Dice), slices.Min(s.Dice)
		s.Same = s.High == s.Low
		outcome, err := f.judge(s, top.at("faces", "dice"))
		if err != nil {
			return err
		}
		i := slices.Index(f.Outcomes, outcome)
		if i < 0 {
			i, f.Outcomes, ways = len(ways), append(f.Outcomes, outcome), append(ways, 0)
		}
		if i == maxOutcomes {
			return top.at("faces", "dice").fail("use fewer faces, or give more throws the same points",
				"a roll has more than %d different outcomes", maxOutcomes)
		}
		f.Throws, ways[i], all = append(f.Throws, uint8(i)), ways[i]+weight, all+weight
	}
	for i := range ways {
		f.Outcomes[i].Chance = ways[i] / all
	}
	return f.checkOutcomes(top.at("faces", "dice", "name"))
}

// judge blames the die's line if no rule applies.
func (f *File) judge(s *scope, die line) (o Outcome, err error) {
	where := func() string {
		return "for a roll of " + strings.ReplaceAll(strings.Trim(fmt.Sprint(s.Dice), "[]"), " ", " and ")
	}
	decides := rollRule{rule: rule{line: die}}
	for i, r := range f.rolls {
		if applies, err := evaluate(r.when, s, true, where); err != nil {
			return o, err
		} else if applies {
			decides, o.Rule = r, i+1
			break
		}
	}
	if o.Then = decides.then; o.Then == PigOut || o.Then == Wipe {
		return o, nil
	}
	if o.Add, err = evaluate(decides.add, s, s.Total, where); err != nil || (o.Add >= 1 && o.Add <= maxPoints) {
		return o, err
	}
	if decides.add != nil {
		decides.line = decides.add.line
	}
	fix := fmt.Sprintf(`a roll adds 1 to %d points, or else has a rule with then = "pig-out"`, maxPoints)
	return o, decides.fail(fix, "the points are %d %s", o.Add, where())
}

func (f *File) checkOutcomes(at line) error {
	var scores, loses, again float64
	byRule := make([]float64, len(f.rolls)+1)
	for _, o := range f.Outcomes {
		switch byRule[o.Rule] += o.Chance; o.Then {
		case "":
			scores += o.Chance
		case RollAgain:
			again += o.Chance
		default:
			loses += o.Chance
		}
	}
	if len(f.rolls) > 0 {
		r := f.rolls[slices.Index(byRule[1:], slices.Max(byRule[1:]))] // the widest
		if at = r.line; r.when != nil {
			at = r.when.line
		}
	}
	const narrow = "narrow this rule, so that some rolls just add points"
	const addLoss = `write a [[roll]] rule that applies, such as when = "ones > 0" with then = "pig-out"`
	switch {
	case scores+loses == 0:
		return at.fail(narrow, "there is no way to end a turn, as every roll must be rolled again")
	case scores == 0 && again > 0:
		return at.fail(narrow, "there is no way to score, as no roll may be held")
	case scores == 0:
		return at.fail(narrow, "there is no way to score, as every roll loses the turn")
	case scores < leastToScore:
		return at.fail(narrow, "there is hardly a way to score, as under 1 roll in %.0f may be held", 1/leastToScore)
	case loses == 0:
		return at.fail(addLoss, "there is no way to end a turn by the dice, as no roll pigs out")
	case loses < leastToLose:
		return at.fail(addLoss, "there is hardly a way to end a turn, as under 1 roll in %.0f pigs out", 1/leastToLose)
	}
	return nil
}

// A Change is the scores after a hold, and the hold rule that applied, from 1, or 0 for none.
type Change struct {
	Score, Opponent uint16
	Rule            uint8
}

// Changes returns what follows each hold below the target, by the new score times the target plus the
// opponent's. It is nil if there are no hold rules. An error is an *Error.
func (f *File) Changes(target int) ([]Change, error) {
	switch {
	case len(f.holds) == 0:
		return nil, nil
	case target > maxHoldTarget:
		return nil, f.holds[0].fail("lower the target",
			"hold rules work up to a target of %d, not %d", maxHoldTarget, target)
	}
	s, changes := newScope(), make([]Change, target*target)
	s.Target = target
	where := func() string { return fmt.Sprintf("when score is %d and opponent is %d", s.Score, s.Opponent) }
	for i := range changes {
		s.Score, s.Opponent = i/target, i%target
		changes[i] = Change{Score: uint16(s.Score), Opponent: uint16(s.Opponent)}
		for n := 0; s.Score > 0 && n < len(f.holds) && changes[i].Rule == 0; n++ { // a hold banks at least 1
			r := f.holds[n]
			applies, err := evaluate(r.when, s, true, where)
			if err != nil {
				return nil, err
			} else if !applies {
				continue
			}
			score, err := evaluate(r.score, s, s.Score, where)
			opponent, otherErr := evaluate(r.opponent, s, s.Opponent, where)
			if err := cmp.Or(err, otherErr); err != nil {
				return nil, err
			}
			within := func(score int) uint16 { return uint16(min(max(score, 0), target-1)) }
			changes[i] = Change{within(score), within(opponent), uint8(n + 1)}
		}
	}
	return changes, nil
}
