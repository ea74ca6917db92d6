package livegame_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/arena/solver"
	"github.com/pigarena/pigarena/cmd/internal/livegame"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

// loadedDice show the given faces, in order.
type loadedDice struct {
	t     *testing.T
	faces []int
}

// botSeed stands for the number that each bot's start takes from the dice.
const botSeed = 1

func (d *loadedDice) Uint64() uint64 {
	if len(d.faces) == 0 {
		d.t.Fatal("the game rolled more dice than it should")
	}
	face := d.faces[0]
	d.faces = d.faces[1:]
	return math.MaxUint64 / 12 * uint64(2*face-1)
}

// A spy is a bot that holds at once, and notes what it is told.
type spy struct {
	mode                 protocol.Mode
	launchErr, decideErr error
	told                 []string
	running              bool
}

func (s *spy) Launch(context.Context, protocol.Hello, results.Limits) (arena.Player, error) {
	s.running = s.launchErr == nil
	return s, s.launchErr
}

func (s *spy) Mode() protocol.Mode { return s.mode }
func (s *spy) Close()              { s.running = false }

func (s *spy) Decide(requests []protocol.Request, actions []pig.Action) error {
	r := requests[0]
	s.told, actions[0] = append(s.told, fmt.Sprint("decide ", r.Score, r.Opponents, r.TurnTotal)), pig.Hold
	return s.decideErr
}

func (s *spy) Observe(e *protocol.Event) {
	s.told = append(s.told, map[protocol.EventType]string{
		protocol.GameStart: fmt.Sprintf("game %d from seat %d", e.Game, e.Seat),
		protocol.TurnEnd:   fmt.Sprintf("seat %d %v %v %v", e.Seat, e.Dice, e.Outcome, e.Scores),
		protocol.GameEnd:   fmt.Sprintf("won by %d %v", e.Winner, e.Scores),
	}[e.Type])
}

var crash = &results.Fault{Kind: results.Crash, Message: "fell over"}

func people(names ...string) (guests []livegame.Player) {
	for _, name := range names {
		guests = append(guests, livegame.Player{Name: name})
	}
	return guests
}

func begin(t *testing.T, rules pig.Rules, guests []livegame.Player, faces ...int) (*livegame.Game, []livegame.Step, error) {
	t.Helper()
	rules.Players = len(guests)
	dice := &loadedDice{t, faces}
	t.Cleanup(func() { equal(t, "dice left over", 0, len(dice.faces)) })
	return livegame.New(t.Context(), results.Settings{Rules: rules}, guests, rand.New(dice))
}

// playOut begins a game, makes the people's choices (r and h) and returns every step.
func playOut(t *testing.T, rules pig.Rules, guests []livegame.Player, choices string, faces ...int) (*livegame.Game, []livegame.Step) {
	t.Helper()
	game, steps, err := begin(t, rules, guests, faces...)
	for i := 0; err == nil && i < len(choices); i++ {
		var more []livegame.Step
		more, err = game.Choose(pig.HoldIf(choices[i] == 'h'))
		steps = append(steps, more...)
	}
	if err != nil {
		t.Fatal(err)
	}
	return game, steps
}

func equal[T any](t *testing.T, what string, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func TestOnlyTheTiedRollOffAgain(t *testing.T) {
	game, _ := playOut(t, pig.Standard(), people("a", "b", "c", "d"), "", 5, 2, 5, 5, 3, 3, 1, 2, 6, 4)
	equal(t, "roll-off", []livegame.RollOff{
		{Names: []string{"a", "b", "c", "d"}, Faces: []int{5, 2, 5, 5}},
		{Names: []string{"a", "c", "d"}, Faces: []int{3, 3, 1}},
		{Names: []string{"a", "c"}, Faces: []int{2, 6}},
	}, game.RollOff)
	equal(t, "seats", people("c", "d", "a", "b"), game.Players)
}

func TestVariants(t *testing.T) {
	for _, c := range []struct {
		variant pig.Variant
		players int
		choices string
		faces   []int
		want    []livegame.Step
	}{
		{pig.Classic, 2, "rhr", []int{4, 5, 3, 1, 2}, []livegame.Step{
			{Dice: []int{4}, Total: 4},
			{Dice: []int{5}, Total: 9},
			{Total: 9, Outcome: "hold", Scores: []int{9, 0}},
			{Seat: 1, Dice: []int{3}, Total: 3},
			{Seat: 1, Dice: []int{1}, Total: 3, Outcome: "pig_out", Scores: []int{9, 0}},
			{Dice: []int{2}, Total: 2},
		}},
		{pig.TwoDice, 2, "hr", []int{4, 4, 1, 6, 2, 3, 1, 1, 2, 2}, []livegame.Step{
			{Dice: []int{4, 4}, Total: 8},
			{Total: 8, Outcome: "hold", Scores: []int{8, 0}},
			{Seat: 1, Dice: []int{1, 6}, Outcome: "pig_out", Scores: []int{8, 0}},
			{Dice: []int{2, 3}, Total: 5},
			{Dice: []int{1, 1}, Total: 5, Outcome: "wipe", Scores: []int{0, 0}},
			{Seat: 1, Dice: []int{2, 2}, Total: 4},
		}},
		{pig.BigPig, 2, "r", []int{4, 4, 2, 3}, []livegame.Step{
			{Dice: []int{4, 4}, Total: 16},
			{Dice: []int{2, 3}, Total: 21},
		}},
		{pig.Hog, 4, "r", []int{2, 3, 4, 1, 1, 1, 6, 6, 5}, []livegame.Step{
			{Dice: []int{2, 3, 4}, Total: 9},
			{Dice: []int{1, 1, 1}, Total: 9, Outcome: "pig_out", Scores: []int{0, 0, 0, 0}},
			{Seat: 1, Dice: []int{6, 6, 5}, Total: 17},
		}},
	} {
		t.Run(c.variant.String(), func(t *testing.T) {
			faces := slices.Concat([]int{6, 1, 1, 1}[:c.players], c.faces)
			_, steps := playOut(t, pig.Rules{Variant: c.variant, Target: 100}, people("a", "b", "c", "d")[:c.players], c.choices, faces...)
			equal(t, "steps", c.want, steps)
		})
	}
}

func TestReachingTheTargetWinsUnasked(t *testing.T) {
	game, steps := playOut(t, pig.Rules{Target: 10}, people("a", "b"), "r", 6, 1, 6, 5)
	equal(t, "last step", livegame.Step{Dice: []int{5}, Total: 11, Outcome: "hold", Scores: []int{11, 0}}, steps[len(steps)-1])
	equal(t, "winner", 0, game.State().Winner())
	if _, err := game.Choose(pig.Roll); !errors.Is(err, livegame.ErrNoChoice) {
		t.Errorf("a choice after the end: %v", err)
	}
}

func TestFinalRoundGivesTheOthersATurn(t *testing.T) {
	game, _ := playOut(t, pig.Rules{Target: 5, FinalRound: true}, people("a", "b", "c"), "hrh", 6, 1, 1, 6, 4, 4, 1)
	equal(t, "scores", []int{6, 8, 0}, game.State().Scores())
	equal(t, "winner", 1, game.State().Winner())
}

func TestOnlySequentialBotsHearEvents(t *testing.T) {
	listener, deaf := &spy{mode: protocol.Sequential}, &spy{mode: protocol.Interleaved}
	guests := []livegame.Player{{Name: "a"}, {Name: "listener", Launcher: listener}, {Name: "deaf", Launcher: deaf}}
	playOut(t, pig.Rules{Target: 10}, guests, "rh", 6, 1, 1, botSeed, botSeed, 2, 3, 4, 2, 6)
	equal(t, "sequential", []string{
		"game 1 from seat 1", "seat 0 [[2] [3]] hold [5 0 0]", "decide 0 [0 5] 4", "seat 1 [[4]] hold [5 4 0]",
		"seat 2 [[2]] hold [5 4 2]", "seat 0 [[6]] hold [11 4 2]", "won by 0 [11 4 2]",
	}, listener.told)
	equal(t, "interleaved", []string{"decide 0 [5 4] 2"}, deaf.told)
	equal(t, "running after the game", false, listener.running || deaf.running)
}

func TestGameGoesOnWithoutACrashedBot(t *testing.T) {
	bot := &spy{decideErr: crash}
	game, steps := playOut(t, pig.Standard(), append([]livegame.Player{{Name: "bot", Launcher: bot}}, people("a", "b")...), "", 6, 1, 1, botSeed, 4, 3)
	equal(t, "steps", []livegame.Step{
		{Dice: []int{4}, Total: 4},
		{Total: 4, Outcome: "forfeit", Scores: []int{0, 0, 0}, Message: "fell over"},
		{Seat: 1, Dice: []int{3}, Total: 3},
	}, steps)
	equal(t, "running", false, bot.running)
	equal(t, "over", false, game.State().Over())
}

func TestLaterSeatsHearOfABotThatCannotStart(t *testing.T) {
	listener := &spy{mode: protocol.Sequential}
	guests := []livegame.Player{{Name: "a"}, {Name: "broken", Launcher: &spy{launchErr: crash}}, {Name: "listener", Launcher: listener}}
	playOut(t, pig.Standard(), guests, "", 6, 1, 1, botSeed, botSeed, 4)
	equal(t, "events", []string{"game 1 from seat 2", "seat 1 [] forfeit [0 0 0]"}, listener.told)
}

func TestAPersonBeatsBotsThatCannotStart(t *testing.T) {
	broken := livegame.Player{Name: "broken", Launcher: &spy{launchErr: crash}}
	game, steps := playOut(t, pig.Standard(), []livegame.Player{broken, {Name: "a"}, broken}, "", 6, 1, 1, botSeed, botSeed)
	equal(t, "steps", 2, len(steps))
	equal(t, "winner", 1, game.State().Winner())
}

func TestAnErrorThatIsNoFaultEndsEveryBot(t *testing.T) {
	trouble := errors.New("out of processes")
	for name, c := range map[string]struct {
		culprit *spy
		faces   []int
	}{
		"launch":   {&spy{launchErr: trouble}, []int{6, 1, botSeed, botSeed}},
		"decision": {&spy{decideErr: trouble}, []int{6, 1, botSeed, botSeed, 1, 4}},
	} {
		t.Run(name, func(t *testing.T) {
			bystander := &spy{}
			_, _, err := begin(t, pig.Standard(), []livegame.Player{{Launcher: bystander}, {Launcher: c.culprit}}, c.faces...)
			if !errors.Is(err, trouble) || bystander.running || c.culprit.running {
				t.Errorf("error %v; running: %v and %v", err, bystander.running, c.culprit.running)
			}
		})
	}
}

func TestAClosedGameTakesNoChoice(t *testing.T) {
	game, _ := playOut(t, pig.Standard(), []livegame.Player{{Name: "a"}, {Name: "bot", Launcher: &spy{}}}, "", 6, 1, botSeed, 4)
	game.Close()
	if _, err := game.Choose(pig.Hold); !errors.Is(err, livegame.ErrNoChoice) {
		t.Errorf("got %v", err)
	}
}

func TestChancesAreTheMovers(t *testing.T) {
	rules := pig.Rules{Target: 10, Players: 2}
	best, err := solver.Optimal(t.Context(), rules)
	if err != nil {
		t.Fatal(err)
	}
	game, _ := playOut(t, rules, people("a", "b"), "h", 6, 1, 6, 3)
	hint := game.Hint(&solver.Guide{Solution: best})
	spot := solver.Spot{Score: 0, Opponent: 6, TurnTotal: 3}
	equal(t, "chances", []float64{best.Chance(spot, pig.Roll), best.Chance(spot, pig.Hold)}, []float64{hint.Roll, hint.Hold})
}

func TestARecordedGamesStepsNameItsRulesAndFollowItsMover(t *testing.T) {
	rules, err := pig.ParseRules("target = 20\nplayers = 3\nfinal-round = true\n" +
		"roll = [{when = 'total == 1', then = 'pig-out'}, {when = 'total == 6', then = 'roll-again'}]\nhold = [{when = 'score == 8', score = 19}]")
	if err != nil {
		t.Fatal(err)
	}
	turn := func(seat int, outcome pig.Outcome, rule int, scores []int, faces ...int) protocol.Event {
		return protocol.Event{Seat: seat, Outcome: outcome, HoldRule: rule, Scores: scores, Dice: slices.Collect(slices.Chunk(faces, 1))}
	}
	steps := livegame.Steps(rules, &arena.Replay{Seats: []string{"a", "b", "c"}, Turns: []protocol.Event{
		turn(0, pig.Held, 1, []int{19, 0, 0}, 6, 2), turn(2, pig.Forfeited, 0, []int{19, 0, 0}), turn(1, pig.PiggedOut, 0, []int{19, 0, 0}, 1),
		turn(0, pig.Held, 0, []int{24, 0, 0}, 5), turn(1, pig.PiggedOut, 0, []int{24, 0, 0}, 1),
	}})
	equal(t, "the first roll", livegame.Step{Dice: []int{6}, Total: 6, Again: true, Rules: rules.House.RollRules()[1:]}, steps[0])
	equal(t, "the hold's rule", rules.House.HoldRules(), steps[2].Rules)
	guide, _ := solver.NewGuide(t.Context(), rules)
	chances := livegame.Chances(rules, guide, steps, 0)
	// After the drop-out, the others' turns are the second seat's, whose last one needs 25 points.
	twoLeft := rules
	twoLeft.Players = 2
	best, _ := solver.Optimal(t.Context(), twoLeft)
	if caught := best.Value(solver.Spot{Opponent: 24}); len(chances) != len(steps)+1 || math.Abs(chances[7]-(1-caught)) > 1e-9 ||
		chances[4] <= chances[3] || chances[5] <= chances[4] || chances[8] != 1 {
		t.Errorf("the chances are %v, and the second seat catches up with %v", chances, caught)
	}
}
