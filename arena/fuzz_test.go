package arena_test

// What verify, replay and the leaderboard make of forged facts that are well formed, as the store lets through.

import (
	"errors"
	"io"
	"math"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

// A oneRound is the journal of a tournament with one table and one round.
type oneRound struct {
	record results.Record
	legs   []results.Batch
}

func (o *oneRound) Record() (*results.Record, error) { return new(o.record), nil }

func (o *oneRound) Batches([]string, int) ([]results.Batch, error) { return slices.Clone(o.legs), nil }

func (*oneRound) Sync() error                                 { return nil }
func (o *oneRound) SaveSolved([]string, results.Solved) error { return errors.ErrUnsupported }

func (o *oneRound) SaveEntry(e results.Entry) error {
	o.record.Entries = append(o.record.Entries, e)
	return nil
}

func (o *oneRound) SaveBatch(b *results.Batch, round *results.Round) error {
	o.legs = append(o.legs, *b)
	if round != nil {
		o.record.Matches = []results.Match{{Table: b.Table, Rounds: []results.Round{*round}}}
	}
	return nil
}

// playedRounds have tabulated, live and faulting bots, under rules that end a game in different ways.
func playedRounds(f *testing.F) (rounds []oneRound) {
	for _, rules := range []pig.Rules{{Target: 20, Players: 2}, {Variant: pig.TwoDice, Target: 20, Players: 3, FinalRound: true}, {Variant: pig.Hog, Target: 30, Players: 4}} {
		shaky := funcEntrant("shaky", protocol.Interleaved, func(protocol.Hello) protocol.StrategyFunc {
			return func(r protocol.Request) pig.Action {
				if r.TurnTotal == 9 {
					panic("nine")
				}
				return pig.HoldIf(r.TurnTotal > 12)
			}
		})
		var o oneRound
		tournament := tournamentOf(rules, 6*rules.Players, append(houseEntrants("hold:8", "random", "rolls:2")[:rules.Players-1], shaky)...)
		tournament.Journal, tournament.Workers, o.record.Settings = &o, 1, tournament.Settings
		if _, err := tournament.Run(f.Context()); err != nil {
			f.Fatal(err)
		}
		slices.SortFunc(o.record.Entries, func(a, b results.Entry) int { return slices.Compare([]byte(a.Name), []byte(b.Name)) })
		slices.SortFunc(o.legs, func(a, b results.Batch) int { return a.Leg - b.Leg })
		if !slices.ContainsFunc(o.legs, func(b results.Batch) bool { return len(b.Forfeits) > 0 }) {
			f.Fatalf("nobody forfeits under %+v", rules)
		}
		rounds = append(rounds, o)
	}
	return rounds
}

// Replay shows each game before the batch's hash is checked, so even forged games must keep the rules.
func FuzzForgedBatch(f *testing.F) {
	rounds := playedRounds(f)
	for i, o := range rounds {
		for _, b := range o.legs {
			var forfeits []byte
			for _, forfeit := range b.Forfeits {
				forfeits = append(forfeits, byte(forfeit.Deal), byte(forfeit.Seat), byte(forfeit.Rolls))
			}
			f.Add(uint8(i), uint8(b.Leg), uint8(0), b.Decisions, forfeits)
		}
	}
	f.Fuzz(func(t *testing.T, which, leg, swapped uint8, decisions, forfeits []byte) {
		honest := rounds[int(which)%len(rounds)]
		forged, players := oneRound{honest.record, slices.Clone(honest.legs)}, len(honest.legs)
		b := &forged.legs[int(leg)%players]
		b.Decisions, b.Forfeits, b.Seats = decisions, nil, slices.Clone(b.Seats)
		b.Seats[0], b.Seats[int(swapped)%players] = b.Seats[int(swapped)%players], b.Seats[0]
		for ; len(forfeits) >= 3; forfeits = forfeits[3:] {
			b.Forfeits = append(b.Forfeits, results.Forfeit{Deal: int(forfeits[0]) % b.Deals, Seat: int(forfeits[1]) % players, Rolls: int(forfeits[2])})
		}
		slices.SortStableFunc(b.Forfeits, func(a, b results.Forfeit) int { return a.Deal - b.Deal })

		replayer, err := arena.NewReplayer(&forged)
		if err != nil {
			t.Fatal(err)
		}
		replayErr := replayer.Games(t.Context(), b.Table, func(game *arena.Replay) { checkEnding(t, honest.record.Settings.Rules, game) })
		_, verifyErr := arena.Verify(t.Context(), &forged, true, nil)
		if _, err := replayer.Forfeits("shaky"); err != nil {
			t.Error(err)
		}
		untouched := cmp.Equal(honest.legs[b.Leg], *b, cmpopts.EquateEmpty())
		for _, err := range []error{replayErr, verifyErr} {
			if untouched && err != nil || !untouched && !errors.As(err, new(*arena.Discrepancy)) {
				t.Errorf("got %v for the batch %+v, which was %+v", err, *b, honest.legs[b.Leg])
			}
		}
	})
}

func checkEnding(t *testing.T, rules pig.Rules, game *arena.Replay) {
	t.Helper()
	if game.Winner == pig.Nobody {
		t.Fatalf("a short game is void: %+v", game)
	}
	droppedOut := slices.ContainsFunc(game.Forfeits, func(f arena.Forfeit) bool { return f.Bot == game.Seats[game.Winner] })
	lastLeft := len(game.Forfeits) == rules.Players-1
	// Whoever set off a final round cannot forfeit it away in play, but a forged record can say so.
	reached := game.Scores[game.Winner] >= rules.Target || (rules.FinalRound && len(game.Forfeits) > 0)
	if droppedOut || game.Scores[game.Winner] != slices.Max(game.Scores) || (!lastLeft && !reached) {
		t.Errorf("the wrong bot wins: %+v", game)
	}
}

// "pigarena show" rates a record that nobody has verified.
func FuzzLeaderboardOfForgedScores(f *testing.F) {
	rounds := playedRounds(f)
	for i := range rounds {
		f.Add(uint8(i), 0.5, 0.5, 1.0, -1.0, uint8(3))
		f.Add(uint8(i), 1e15, -1e15, -1e15, 1e15, uint8(0))
		f.Add(uint8(i), 0.0, 0.0, 0.0, 0.0, uint8(0))
	}
	f.Fuzz(func(t *testing.T, which uint8, mean, otherMean, variance, covariance float64, wins uint8) {
		for _, x := range []float64{mean, otherMean, variance, covariance} {
			if math.IsNaN(x) || math.Abs(x) > 1e15 {
				return // the store refuses it
			}
		}
		record := rounds[int(which)%len(rounds)].record
		match := record.Matches[0]
		round := match.Rounds[0]
		round.Wins, round.Scores.Mean, round.Scores.Scatter = slices.Clone(round.Wins), slices.Clone(round.Scores.Mean), slices.Clone(round.Scores.Scatter)
		round.Wins[0] = int(wins) % (round.Wins[0] + 1)
		round.Scores.Mean[0], round.Scores.Mean[1], round.Scores.Scatter[0], round.Scores.Scatter[1] = mean, otherMean, variance, covariance
		record.Matches = []results.Match{{Table: match.Table, Rounds: []results.Round{round}}}
		board, err := record.Leaderboard()
		if err != nil {
			return
		}
		// JSON has no way to write a number that is not finite.
		if err := board.Write(io.Discard, results.JSON); err != nil {
			t.Errorf("%v: %+v", err, board)
		}
		for _, s := range board.Standings {
			if s.EloLow > s.Elo || s.Elo > s.EloHigh || s.Rank < 1 || s.Rank > len(board.Standings) {
				t.Errorf("the standing is %+v", s)
			}
		}
	})
}
