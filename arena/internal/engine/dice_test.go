package engine

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/pigarena/pigarena/arena/pig"
)

// These vectors come from a separate program, written from docs/dice.md: if one fails, mend the code, not the page.
func TestVectorsOfDice(t *testing.T) {
	t.Parallel()
	page, err := os.ReadFile("../../../docs/dice.md")
	_, table, _ := strings.Cut(strings.ReplaceAll(string(page), "`", ""), "| Deal | Seat | Turn")
	table, _, _ = strings.Cut(table, "\n\n")
	rows := regexp.MustCompile(`(?m)^\| \d.*`).FindAllString(table, -1)
	if len(rows) == 0 || len(rows) != strings.Count(table, "\n")-1 {
		t.Fatalf("cannot read the page's table of dice: %v", err)
	}
	// Every number of dice a roll must read the same stream.
	for players := pig.MinPlayers; players <= pig.MaxPlayers; players++ {
		c := newCup(pig.Rules{Variant: pig.Hog, Target: 100, Players: players}, KeyOf("42", []string{"ada", "grace"}))
		for _, row := range rows {
			var deal, seat, lap int
			if _, err := fmt.Sscanf(row, "| %d | %d | %d |", &deal, &seat, &lap); err != nil {
				t.Fatal(err)
			}
			const shown = 20
			var turn turnDice
			c.startTurn(&turn, deal, seat, lap)
			block, faces := turn.block, make([]int, c.dice)
			var dice []byte
			for len(dice) < shown {
				c.spell(c.throw(&turn), faces)
				for _, face := range faces {
					dice = append(dice, byte('0'+face))
				}
			}
			if got := fmt.Sprintf("| %d | %d | %d | %x | %s |", deal, seat, lap, block, dice[:shown]); got != row {
				t.Errorf("got %s, want %s", got, row)
			}
		}
	}
}

// These follow, by docs/dice.md, from the first block in its table.
func TestLoadedDiceFollowTheirDerivation(t *testing.T) {
	t.Parallel()
	for die, want := range map[string]string{
		"weights = [1, 1, 1, 1, 1, 3]": "15656125", "faces = [2, 1]\nweights = [1002, 998]": "22221112",
	} {
		rules, err := pig.ParseRules(die + "\nroll = [{when = 'ones > 0', then = 'wipe'}]")
		if err != nil {
			t.Fatal(err)
		}
		c, turn, face, got := newCup(rules, KeyOf("42", []string{"ada", "grace"})), new(turnDice), []int{0}, ""
		for c.startTurn(turn, 0, 0, 0); len(got) < len(want); got += fmt.Sprint(face[0]) {
			c.spell(c.throw(turn), face)
		}
		if got != want {
			t.Errorf("%s gives %s, want %s", die, got, want)
		}
	}
}
