package rulebook

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"

	"github.com/pigarena/pigarena/arena/pig"
)

// What invented rules must have. For comparison, classic Pig has 52% and an edge of 3 points.
const (
	leastSkill            = 0.6
	mostEdge              = 0.025
	leastTurns, mostTurns = 12, 30
)

// Invent draws short rules under which skill shows, and returns their file. In one release, a seed repeats them.
func Invent(ctx context.Context, seed string) (string, error) {
	const mostDraws = 500
	d := drawer{rand.New(rand.NewChaCha8(sha256.Sum256([]byte("pigarena rules " + seed))))}
	for range mostDraws {
		text := d.rules()
		rules, err := pig.ParseRules(text)
		if err != nil {
			return "", err
		}
		if figures := judge(ctx, rules); ctx.Err() != nil {
			return "", context.Cause(ctx)
		} else if figures != nil {
			return text, nil
		}
	}
	return "", errors.New("no rules that were drawn were good enough: try another seed")
}

// judge returns nil for rules that will not do. The quick tests come first.
func judge(ctx context.Context, rules pig.Rules) *Figures {
	s, err := solve(ctx, rules)
	if err != nil || math.Abs(s.First-0.5) > mostEdge || s.Turns < leastTurns || s.Turns > mostTurns ||
		idleRules(rules) != nil ||
		min(s.against(rules.BreakEven()), s.against(rules.Target/2), s.against(rules.Target)) < leastSkill {
		return nil
	}
	if s.findBestHold(ctx) != nil || s.Skill < leastSkill {
		return nil
	}
	return &s.Figures
}

type drawer struct{ *rand.Rand }

func (d drawer) between(least, most int) int { return least + d.IntN(most-least+1) }

func (d drawer) pick(choices ...string) string { return choices[d.IntN(len(choices))] }

func (d drawer) rules() string {
	name := d.pick("Muddy", "Sly", "Wild", "Topsy", "Hungry", "Sleepy", "Crooked", "Nimble", "Greedy", "Spotted") +
		" " + d.pick("Boar", "Sow", "Hog", "Piglet", "Trotter", "Snout", "Truffle", "Trough")
	top := fmt.Sprintf("name = %q\ntarget = %d\n", name, 10*d.between(8, 12))
	return top + d.dice() + "\n[[hold]]\nwhen = \"" + d.trigger() + "\"\n" + d.effect() + "\n"
}

// dice returns the die and the roll rules.
func (d drawer) dice() string {
	const pigOut = "\n[[roll]]\nwhen = \"%s\"\nthen = \"pig-out\"\n"
	const bonus = "\n[[roll]]\nwhen = \"%s\"\n%s\n"
	switch d.IntN(4) {
	case 0:
		return fmt.Sprintf(pigOut, fmt.Sprint("total == ", d.between(1, 4)))
	case 1:
		return fmt.Sprintf(pigOut+bonus, "ones > 0", fmt.Sprint("total == ", d.between(2, 6)),
			d.pick(`then = "roll-again"`, fmt.Sprint("add = ", d.between(7, 10))))
	case 2:
		faces := strings.Join([]string{"1", "2", "3", "4", "5", "6", "7", "8"}[:d.between(5, 8)], ", ")
		return "faces = [" + faces + "]\n" + fmt.Sprintf(pigOut, "ones > 0")
	}
	return "dice = 2\n" + fmt.Sprintf(pigOut+bonus, d.pick("ones == 1", "total == 7", "ones > 0"), "same",
		d.pick(`then = "roll-again"`, `add = "2 * total"`, fmt.Sprint("add = ", d.between(10, 15))))
}

func (d drawer) trigger() string {
	return d.pick(
		fmt.Sprintf("score %% %d == 0", d.between(6, 13)),
		fmt.Sprintf("score %% 10 == %d", d.between(1, 9)),
		fmt.Sprintf("(score + opponent) %% %d == 0", d.between(6, 13)),
		fmt.Sprintf("abs(score - opponent) %% %d == 0", d.between(6, 13)),
		fmt.Sprintf("score %% 10 + opponent %% 10 == %d", d.between(7, 11)))
}

func (d drawer) effect() string {
	points := d.between(10, 25)
	return d.pick(
		"score = \"opponent\"\nopponent = \"score\"",
		fmt.Sprintf("score = \"score + %d\"", points),
		fmt.Sprintf("opponent = \"opponent - %d\"", points),
		fmt.Sprintf("score = \"score + %d\"\nopponent = \"opponent - %[1]d\"", points/2),
		fmt.Sprintf("score = \"max(score, opponent) + %d\"", points/4))
}
