package arena_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

func eloBounds(low, high float64) arena.Hypotheses {
	return arena.Hypotheses{Elo0: low, Elo1: high, Alpha: 0.05, Beta: 0.05}
}

func eloGap(share float64) float64 { return 400 * math.Log10(share/(1-share)) }

// duelOf also checks that every figure is finite, as JSON has no others.
func duelOf(t *testing.T, tournament arena.Tournament, hypotheses arena.Hypotheses) *arena.DuelResult {
	t.Helper()
	result, err := tournament.Duel(t.Context(), hypotheses)
	if err == nil {
		_, err = json.Marshal(result)
	}
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestADuelOfPureBotsIsExact(t *testing.T) {
	for _, c := range []struct {
		challenger, holder string
		first, second      float64
		want               arena.Verdict
	}{
		{"hold:25", "hold:20", 0.543482422, 0.479966084, arena.Stronger},
		{"hold:20", "hold:25", 1 - 0.479966084, 1 - 0.543482422, arena.NotStronger},
		{"medium", "hold:20", 0.534698326, 0.465301674, arena.NotStronger},
	} {
		got := duelOf(t, tournamentOf(pig.Standard(), 1000, houseEntrants(c.challenger, c.holder)...), eloBounds(0, 5))
		if got.Verdict != c.want || !got.Exact || got.Games != 0 || got.EloLow != got.EloHigh || got.New != c.challenger {
			t.Errorf("%v: got %+v", c, got)
		}
		checkNear(t, "the chance moving first", got.First, c.first, 1e-6)
		checkNear(t, "the chance moving second", got.Second, c.second, 1e-6)
		checkNear(t, "the gap", got.Elo, eloGap((c.first+c.second)/2), 1e-3)
	}
}

func TestAPlayedDuelStopsEarlyWhateverTheWorkers(t *testing.T) {
	tournament := tournamentOf(pig.Standard(), 1_000_000, inMode("hold:25", protocol.Interleaved), inMode("hold:20", protocol.Pure))
	tournament.Workers = 1
	got := duelOf(t, tournament, eloBounds(0, 1))
	if got.Verdict != arena.Stronger || got.Scoring != results.Adjusted || got.Games < 1000 || got.Games > 10_000 || got.Games%250 != 0 {
		t.Errorf("got %+v", got)
	}
	checkNear(t, "the score", got.Score, (0.543482422+0.479966084)/2, 1.5*got.Error)
	checkNear(t, "the score moving first", got.First, 0.543482422, 3*got.Error)
	checkNear(t, "the score moving second", got.Second, 0.479966084, 3*got.Error)
	checkNear(t, "the interval's top", got.EloHigh, eloGap(got.Score+got.Error), 1e-9)
	tournament.Workers = 8
	if diff := cmp.Diff(got, duelOf(t, tournament, eloBounds(0, 1))); diff != "" {
		t.Error(diff)
	}
}

// A wrong verdict is likeliest when the true gap lies on a bound.
func TestADuelKeepsItsErrorRates(t *testing.T) {
	if testing.Short() {
		t.Skip("needs many seeds")
	}
	const seeds, alpha, beta = 400, 0.05, 0.1
	type duel struct {
		rules pig.Rules
		width float64
	}
	for _, c := range firstOrAll(duel{quickRules(2), 12}, duel{pig.Rules{Target: 30, Players: 2, FinalRound: true}, 25}) {
		reference := tournamentOf(c.rules, 300_000, houseEntrants("hold:16", "hold:10")...)
		if !c.rules.FinalRound {
			reference.Settings.Scoring = results.Exact
		}
		share, _ := shareOf(leaderboardOf(t, reference), "hold:16")
		gap := eloGap(share)
		tournament := tournamentOf(c.rules, 1_000_000, inMode("hold:16", protocol.Interleaved), inMode("hold:10", protocol.Interleaved))
		tournament.Workers = 1
		for right, low := range map[arena.Verdict]float64{arena.NotStronger: gap, arena.Stronger: gap - c.width} {
			wrong, games := 0.0, 0
			for seed := range seeds {
				tournament.Settings.Seed = fmt.Sprint(right, seed)
				got := duelOf(t, tournament, arena.Hypotheses{Elo0: low, Elo1: low + c.width, Alpha: alpha, Beta: beta})
				if games += got.Games; got.Verdict != right {
					wrong++
				}
			}
			allowed := map[arena.Verdict]float64{arena.NotStronger: alpha, arena.Stronger: beta}[right]
			t.Logf("%v, truly %s: %.3f wrong, after %d games on average", c.rules, right, wrong/seeds, games/seeds)
			if wrong/seeds > allowed {
				t.Errorf("%v, truly %s: more than %v of the verdicts are wrong", c.rules, right, allowed)
			}
		}
	}
}

func TestDegenerateDuelsEndWithFiniteFigures(t *testing.T) {
	live := func(spec string) arena.Entrant { return inMode(spec, protocol.Interleaved) }
	long := pig.Rules{Target: 300, Players: 2}
	for _, c := range []struct {
		name       string
		tournament arena.Tournament
		hypotheses arena.Hypotheses
		want       arena.Verdict
		games      int
	}{
		{"every game won", tournamentOf(long, 9000, live("hold:20"), live("hold:300")), eloBounds(0, 5), arena.Stronger, 250},
		{"every game lost", tournamentOf(long, 9000, live("hold:300"), live("hold:20")), eloBounds(0, 5), arena.NotStronger, 250},
		{"twins", tournamentOf(long, 9000, live("medium"), live("hold:20")), eloBounds(0, 10), arena.NotStronger, 250},
		{"twins, adjusted", tournamentOf(quickRules(2), 9000, live("optimal"), live("hard")), eloBounds(0, 10), arena.NotStronger, 250},
		{"twins between the bounds", tournamentOf(quickRules(2), 1001, live("medium"), live("hold:20")), eloBounds(-5, 5), arena.Undecided, 1002},
		{"one deal", tournamentOf(quickRules(2), 1, live("random"), live("hold:20")), eloBounds(0, 5), arena.Undecided, 2},
		{"every game void", tournamentOf(pig.Rules{Target: 250, Players: 2}, 2, houseEntrants("hold:250", "hold:251")...), eloBounds(0, 5), arena.Undecided, 2},
	} {
		got := duelOf(t, c.tournament, c.hypotheses)
		if got.Verdict != c.want || got.Games != c.games || got.EloLow >= got.Elo || got.EloHigh <= got.Elo {
			t.Errorf("%s: got %+v", c.name, got)
		}
	}
}

func TestABadDuelIsRefused(t *testing.T) {
	tournament := tournamentOf(quickRules(2), 100, houseEntrants("easy", "medium")...)
	for want, hypotheses := range map[string]arena.Hypotheses{
		"elo0 5":    eloBounds(5, 5),
		"elo1 NaN":  eloBounds(0, math.NaN()),
		"elo1 +Inf": eloBounds(0, math.Inf(1)),
		"alpha 0 ":  {Elo1: 5, Beta: 0.05},
		"beta 0.5":  {Elo1: 5, Alpha: 0.05, Beta: 0.5},
	} {
		if _, err := tournament.Duel(t.Context(), hypotheses); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want a mention of %q", err, want)
		}
	}
	tapInto(&tournament.Entrants[0]).onLaunch = func(protocol.Hello) error { return faultOf(results.Crash) }
	if _, err := tournament.Duel(t.Context(), eloBounds(0, 5)); !errors.Is(err, arena.ErrTooFewBots) {
		t.Errorf("a bot that cannot start gives %v", err)
	}
}
