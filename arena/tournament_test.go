package arena_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"go.uber.org/goleak"
	"pgregory.net/rapid"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

func TestABadTournamentIsRefusedBeforeAnyBotStarts(t *testing.T) {
	for want, spoil := range map[string]func(*arena.Tournament){
		"games 0":            func(t *arena.Tournament) { t.Settings.Games = 0 },
		"workers -1":         func(t *arena.Tournament) { t.Workers = -1 },
		"at least 2 bots":    func(t *arena.Tournament) { t.Entrants = t.Entrants[:1] },
		"two bots are named": func(t *arena.Tournament) { t.Entrants[1].Name = t.Entrants[0].Name },
		`name ""`:            func(t *arena.Tournament) { t.Entrants[1].Name = "" },
		`name "\xff"`:        func(t *arena.Tournament) { t.Entrants[1].Name = "\xff" },
		"255 characters":     func(t *arena.Tournament) { t.Entrants[1].Name = strings.Repeat("é", 256) },
		"no launcher":        func(t *arena.Tournament) { t.Entrants[1].Launcher = nil },
		"not 3: use adjusted": func(t *arena.Tournament) {
			t.Settings.Scoring, t.Settings.Rules.Players = results.Exact, 3
		},
		"divides by zero": func(t *arena.Tournament) {
			t.Settings.Rules = parsed(onesPigOut + "[[hold]]\nscore = 'score / opponent'")
		},
		"not 251: use adjusted": func(t *arena.Tournament) {
			t.Settings.Scoring, t.Settings.Rules.Target = results.Exact, 251
		},
	} {
		tournament := tournamentOf(pig.Standard(), 2, houseEntrants("easy", "medium", "hard")...)
		tapInto(&tournament.Entrants[0]).onLaunch = func(protocol.Hello) error {
			t.Errorf("%s: a bot was started", want)
			return nil
		}
		spoil(&tournament)
		if _, err := tournament.Run(t.Context()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want a mention of %q", err, want)
		}
	}
}

func TestARunReportsItsStagesAndLeavesNothingBehind(t *testing.T) {
	defer goleak.VerifyNone(t, goleak.IgnoreCurrent())
	tournament := mixedTournament(quickRules(2), results.Exact)
	var taps []*wiretap
	for i := range tournament.Entrants {
		taps = append(taps, tapInto(&tournament.Entrants[i]))
	}
	last := map[arena.Stage][2]int64{}
	tournament.Progress = func(p arena.Progress) { last[p.Stage] = [2]int64{p.Done, p.Total} }
	leaderboardOf(t, tournament)
	if diff := cmp.Diff(map[arena.Stage][2]int64{arena.Admitting: {5, 5}, arena.Solving: {1, 1}, arena.Playing: {2700, 2700}}, last); diff != "" {
		t.Error(diff)
	}
	for i, tap := range taps {
		if open := tap.running.Load(); open != 0 {
			t.Errorf("%s has %d open players", tournament.Entrants[i].Name, open)
		}
	}
}

func clones(count int) []arena.Entrant {
	var entrants []arena.Entrant
	for i := range count {
		entrants = append(entrants, arena.InProcess(fmt.Sprint("clone ", i), houseBot("rolls:2")))
	}
	return entrants
}

func TestEachBotGetsEachSeatsDice(t *testing.T) {
	for players, tables := range map[int]int{2: 15, 3: 20, 6: 1} {
		board := leaderboardOf(t, tournamentOf(quickRules(players), 49*players+1, clones(6)...))
		if len(board.Matches) != tables || board.Sampled || board.Partial {
			t.Errorf("%d players: %d tables, sampled %t, partial %t", players, len(board.Matches), board.Sampled, board.Partial)
		}
		for _, match := range board.Matches {
			if match.Games != 50*players || !slices.Equal(match.Wins, slices.Repeat([]int{50}, players)) {
				t.Errorf("identical bots do not split their games: %+v", match)
			}
		}
		for _, s := range board.Standings {
			if around := s.EloLow < 1500 && 1500 < s.EloHigh && s.EloHigh < 1600; s.Rank != 1 || !around {
				t.Errorf("%d players: an identical bot stands at %+v", players, s)
			}
		}
	}
}

func TestTheOrderAroundTheTableVaries(t *testing.T) {
	tournament := tournamentOf(quickRules(4), 4*200, clones(4)...)
	tournament.Settings.Batching.First, tournament.Settings.Batching.Largest = 5, 5
	diary := admitFirst(t, &tournament)
	leaderboardOf(t, tournament)
	var follows [4][4]int
	for _, batch := range diary.batches {
		follows[batch.Seats[0]][batch.Seats[1]] += batch.Deals
	}
	for a := range 4 {
		for b := range a {
			if follows[a][b] == 0 || follows[a][b] != follows[b][a] {
				t.Errorf("bots %d and %d follow each other in %d and %d deals", a, b, follows[a][b], follows[b][a])
			}
		}
	}
}

func TestASampleIsDistinctBalancedAndConnected(t *testing.T) {
	long(t)
	ctx := t.Context()
	rapid.Check(t, func(t *rapid.T) {
		seats := rapid.IntRange(2, 6).Draw(t, "seats")
		bots := rapid.IntRange(seats+1, 24).Draw(t, "bots")
		tournament := tournamentOf(pig.Rules{Target: 2, Players: seats}, 1, clones(bots)...)
		settings := &tournament.Settings
		all, _ := settings.Plan(bots)
		fewest := (bots + seats - 3) / (seats - 1)
		settings.Seed, settings.Batching.Window = fmt.Sprint(rapid.Int().Draw(t, "seed")), 1
		settings.Tables = rapid.IntRange(fewest, min(all-1, 60)).Draw(t, "tables")
		board, err := tournament.Run(ctx)
		if err != nil {
			t.Fatal(err)
		}
		distinct, linked := map[string]bool{}, map[string]bool{"clone 0": true}
		for range bots {
			for _, match := range board.Matches {
				distinct[strings.Join(match.Bots, ",")] = true
				if len(slices.Compact(slices.Clone(match.Bots))) != seats {
					t.Fatalf("a table seats %q", match.Bots)
				}
				if slices.ContainsFunc(match.Bots, func(name string) bool { return linked[name] }) {
					for _, name := range match.Bots {
						linked[name] = true
					}
				}
			}
		}
		var counts []int
		for _, s := range board.Standings {
			counts = append(counts, s.Tables)
		}
		if !board.Sampled || len(distinct) != settings.Tables || len(linked) != bots || slices.Max(counts)-slices.Min(counts) > 1 {
			t.Fatalf("%d distinct tables link %d bots, which sit at %v", len(distinct), len(linked), counts)
		}
	})
}
