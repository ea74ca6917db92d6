package pig_test

import (
	"flag"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/pigarena/pigarena/arena/pig"
)

// The same cases run every time, unless -rapid.seed asks for others.
func init() { _ = flag.Set("rapid.seed", "1") }

func drawRules(t *rapid.T) pig.Rules {
	return pig.Rules{
		Variant:    rapid.SampledFrom([]pig.Variant{pig.Classic, pig.TwoDice, pig.BigPig, pig.Hog}).Draw(t, "variant"),
		Target:     rapid.IntRange(2, 40).Draw(t, "target"),
		Players:    rapid.IntRange(2, 6).Draw(t, "players"),
		FinalRound: rapid.Bool().Draw(t, "final round"),
	}
}

func drawRoll(t *rapid.T, rules pig.Rules) pig.Points {
	return rules.Points(rapid.SliceOfN(rapid.IntRange(1, 6), rules.Dice(), rules.Dice()).Draw(t, "faces"))
}

// holdingWins asks a copy of the game, so it does not share the game's shortcut.
func holdingWins(g pig.Game) bool {
	seat := g.Seat()
	g.Hold()
	return g.Winner() == seat
}

func TestRandomGamesKeepTheRules(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rules := drawRules(t)
		g := pig.NewGame(rules)
		// owed counts the turns left in the final round, once it has begun.
		owed, bankedAt := -1, make([]int, rules.Players)
		for turn := 0; !g.Over(); turn++ {
			seat, want := g.Seat(), slices.Clone(g.Scores())
			if seat != turn%rules.Players || g.Lap() != turn/rules.Players || owed == 0 {
				t.Fatalf("turn %d goes to seat %d in lap %d, with %d turns owed", turn, seat, g.Lap(), owed)
			}
			for total, outcome := 0, pig.Asked; outcome == pig.Asked; {
				points := drawRoll(t, rules)
				total += int(points)
				if outcome = g.Roll(points); outcome == pig.Asked {
					p := g.Position()
					if p.TurnTotal != total || p.InFinalRound != (owed > 0) || p.TurnsAfter != max(owed-1, 0) || holdingWins(g) {
						t.Fatalf("asked in %+v, with a total of %d and %d turns owed", p, total, owed)
					}
					if rapid.Bool().Draw(t, "hold") {
						g.Hold()
						outcome = pig.Held
					}
				} else if outcome == pig.Held && g.Winner() != seat {
					t.Fatalf("seat %d was held for without winning", seat)
				}
				if outcome == pig.Held {
					want[seat], bankedAt[seat] = want[seat]+total, turn
				} else if points == pig.LoseScore {
					want[seat] = 0
				}
			}
			if !slices.Equal(g.Scores(), want) {
				t.Fatalf("the scores are %v, want %v", g.Scores(), want)
			}
			switch {
			case owed > 0:
				owed--
			case want[seat] >= rules.Target && rules.FinalRound:
				owed = rules.Players - 1
			case want[seat] >= rules.Target:
				owed = 0
			}
		}
		winner, scores := g.Winner(), g.Scores()
		if owed != 0 {
			t.Fatalf("the game ended at %v with %d turns owed", scores, owed)
		}
		for seat, score := range scores {
			if score > scores[winner] || score == scores[winner] && bankedAt[seat] < bankedAt[winner] {
				t.Fatalf("seat %d wins with %v, banked in turns %v", winner, scores, bankedAt)
			}
		}
	})
}

func TestDropOutsNeverMoveScoreOrWin(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rules := drawRules(t)
		g, out := pig.NewGame(rules), map[int]bool{}
		for !g.Over() {
			if out[g.Seat()] || len(out) == rules.Players-1 {
				t.Fatalf("seat %d is to move, though %v are out", g.Seat(), out)
			}
			switch move := rapid.IntRange(0, 9).Draw(t, "move"); {
			case move == 9:
				seat := rapid.IntRange(0, rules.Players-1).Draw(t, "seat")
				g.DropOut(seat)
				out[seat] = true
			case move > 4 && g.TurnTotal() > 0:
				g.Hold()
			default:
				g.Roll(drawRoll(t, rules))
			}
			for seat, score := range g.Scores() {
				if g.DroppedOut(seat) != out[seat] || out[seat] && score != 0 {
					t.Fatalf("seat %d has %d, and %v are out", seat, score, out)
				}
			}
		}
		if winner := g.Winner(); winner == pig.Nobody || out[winner] || g.Scores()[winner] != slices.Max(g.Scores()) {
			t.Fatalf("seat %d wins with %v, and %v are out", winner, g.Scores(), out)
		}
	})
}
