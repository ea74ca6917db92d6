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

// erratic depends on all that the arena must keep reproducible: its seed, the
// order of its requests and its restarts.
func erratic(mode protocol.Mode) arena.Entrant {
	return funcEntrant("erratic "+string(mode), mode, func(hello protocol.Hello) protocol.StrategyFunc {
		state := uint32(hello.Seed)
		return func(r protocol.Request) pig.Action {
			if state = state*1664525 + 1013904223 + uint32(r.Game); state>>23 == 0 {
				panic("now and then")
			}
			return pig.HoldIf(state>>30 == 0)
		}
	})
}

// mixedTournament has several ranges of deals, more than a window each.
func mixedTournament(rules pig.Rules, scoring results.Scoring) arena.Tournament {
	entrants := append(houseEntrants("hold:12", "keep-pace", "random"), erratic(protocol.Interleaved), erratic(protocol.Sequential))
	tournament := tournamentOf(rules, 300, entrants...)
	tournament.Settings.Scoring, tournament.Settings.Batching = scoring, results.Batching{First: 20, Largest: 40, Window: 16}
	return tournament
}

func sampled(tournament arena.Tournament, tables int) arena.Tournament {
	tournament.Settings.Tables = tables
	return tournament
}

// Published digests must stay reproducible: a change here breaks every record.
var pinnedTournaments = map[string]struct {
	arena.Tournament
	digest string
}{
	"defaults": {tournamentOf(pig.Standard(), 2000, houseEntrants("hold:20", "keep-pace", "rolls:4")...), "c492bb6a9e4141ca07bb5da598c7a52ddab8298dc142d1794154a82625e2b3ba"},
	"adjusted": {mixedTournament(pig.Rules{Variant: pig.TwoDice, Target: 40, Players: 2}, results.Adjusted), "dc99c4fb5b22641a390b017614a4c43e0ef0f73aaf00777c6b3ad1a0044f7f71"},
	"exact":    {mixedTournament(pig.Rules{Variant: pig.BigPig, Target: 40, Players: 2}, results.Exact), "df36a8c263e9e261aeff48b130316289ec10aeeb0f44a7149894f1b73c42741d"},
	"hog":      {mixedTournament(pig.Rules{Variant: pig.Hog, Target: 60, Players: 4, FinalRound: true}, results.Wins), "4c6df42c9fc0d6b82179a85479e61087de1b2b1078a65cfbd2e1659e6ba285c4"},
	"sampled":  {sampled(mixedTournament(quickRules(3), results.Wins), 6), "95d380af4e25907a80b361131a7e3517400f4836129e6b0fdf3b16604c53930c"},
}

func TestDigestsArePinned(t *testing.T) {
	for name, c := range pinnedTournaments {
		if got := leaderboardOf(t, c.Tournament).Digest; got != c.digest {
			t.Errorf("the digest of %s is %s", name, got)
		}
	}
}

func TestWorkersAndOrderChangeNothing(t *testing.T) {
	for name, c := range pinnedTournaments {
		c.Workers = 1
		want := leaderboardOf(t, c.Tournament)
		c.Workers, c.Entrants = 8, slices.Clone(c.Entrants)
		slices.Reverse(c.Entrants)
		if diff := cmp.Diff(want, leaderboardOf(t, c.Tournament)); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestAllModesOfOneStrategyPlayTheSameGames(t *testing.T) {
	for _, rules := range []pig.Rules{
		pig.Standard(),
		{Variant: pig.TwoDice, Target: 50, Players: 2},
		{Variant: pig.BigPig, Target: 50, Players: 2, FinalRound: true},
		{Variant: pig.Hog, Target: 50, Players: 3},
	} {
		digests := map[string][]protocol.Mode{}
		for _, mode := range everyMode {
			field := append(houseEntrants("hold:15", "random"), inMode("keep-pace", mode))
			board := leaderboardOf(t, tournamentOf(rules, 1200, field...))
			digests[board.Digest] = append(digests[board.Digest], standingOf(board, "keep-pace").Mode)
		}
		for _, modes := range digests {
			if !slices.Equal(modes, everyMode) {
				t.Errorf("%v: got %v", rules, digests)
			}
		}
	}
}

func TestALateEntryChangesNoOtherMatch(t *testing.T) {
	for players := 2; players <= 3; players++ {
		tournament := mixedTournament(quickRules(players), results.Wins)
		before := admitFirst(t, &tournament)
		leaderboardOf(t, tournament)

		tournament.Entrants = append(tournament.Entrants, arena.InProcess("a latecomer", houseBot("random")))
		after := admitFirst(t, &tournament)
		leaderboardOf(t, tournament)
		others := slices.DeleteFunc(after.batches, func(b results.Batch) bool { return b.Table[0] == "a latecomer" })
		if diff := cmp.Diff(before.batches, others); diff != "" || len(others) == 0 {
			t.Errorf("%d players, %d batches: %s", players, len(others), diff)
		}
	}
}

func TestNoTwoBatchesShareGamesOrBotSeeds(t *testing.T) {
	hashes, seeds := map[results.Hash]bool{}, map[int]bool{}
	for _, seed := range []string{"1", "01"} {
		tournament := tournamentOf(quickRules(2), 200)
		tournament.Settings.Seed, tournament.Settings.Batching.First = seed, 20
		for i := range 3 {
			tournament.Entrants = append(tournament.Entrants, inMode("hold:10", protocol.Interleaved))
			tournament.Entrants[i].Name = fmt.Sprint("twin ", i)
		}
		diary := admitFirst(t, &tournament)
		tapInto(&tournament.Entrants[0]).onLaunch = func(hello protocol.Hello) error {
			if seeds[hello.Seed] || hello.Seed < 0 || hello.Seed>>31 != 0 {
				t.Errorf("the seed %d is used or out of range", hello.Seed)
			}
			seeds[hello.Seed] = true
			return nil
		}
		leaderboardOf(t, tournament)
		// Between twins, the second leg of a range repeats the first's games.
		for _, batch := range diary.batches {
			if hashes[batch.Hash] != (batch.Leg == 1) {
				t.Errorf("%v, deal %d, leg %d: games seen before: %t", batch.Table, batch.FirstDeal, batch.Leg, hashes[batch.Hash])
			}
			hashes[batch.Hash] = true
		}
	}
	// Two tournaments, two tables of the first bot, four ranges and two legs: a fresh player for each.
	if len(seeds) != 32 {
		t.Errorf("got %d launches, want 32", len(seeds))
	}
}
