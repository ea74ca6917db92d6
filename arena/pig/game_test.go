package pig_test

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/pigarena/pigarena/arena/pig"
)

// play follows a script of words: a number is a roll of that many points, and
// the others are hold, pig, wipe and dropSEAT. It returns the last roll's outcome.
func play(t *testing.T, rules pig.Rules, script string) (g pig.Game, last pig.Outcome) {
	t.Helper()
	g = pig.NewGame(rules)
	for word := range strings.FieldsSeq(script) {
		if g.Over() {
			t.Fatalf("the game is over before %q", word)
		}
		number, err := strconv.Atoi(strings.TrimPrefix(word, "drop"))
		switch {
		case word == "hold":
			g.Hold()
		case word == "pig":
			last = g.Roll(pig.LoseTurn)
		case word == "wipe":
			last = g.Roll(pig.LoseScore)
		case err != nil:
			t.Fatal(err)
		case strings.HasPrefix(word, "drop"):
			g.DropOut(number)
		default:
			last = g.Roll(pig.Points(number))
		}
	}
	return g, last
}

func race(players int) pig.Rules { return pig.Rules{Target: 20, Players: players} }

func finalRound(players int) pig.Rules {
	return pig.Rules{Target: 20, Players: players, FinalRound: true}
}

func TestGamesInProgress(t *testing.T) {
	for _, c := range []struct {
		name   string
		rules  pig.Rules
		script string
		last   pig.Outcome
		seat   int
		want   pig.Position
	}{
		{"rolls add up", race(2), "4 6", pig.Asked, 0, pig.Position{Opponents: []int{0}, TurnTotal: 10, Rolls: 2}},
		{"holding banks", race(2), "4 6 hold 3", pig.Asked, 1, pig.Position{Opponents: []int{10}, TurnTotal: 3, Rolls: 1}},
		{"pigging out loses the turn total only", race(2), "5 hold pig 6 pig", pig.PiggedOut, 1, pig.Position{Opponents: []int{5}}},
		{"a wipe loses the score too", race(2), "5 hold 7 hold 6 wipe", pig.Wiped, 1, pig.Position{Score: 7, Opponents: []int{0}}},
		{"one short of the target is asked", race(2), "10 hold pig 9", pig.Asked, 0, pig.Position{Score: 10, Opponents: []int{0}, TurnTotal: 9, Rolls: 1}},
		{"the next player comes first", race(4), "2 hold 3 hold 4 hold 5 hold pig pig 6", pig.Asked, 2, pig.Position{Score: 4, Opponents: []int{5, 2, 3}, TurnTotal: 6, Rolls: 1}},
		{"the target is asked with a final round", finalRound(2), "25", pig.Asked, 0, pig.Position{Opponents: []int{0}, TurnTotal: 25, Rolls: 1}},
		{"the target must be banked", finalRound(2), "25 pig 2", pig.Asked, 1, pig.Position{Opponents: []int{0}, TurnTotal: 2, Rolls: 1}},
		{"a leader with players to come is asked", finalRound(3), "20 hold 30", pig.Asked, 1, pig.Position{Opponents: []int{0, 20}, TurnTotal: 30, Rolls: 1, InFinalRound: true, TurnsAfter: 1}},
		{"the last player is asked when level", finalRound(2), "22 hold 22", pig.Asked, 1, pig.Position{Opponents: []int{22}, TurnTotal: 22, Rolls: 1, InFinalRound: true}},
		{"the last player must pass everyone", finalRound(3), "20 hold 30 hold 25", pig.Asked, 2, pig.Position{Opponents: []int{20, 30}, TurnTotal: 25, Rolls: 1, InFinalRound: true}},
		{"the final round wraps around", finalRound(3), "pig 20 hold pig 2", pig.Asked, 0, pig.Position{Opponents: []int{20, 0}, TurnTotal: 2, Rolls: 1, InFinalRound: true}},
		{"a drop-out is skipped and shows 0", race(3), "2 hold 9 hold pig 3 drop1 hold 4", pig.Asked, 2, pig.Position{Opponents: []int{5, 0}, TurnTotal: 4, Rolls: 1}},
		{"dropping out ends the turn", race(3), "9 drop0", pig.Asked, 1, pig.Position{Opponents: []int{0, 0}}},
		{"dropping out twice counts once", race(3), "drop2 drop2 4", pig.Asked, 0, pig.Position{Opponents: []int{0, 0}, TurnTotal: 4, Rolls: 1}},
		{"a drop-out has no turn after", finalRound(4), "drop2 20 hold 2", pig.Asked, 1, pig.Position{Opponents: []int{0, 0, 20}, TurnTotal: 2, Rolls: 1, InFinalRound: true, TurnsAfter: 1}},
	} {
		t.Run(c.name, func(t *testing.T) {
			g, last := play(t, c.rules, c.script)
			if g.Over() || g.Winner() != pig.Nobody || last != c.last || g.Seat() != c.seat {
				t.Fatalf("over %t, winner %d, outcome %v, seat %d; want outcome %v and seat %d to move", g.Over(), g.Winner(), last, g.Seat(), c.last, c.seat)
			}
			if diff := cmp.Diff(c.want, g.Position()); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestFinishedGames(t *testing.T) {
	for _, c := range []struct {
		name   string
		rules  pig.Rules
		script string
		winner int
		scores []int
	}{
		{"a win is held for", race(2), "10 hold pig 10", 0, []int{20, 0}},
		{"the whole turn total is banked", race(3), "pig 19 6", 1, []int{0, 25, 0}},
		{"the lowest target", pig.Rules{Target: 2, Players: 2}, "2", 0, []int{2, 0}},
		{"everyone gets one more turn", finalRound(3), "20 hold 5 hold pig", 0, []int{20, 5, 0}},
		{"the highest score wins", finalRound(3), "20 hold 21 hold pig", 1, []int{20, 21, 0}},
		{"the last player is held for once ahead", finalRound(2), "22 hold 23", 1, []int{22, 23}},
		{"a tie goes to the closer", finalRound(2), "pig 22 hold 22 hold", 1, []int{22, 22}},
		{"a later tie goes to the first to bank", finalRound(3), "pig 20 hold 25 hold 25 hold", 2, []int{25, 20, 25}},
		{"a wipe in the final round", finalRound(2), "9 hold 20 hold wipe", 1, []int{0, 20}},
		{"the last player left wins", race(3), "9 hold 8 hold drop0 drop1", 2, []int{0, 0, 0}},
		{"a drop-out's lead is lost", finalRound(3), "20 hold 30 hold drop1 pig", 0, []int{20, 0, 0}},
		{"the last player's drop-out ends the round", finalRound(3), "20 hold 30 hold 4 drop2", 1, []int{20, 30, 0}},
		{"a drop-out makes a leader the last player", finalRound(3), "20 hold 30 drop2", 1, []int{20, 30, 0}},
	} {
		t.Run(c.name, func(t *testing.T) {
			g, _ := play(t, c.rules, c.script)
			if !g.Over() || g.Winner() != c.winner || !slices.Equal(g.Scores(), c.scores) {
				t.Errorf("over %t, winner %d, scores %v; want %d to win with %v", g.Over(), g.Winner(), g.Scores(), c.winner, c.scores)
			}
		})
	}
}

func TestTenThousandTurnsAreVoid(t *testing.T) {
	stall := "5 hold " + strings.Repeat("pig ", 9998)
	if g, _ := play(t, race(3), stall+"pig"); !g.Over() || g.Winner() != pig.Nobody {
		t.Errorf("over %t and winner %d, want a void game", g.Over(), g.Winner())
	}
	if g, _ := play(t, race(2), stall+"20"); g.Winner() != 1 {
		t.Errorf("the winner is %d, want the last turn to count", g.Winner())
	}
}

func TestACopyIsASnapshot(t *testing.T) {
	g, _ := play(t, race(2), "5")
	snapshot := g
	g.Hold()
	if snapshot.Scores()[0] != 0 || snapshot.TurnTotal() != 5 {
		t.Errorf("the copy changed to %+v", snapshot.Position())
	}
}
