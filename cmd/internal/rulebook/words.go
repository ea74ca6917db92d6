package rulebook

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/pigarena/pigarena/arena/pig"
)

// Sentences says what is particular to some house rules.
func Sentences(rules pig.Rules) []string {
	otherwise := "the total of the dice"
	if rules.Dice() == 1 {
		otherwise = "the number rolled"
	}
	sentences := append([]string{describeDice(rules)}, inOrder(rules.House.RollRules())...)
	if slices.ContainsFunc(rules.Throws(), func(t pig.Throw) bool { return t.Rule == 0 }) {
		sentences = append(sentences, "On any other roll, you add "+otherwise+".")
	}
	sentences = append(sentences, inOrder(rules.House.HoldRules())...)
	if len(rules.House.HoldRules()) > 0 {
		sentences = append(sentences, "Here your score includes the points just banked, and the opponent "+
			"is the one with the most. This stops once anybody reaches the target, and never takes a score below 0 "+
			"or up to the target.")
	}
	return sentences
}

// inOrder says that the first rule which applies decides.
func inOrder(rules []string) []string {
	for i := 1; i < len(rules); i++ {
		if rest, isPlain := strings.CutPrefix(rules[i], "If "); isPlain {
			rules[i] = "Otherwise, if " + rest
		} else if !strings.Contains(strings.ToLower(rules[i]), "on any other roll") {
			rules[i] = "Otherwise: " + rules[i]
		}
	}
	return rules
}

func describeDice(rules pig.Rules) string {
	faces, sides := rules.Faces(), rules.Sides()
	var names, loads []string
	for _, face := range faces {
		first, _ := slices.BinarySearch(sides, face)
		end, _ := slices.BinarySearch(sides, face+1)
		names, loads = append(names, strconv.Itoa(face)), append(loads, strconv.Itoa(end-first))
	}
	shown := english.WordSeries(names, "and")
	if last := faces[len(faces)-1]; len(faces) > 3 && last-faces[0] == len(faces)-1 {
		shown = fmt.Sprintf("%d to %d", faces[0], last)
	}
	text := fmt.Sprintf("Each roll is of %s with the faces %s.", english.Plural(rules.Dice(), "die", "dice"), shown)
	if len(sides) > len(faces) {
		text += fmt.Sprintf(" In that order, they come up %s times in %d.",
			english.WordSeries(loads, "and"), len(sides))
	}
	return text
}

func describeGoal(rules pig.Rules) []string {
	goal := fmt.Sprintf("%d players take turns, and the first to bank %d points wins.", rules.Players, rules.Target)
	if rules.FinalRound {
		goal = fmt.Sprintf("%d players take turns. Once one has banked %d points, every other gets one last turn, "+
			"and the highest score wins.", rules.Players, rules.Target)
	}
	return []string{goal, "In your turn you roll as often as you dare, and then hold to bank the points that you " +
		"have added. If you pig out, you lose them, and your turn is over."}
}

// HowToPlay explains any rules to somebody who has never played Pig.
func HowToPlay(rules pig.Rules) []string {
	sentences := describeGoal(rules)
	if rules.House != nil {
		sentences = append(sentences, Sentences(rules)...)
	} else {
		sentences = append(sentences, describeVariant(rules))
	}
	if rules.FinalRound {
		return append(sentences, "A turn's first roll is made for you. Of equal scores, the one banked first wins.")
	}
	return append(sentences, "A turn's first roll is made for you, and so is a hold that wins the game.")
}

func describeVariant(rules pig.Rules) string {
	const ones = " One 1 is a pig out, and two 1s also wipe out your whole score."
	switch {
	case rules.Dice() == 1:
		return "You roll one die, and add the number rolled. A 1 is a pig out."
	case rules.Variant == pig.TwoDice:
		return "You roll two dice, and add their total." + ones
	case rules.Variant == pig.BigPig:
		return "You roll two dice, and add their total, or twice that for a pair." + ones
	}
	return fmt.Sprintf("You roll %d dice, and add those that show more than 1. Only if all show 1 do you pig out.",
		rules.Dice())
}

func describeOutcome(t pig.Throw) string {
	switch {
	case t.Points == pig.LoseTurn:
		return "pig out"
	case t.Points == pig.LoseScore:
		return "lose the whole score"
	case t.Again:
		return fmt.Sprintf("add %d, and roll again", t.Points)
	}
	return fmt.Sprint("add ", t.Points)
}

// idleRules names those that never apply, which is usually a slip.
func idleRules(rules pig.Rules) (idle []string) {
	rolls, holds := map[int]bool{}, map[int]bool{}
	for _, t := range rules.Throws() {
		rolls[t.Rule] = true
	}
	for n, table := 0, rules.Holds(); table != nil && n < rules.Target*rules.Target; n++ {
		_, _, rule := table.After(n/rules.Target, n%rules.Target)
		holds[rule] = true
	}
	note := func(sentences []string, applies map[int]bool) {
		for i, sentence := range sentences {
			if !applies[i+1] {
				idle = append(idle, sentence)
			}
		}
	}
	note(rules.House.RollRules(), rolls)
	note(rules.House.HoldRules(), holds)
	return idle
}
