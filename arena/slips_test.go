package arena_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

// reachesSeven reports whether a bot was asked at a turn total of 7 in a classic game. In a turn that it won, it was not.
func reachesSeven(game *arena.Replay, bot string, target int) bool {
	seat, score := slices.Index(game.Seats, bot), 0
	for _, turn := range game.Turns {
		for total, i := 0, 0; turn.Seat == seat && i < len(turn.Dice) && turn.Dice[i][0] != 1; i++ {
			if total += turn.Dice[i][0]; total == 7 && score+total < target {
				return true
			}
		}
		score = turn.Scores[seat]
	}
	return false
}

func TestAnErrorCostsItsGameAndNoOther(t *testing.T) {
	t.Parallel()
	for name, hold := range map[string]shouldHold{"pure": holdsAt(12), "random": holdsBetween(8, 16), "memory": holdsEvery(4)} {
		for _, c := range []struct {
			players int
			scoring results.Scoring
		}{{2, results.Wins}, {2, results.Adjusted}, {3, results.Wins}} {
			t.Run(fmt.Sprint(name, c), func(t *testing.T) {
				t.Parallel()
				field := append(houseEntrants([]string{"hold:10", "random"}[:c.players-1]...), function("errs", hold.erringIf(atSeven)))
				tournament := tournamentOf(quickRules(c.players), 300, field...)
				tournament.Settings.Scoring, tournament.Settings.Limits.MaxFaults = c.scoring, 1
				tournament.Settings.Batching = results.Batching{First: 150, Largest: 150, Window: 32}
				record := &archive{record: results.Record{Settings: tournament.Settings, Entries: entriesOf(t, tournament)}}
				launches := 0
				tapInto(&field[c.players-1]).onLaunch = func(protocol.Hello) error { launches++; return nil }
				tournament.Journal = record
				board := leaderboardOf(t, tournament)

				lost := int64(0)
				err := replayerOf(t, record).Games(t.Context(), board.Matches[0].Bots, func(game *arena.Replay) {
					if !reachesSeven(game, "errs", 30) {
						if len(game.Forfeits) > 0 {
							t.Errorf("game %d is forfeited without an error: %+v", game.Number, game.Forfeits)
						}
						return
					}
					lost++
					if f := game.Forfeits; len(f) != 1 || f[0].Bot != "errs" || f[0].Inherited || f[0].Fault.Kind != results.Raised ||
						game.Seats[game.Winner] == "errs" || (c.players == 3 && game.Scores[game.Winner] < 30) {
						t.Errorf("after an error the game is %+v", game)
					}
				})
				if faults := standingOf(board, "errs").Faults; err != nil || lost < 30 || faults != lost || launches != c.players {
					t.Errorf("%d games had an error, with %d faults and %d launches: %v", lost, faults, launches, err)
				}
				verified, err := arena.Verify(t.Context(), record, true, nil)
				if diff := cmp.Diff(board, verified); err != nil || diff != "" {
					t.Errorf("%v (-played +verified):\n%s", err, diff)
				}
			})
		}
	}
}

func TestErrorsAndACrashInOneWaveEachCostTheirOwnGame(t *testing.T) {
	t.Parallel()
	chargesWith := func(crashes bool) (kinds map[int]results.FaultKind) {
		tournament := tournamentOf(quickRules(2), 200, arena.InProcess("a", houseBot("hold:10")), function("errs", holdsAt(12).erringIf(atSeven)))
		tournament.Settings.Limits.MaxFaults = 2
		diary := admitFirst(t, &tournament)
		tapInto(&tournament.Entrants[1]).onDecide = func(requests []protocol.Request) error {
			if crashes && slices.ContainsFunc(requests, func(r protocol.Request) bool { return r.Game == 50 && r.Rolls == 2 }) {
				return faultOf(results.Crash)
			}
			return nil
		}
		leaderboardOf(t, tournament)
		kinds = map[int]results.FaultKind{}
		for _, charge := range diary.batches[0].Charges {
			kinds[charge.Deal] += charge.Kind
		}
		return kinds
	}
	want := chargesWith(false)
	want[49] = results.Crash
	if diff := cmp.Diff(want, chargesWith(true)); diff != "" || len(want) < 10 {
		t.Errorf("%d faults (-want +got):\n%s", len(want), diff)
	}
}

func TestABatchKeepsOnlyTheFirstTraces(t *testing.T) {
	t.Parallel()
	tournament := tournamentOf(pig.Standard(), 200, houseEntrants("hold:10", "rolls:3")...)
	diary := admitFirst(t, &tournament)
	tapInto(&tournament.Entrants[1]).onDecide = func(requests []protocol.Request) error {
		slips, fault := make(results.Slips, len(requests)), &results.Fault{Kind: results.Raised, Output: "a trace"}
		for i := range slips {
			slips[i] = results.Slip{Request: i, Fault: fault}
		}
		return slips
	}
	leaderboardOf(t, tournament)
	for _, batch := range diary.batches {
		quoted := slices.DeleteFunc(slices.Clone(batch.Charges), func(c results.Charge) bool { return c.Output == "" })
		if len(batch.Charges) != 100 || len(quoted) != 20 {
			t.Errorf("leg %d has %d faults, and %d traces", batch.Leg, len(batch.Charges), len(quoted))
		}
	}
}
