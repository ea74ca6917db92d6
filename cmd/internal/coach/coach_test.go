package coach_test

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/arena/solver"
	"github.com/pigarena/pigarena/bots"
	"github.com/pigarena/pigarena/cmd/internal/coach"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func house(spec string) protocol.Bot { return must(bots.House(spec)) }

// live hides that a bot is pure.
func live(bot protocol.Bot) protocol.Bot {
	bot.Mode = protocol.Interleaved
	return bot
}

func lesson(rules pig.Rules, bot protocol.Bot, against string) arena.Tournament {
	settings := results.NewSettings(rules, "42")
	if settings.Games = 20_000; testing.Short() {
		settings.Games = 2000
	}
	return arena.Tournament{Settings: settings, Entrants: []arena.Entrant{arena.InProcess("pupil", bot), arena.InProcess(against, house(against))}}
}

// judge also checks what holds for every report.
func judge(t *testing.T, tournament arena.Tournament) *coach.Report {
	t.Helper()
	report, err := coach.Coach(t.Context(), tournament, tournament.Entrants[1].Name == "optimal")
	if err == nil {
		_, err = json.Marshal(report) // which refuses figures that are not finite
	}
	if err != nil {
		t.Fatal(err)
	}
	sum := 0.0
	for _, advice := range report.Advice {
		sum += advice.Cost
	}
	near(t, "the sum of the advice's costs", sum, report.BestWinRate-report.WinRate, 1e-9)
	if !slices.IsSortedFunc(report.Advice, func(a, b coach.Advice) int { return cmp.Compare(b.Cost, a.Cost) }) ||
		!slices.IsSortedFunc(report.Mistakes, func(a, b coach.Mistake) int { return cmp.Compare(b.Cost, a.Cost) }) {
		t.Errorf("the costliest does not come first: %+v", report)
	}
	if text := strings.Join(report.Lines(), "\n"); strings.Contains(text, "NaN") || strings.Contains(text, "Inf") {
		t.Error(text)
	}
	return report
}

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if within := math.Abs(got-want) <= tolerance; !within {
		t.Errorf("%s is %.9f, want %.9f ± %.2g", what, got, want, tolerance)
	}
}

// winRate pairs two house bots, which shares no step with summing up costs.
func winRate(t *testing.T, rules pig.Rules, a, b string) float64 {
	t.Helper()
	entries := must(lesson(rules, house(a), b).Admit(t.Context())) // the pupil's name sorts last
	turns := func(i int) *solver.Turns { return must(solver.ReadPolicy(rules, entries[i].Policy)).Turns() }
	first, second, ok := solver.Pair(turns(1), turns(0))
	if !ok {
		t.Fatal("the pairing was not computed")
	}
	return (first + second) / 2
}

func TestKnownGaps(t *testing.T) {
	report := judge(t, lesson(pig.Standard(), house("hold:20"), "optimal"))
	near(t, "the cost of holding at 20", report.Cost, (0.571498430+0.508342065)/2-0.5, 1e-6)
	report = judge(t, lesson(pig.Standard(), house("optimal"), "hold:20"))
	near(t, "optimal's win rate against holding at 20", report.WinRate, (0.571498430+0.508342065)/2, 1e-6)
	near(t, "the best win rate against holding at 20", report.BestWinRate, (0.587367621+0.522381972)/2, 1e-6)
}

func TestCostsAddUpToTheWholeGap(t *testing.T) {
	if testing.Short() {
		t.Skip("solves many games")
	}
	for _, c := range []struct {
		variant      pig.Variant
		bot, against string
	}{
		{pig.Classic, "hold:12", "optimal"},
		{pig.Classic, "hold:1", "optimal"},
		{pig.Classic, "hold:1000", "hold:10"},
		{pig.Classic, "hold:10", "hold:10"},
		{pig.TwoDice, "four-turns", "optimal"},
		{pig.BigPig, "keep-pace", "hold:1"},
	} {
		t.Run(fmt.Sprint(c), func(t *testing.T) {
			rules := pig.Rules{Variant: c.variant, Target: 40, Players: 2}
			want := winRate(t, rules, c.bot, c.against)
			exact, sampled := judge(t, lesson(rules, house(c.bot), c.against)), judge(t, lesson(rules, live(house(c.bot)), c.against))
			if !exact.Exact || exact.Error != 0 || exact.Games != 0 || sampled.Exact || sampled.Games == 0 || sampled.Error > 0.02 {
				t.Errorf("got %+v\nand %+v", exact, sampled)
			}
			near(t, "the exact win rate", exact.WinRate, want, 1e-7)
			near(t, "the sampled win rate", sampled.WinRate, want, 1.75*sampled.Error)
		})
	}
}

func TestOptimalHasNothingToMend(t *testing.T) {
	for _, bot := range []protocol.Bot{house("optimal"), live(house("optimal"))} {
		report := judge(t, lesson(pig.Rules{Target: 40, Players: 2}, bot, "optimal"))
		if report.Cost != 0 || len(report.Advice) != 0 || !slices.Contains(report.Lines(), "There is nothing worth mending.") {
			t.Errorf("got %+v", report)
		}
	}
}

func TestAdviceNamesAPlantedFlaw(t *testing.T) {
	best := must(solver.Optimal(t.Context(), pig.Standard()))
	for want, flaw := range map[string]func(pig.Position) (pig.Action, bool){
		"when the opponent has 80 or more you hold too early: this costs ": func(p pig.Position) (pig.Action, bool) {
			return pig.Hold, p.Opponents[0] >= 80 && p.TurnTotal >= 10
		},
		"when both have under 60 and you are ahead by 20 or more you roll too long: this costs ": func(p pig.Position) (pig.Action, bool) {
			return pig.Roll, p.Score < 60 && p.Score-p.Opponents[0] >= 20 && p.TurnTotal < 35
		},
	} {
		report := judge(t, lesson(pig.Standard(), protocol.PureBot(func(p pig.Position) pig.Action {
			if action, flawed := flaw(p); flawed {
				return action
			}
			return best.Best(solver.Spot{Score: p.Score, Opponent: p.Opponents[0], TurnTotal: p.TurnTotal})
		}), "optimal"))
		if len(report.Advice) != 1 || !strings.HasPrefix(report.Advice[0].Text, want) {
			t.Fatalf("got %+v, want %q", report.Advice, want)
		}
		m := report.Advice[0].Example
		if action, flawed := flaw(pig.Position{Score: m.Score, Opponents: []int{m.Opponent}, TurnTotal: m.TurnTotal}); !flawed || m.Action != action.String() || m.Better == m.Action {
			t.Errorf("the example is %+v", m)
		}
		if text := strings.Join(report.Lines(), "\n"); !strings.Contains(text, "1. W"+want[1:]) {
			t.Errorf("the report lacks the advice:\n%s", text)
		}
	}
}

func TestOppositeHabitsInOneSituationAreToldApart(t *testing.T) {
	best := must(solver.Optimal(t.Context(), pig.Standard()))
	for _, c := range []struct {
		timid       func(pig.Position) bool
		early, long string
	}{
		{func(p pig.Position) bool { return p.Score < 40 }, "when you have under 40", "when you have 40 or more"},
		{func(p pig.Position) bool { return p.Opponents[0]-p.Score >= 60 }, "when you are behind by 60 or more", "when you are not behind by 60 or more"},
	} {
		report := judge(t, lesson(pig.Standard(), protocol.PureBot(func(p pig.Position) pig.Action {
			switch {
			case p.Opponents[0] < 60 || p.Opponents[0] >= 80 || p.Score >= 60:
				return best.Best(solver.Spot{Score: p.Score, Opponent: p.Opponents[0], TurnTotal: p.TurnTotal})
			case c.timid(p):
				return pig.HoldIf(p.TurnTotal >= 8)
			default:
				return pig.Roll
			}
		}), "optimal"))
		text := strings.Join(report.Lines(), "\n")
		if !strings.Contains(text, "hold too early, mostly "+c.early+":") || !strings.Contains(text, "roll too long, mostly "+c.long+":") {
			t.Errorf("want %q and %q in:\n%s", c.early, c.long, text)
		}
	}
}

func TestForfeitsArePartOfTheGap(t *testing.T) {
	for _, c := range []struct {
		mode      protocol.Mode
		maxFaults int
	}{
		{protocol.Sequential, 1000},
		{protocol.Sequential, 20},  // gives up games before they begin
		{protocol.Interleaved, 20}, // gives up games in flight
	} {
		bot := protocol.PureBot(func(p pig.Position) pig.Action {
			if p.Score > 0 && p.TurnTotal == 9 {
				panic("nine")
			}
			return pig.HoldIf(p.TurnTotal >= 12)
		})
		bot.Mode = c.mode
		tournament := lesson(pig.Rules{Target: 40, Players: 2}, bot, "optimal")
		tournament.Settings.Limits.MaxFaults, tournament.Settings.Batching.First, tournament.Settings.Batching.Largest = c.maxFaults, 250, 250
		report := judge(t, tournament)
		if report.Advice[0].Habit != "forfeits" {
			t.Errorf("%v: the first advice is %+v", c, report.Advice[0])
		}
		match := must(tournament.Run(t.Context())).Matches[0]
		near(t, fmt.Sprint(c, ": the win rate"), report.WinRate, match.Score[1], 1.5*(match.Error[1]+report.Error))
	}
}

func TestVoidGamesArePartOfTheGap(t *testing.T) {
	tournament := lesson(pig.Rules{Target: 210, Players: 2}, house("hold:1000"), "hold:999")
	tournament.Settings.Games = 4
	report := judge(t, tournament)
	if report.Exact || !slices.ContainsFunc(report.Advice, func(a coach.Advice) bool { return a.Habit == "void_games" }) {
		t.Errorf("got %+v", report)
	}
}

func TestRefusals(t *testing.T) {
	if _, err := coach.Coach(t.Context(), lesson(pig.Standard(), house("easy"), "random"), false); !errors.Is(err, coach.ErrImpureOpponent) {
		t.Errorf("a random opponent gives %v", err)
	}
	rules := pig.Rules{Target: 251, Players: 2}
	if _, err := coach.Coach(t.Context(), lesson(rules, house("easy"), "medium"), false); err == nil || !strings.Contains(err.Error(), "250") {
		t.Errorf("a long game gives %v", err)
	}
}

func TestGivingUpInAFinalRoundIsNamed(t *testing.T) {
	naive := protocol.PureBot(func(p pig.Position) pig.Action { return pig.HoldIf(p.TurnTotal >= 6) })
	report := judge(t, lesson(pig.Rules{Target: 30, Players: 2, FinalRound: true}, naive, "hold:10"))
	givesUp := func(a coach.Advice) bool {
		return strings.Contains(a.Text, "last turn") && strings.Contains(a.Fix, "until you lead")
	}
	if !report.Exact || !slices.ContainsFunc(report.Advice, givesUp) {
		t.Errorf("got %+v", report)
	}
}

// A roll that the rules force is no choice, and must not be judged as one.
func TestASampleAgreesWithTheExactCostUnderHouseRules(t *testing.T) {
	rules, err := pig.ParseRules("target = 30\nroll = [{when = 'total == 1', then = 'pig-out'}, {when = 'total > 4', then = 'roll-again'}]\n" +
		"hold = [{when = 'score % 5 == 0', opponent = 0}]")
	if err != nil {
		t.Fatal(err)
	}
	bot := house("hold:12")
	exact := judge(t, lesson(rules, bot, "hold:10"))
	bot.Mode = protocol.Sequential
	sampled := judge(t, lesson(rules, bot, "hold:10"))
	if !exact.Exact || sampled.Exact || math.Abs(sampled.Cost-exact.Cost) > 2*sampled.Error || !strings.Contains(exact.Advice[0].Fix, "rule about holding") {
		t.Errorf("got %+v and %+v", exact, sampled)
	}
}
