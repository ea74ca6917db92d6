package arena_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

// gauntletOf makes opponents of so many of the last entrants.
func gauntletOf(players, opponents int, entrants ...arena.Entrant) arena.Tournament {
	entrants = slices.Clone(entrants)
	for i := range opponents {
		entrants[len(entrants)-1-i].Opponent = true
	}
	t := tournamentOf(quickRules(players), 60, entrants...)
	t.Settings = t.Settings.InEdition(results.LatestEdition)
	return t
}

func TestAGauntletPlaysTheRoundRobinsTablesOfOneBotAndOpponents(t *testing.T) {
	t.Parallel()
	field, opponents := houseEntrants("hold:6", "hold:12", "rolls:2", "hold:9", "keep-pace", "random"), []string{"hold:9", "keep-pace", "random"}
	for players, tables := range map[int]int{2: 9, 3: 9, 4: 3} {
		want := slices.DeleteFunc(leaderboardOf(t, gauntletOf(players, 0, field...)).Matches, func(m results.MatchResult) bool {
			return len(slices.DeleteFunc(slices.Clone(m.Bots), func(bot string) bool { return slices.Contains(opponents, bot) })) != 1
		})
		board, err := arena.Verify(t.Context(), archiveOf(t, gauntletOf(players, 3, field...)), true, nil)
		if err != nil || board.Partial || board.Tables != tables {
			t.Fatalf("%d players: %+v, %v", players, board, err)
		}
		if diff := cmp.Diff(want, board.Matches); diff != "" {
			t.Errorf("%d players (-round robin +gauntlet):\n%s", players, diff)
		}
		for place, s := range board.Standings {
			if s.Opponent != (place >= 3) || s.Opponent != slices.Contains(opponents, s.Name) {
				t.Errorf("%d players: %s is at place %d, and Opponent is %t", players, s.Name, place, s.Opponent)
			}
		}
	}
}

func TestABotIsNoTwinOfAnOpponent(t *testing.T) {
	t.Parallel()
	gauntlet := gauntletOf(2, 2, houseEntrants("hold:20", "hold:5", "medium", "optimal")...)
	gauntlet.Settings.Scoring = results.Exact
	board := leaderboardOf(t, gauntlet)
	bot, opponent := standingOf(board, "hold:20"), standingOf(board, "medium")
	if bot.Twins != 0 || bot.Score >= 0.5 || opponent.Score <= 0.5 || bot.Rank != 1 {
		t.Errorf("the bot has %+v, and the opponent %+v", bot, opponent)
	}
}

type countedLauncher struct {
	arena.Launcher
	starts *atomic.Int64
}

func (l countedLauncher) Launch(ctx context.Context, hello protocol.Hello, limits results.Limits) (arena.Player, error) {
	l.starts.Add(1)
	return l.Launcher.Launch(ctx, hello, limits)
}

func TestAnOpponentIsAdmittedOnce(t *testing.T) {
	t.Parallel()
	starts := func(bots ...string) int64 {
		entrants, count := houseEntrants(append(bots, "keep-pace")...), new(atomic.Int64)
		entrants[len(bots)].Launcher = countedLauncher{entrants[len(bots)].Launcher, count}
		leaderboardOf(t, gauntletOf(2, 1, entrants...))
		return count.Load()
	}
	if one, many := starts("hold:5"), starts("hold:5", "hold:6", "hold:7", "hold:8"); one == 0 || many != one {
		t.Errorf("it is started %d times for one bot, and %d for four", one, many)
	}
}

func TestAGauntletNeedsBothSides(t *testing.T) {
	t.Parallel()
	field := houseEntrants("hold:5", "hold:6", "hold:7")
	sampled := gauntletOf(2, 1, field...)
	sampled.Settings.Tables = 2
	for want, gauntlet := range map[string]arena.Tournament{
		"no bot to meet them": gauntletOf(2, 3, field...), "at least 2 opponents": gauntletOf(3, 1, field...), "no sample": sampled,
	} {
		if err := gauntlet.Validate(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	broken := funcEntrant("broken", protocol.Pure, func(protocol.Hello) protocol.StrategyFunc { panic("no") })
	for _, entrants := range [][]arena.Entrant{append(field, broken), {broken, field[0], field[1]}} {
		if _, err := gauntletOf(2, 2, entrants...).Run(t.Context()); !errors.Is(err, arena.ErrTooFewBots) {
			t.Errorf("without an opponent, or its one bot, the gauntlet ends with %v", err)
		}
	}
}

func TestAReplaysDecisionsAreThoseThatTheBotMade(t *testing.T) {
	t.Parallel()
	again, err := pig.ParseRules("dice = 2\ntarget = 30\n[[roll]]\nwhen = 'ones > 0'\nthen = 'pig-out'\n[[roll]]\nwhen = 'same'\nthen = 'roll-again'")
	if err != nil {
		t.Fatal(err)
	}
	for _, rules := range []pig.Rules{quickRules(2), {Target: 30, Players: 3, FinalRound: true}, again} {
		type choice struct {
			score, total, rolls int
			action              pig.Action
		}
		made := map[choice]int{}
		bot := funcEntrant("bot", protocol.Sequential, func(protocol.Hello) protocol.StrategyFunc {
			return func(r protocol.Request) pig.Action {
				if r.Score > 20 && r.TurnTotal == 4 {
					panic("a fault is no decision")
				}
				action := pig.HoldIf(r.TurnTotal >= 9)
				made[choice{r.Score, r.TurnTotal, r.Rolls, action}]++
				return action
			}
		})
		bot.Known = &results.Entry{Mode: protocol.Sequential}
		tournament := gauntletOf(rules.Players, 0, append(houseEntrants("hold:8", "rolls:2")[:rules.Players-1], bot)...)
		tournament.Settings.Rules, tournament.Workers = rules, 1
		a := archiveOf(t, tournament)
		record, _ := a.Record()
		seen := map[choice]int{}
		err := replayerOf(t, a).Games(t.Context(), record.Matches[0].Table, func(game *arena.Replay) {
			for d := range game.Decisions(rules) {
				if seat := game.Turns[d.Turn].Seat; game.Seats[seat] == "bot" {
					seen[choice{d.Scores[seat], d.TurnTotal, d.Rolls, d.Action}]++
				}
			}
		})
		if diff := cmp.Diff(made, seen); err != nil || diff != "" || len(seen) == 0 {
			t.Errorf("%v: %v (-made +replayed):\n%s", rules, err, diff)
		}
	}
}
