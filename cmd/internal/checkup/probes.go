package checkup

// The steps that put positions of their own to the bot.

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/bots"
	"github.com/pigarena/pigarena/bots/starters"
	"github.com/pigarena/pigarena/cmd/internal/measure"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

func (c *checkup) position(score, opponent, total int) pig.Position {
	return pig.Position{Score: score, Opponents: slices.Repeat([]int{opponent}, c.Settings.Rules.Players-1),
		TurnTotal: total, Rolls: max(1, total/4/c.Settings.Rules.Dice())}
}

// openingPositions are a game's first turn, by rising turn total.
func (c *checkup) openingPositions() (positions []pig.Position) {
	for total := c.leastRoll(); total < min(c.Settings.Rules.Target, 100); total++ {
		positions = append(positions, c.position(0, 0, total))
	}
	return positions
}

func (c *checkup) leastRoll() int {
	odds := c.Settings.Rules.Odds()
	return int(odds[slices.IndexFunc(odds, func(o pig.Chance) bool { return o.Points > 0 && !o.Again })].Points)
}

func describe(p pig.Position) string {
	return fmt.Sprintf("with %d against %d and a turn total of %d", p.Score, p.BestOpponent(), p.TurnTotal)
}

// ask puts each position in a game of its own. On a fault, the step says where, and the actions end there.
func (c *checkup) ask(player arena.Player, positions []pig.Position) ([]pig.Action, Step, error) {
	actions := make([]pig.Action, len(positions))
	for i, position := range positions {
		if c.entry.Mode == protocol.Sequential {
			player.Observe(&protocol.Event{Type: protocol.GameStart, Game: i + 1})
		}
		if err := player.Decide([]protocol.Request{{Game: i + 1, Position: position}}, actions[i:i+1]); err != nil {
			return actions[:i], Step{Detail: ", " + describe(position)}, err
		}
	}
	return actions, Step{}, nil
}

func (c *checkup) surprises(player arena.Player) (Step, error) {
	if p, ok := player.(process); ok {
		p.Surprise()
	}
	positions := c.openingPositions()
	if _, _, err := c.ask(player, positions[:min(3, len(positions))]); err != nil {
		return Step{Detail: ", after a message and fields that it does not know; " +
			`act only on "hello" and "decide", and read fields by name`}, err
	}
	return passed("ignored"), nil
}

func (c *checkup) edges(player arena.Player) (Step, error) {
	rules, least := c.Settings.Rules, c.leastRoll()
	last := rules.Target - 1
	var positions []pig.Position
	for _, edge := range [][3]int{{0, 0, least}, {0, last, least}, {0, 0, last}, {0, last, last},
		{last - least, 0, least}, {last - least, last, least}, {last / 2, last / 2, last / 2}} {
		if edge[0] >= 0 && edge[2] >= least && edge[0]+edge[2] < rules.Target {
			positions = append(positions, c.position(edge[0], edge[1], edge[2]))
		}
	}
	if rules.FinalRound {
		behind := c.position(0, rules.Target+30, rules.Target+10)
		behind.InFinalRound = true
		positions = append(positions, behind, c.position(last, 0, 30))
	}
	if _, step, err := c.ask(player, positions); err != nil {
		return step, err
	}
	return passed("answers at the lowest and highest scores"), nil
}

func (c *checkup) repeats(ctx context.Context) (Step, error) {
	if c.isHopeless(ctx, 2*measure.LikenessGames*c.decisionsPerGame()) {
		return Step{}, errNoTime
	}
	live := c.admitted(c.launcher)
	live.Entry.Policy = nil
	fix := `take all randomness from the "seed" of "hello": ` + bots.IdiomsOf(c.language).Seed
	if c.function != "" {
		fix = "take all randomness from " + bots.IdiomsOf(c.language).Random +
			", which the arena seeds, and read no clock"
	}
	again := sync.OnceValues(func() (string, error) { return live.Fingerprint(ctx) })
	var beside sync.WaitGroup
	defer beside.Wait()
	if c.entry.Found == results.OnScores { // any other might read the clock, which must have moved on
		beside.Go(func() { _, _ = again() })
	}
	first, err := live.Fingerprint(ctx)
	if err != nil {
		return Step{}, err
	}
	c.fingerprint = first
	switch second, err := again(); {
	case err != nil:
		return Step{}, err
	case first == "" || second == "":
		return Step{Status: Warning, Detail: "unknown, as the bot faults in these games"}, nil
	case first != second:
		return mistake("the bot plays differently on the same seed, so its games cannot be played again", "", fix), nil
	}
	return passed("%d games came out the same twice", measure.LikenessGames), nil
}

func (c *checkup) speed(player arena.Player) (Step, error) {
	positions, began := c.openingPositions(), time.Now()
	answers, step, err := c.ask(player, positions)
	if err == nil {
		c.answers = answers
	} else if len(answers) == 0 || !errors.Is(err, errNoTime) {
		return step, err
	}
	each, limit := time.Since(began)/time.Duration(max(1, len(answers))), c.Settings.Limits.MoveAverage
	c.perDecision = each
	step = passed("%v a decision, and the limit is %v", each.Round(time.Microsecond), limit)
	if each > limit/2 {
		step.Status, step.Fix = Warning, "do less for each decision: compute tables once, at the start, and never sleep"
	}
	return step, nil
}

func (c *checkup) exit(player arena.Player) (Step, error) {
	if p, ok := player.(process); ok {
		if fault := p.Finish(); fault != nil {
			fault.Advice = "stop when the input does: " + bots.IdiomsOf(c.language).LoopToEnd
			return warning("at the end of its input the bot ", fault.Notice("", "")), nil
		}
	}
	return passed("exits at the end of its input"), nil
}

// starterPrint returns the fingerprint of the unchanged starter. A function's differs in a final round, as it
// knows nothing of the goal.
func (c *checkup) starterPrint(ctx context.Context) (string, error) {
	house, err := bots.House(starters.PlaysLike)
	if c.function != "" {
		house = protocol.PureBot(func(p pig.Position) pig.Action {
			isLost := p.BestOpponent() >= c.Settings.Rules.Target && p.Score+p.TurnTotal <= p.BestOpponent()
			return pig.HoldIf(p.TurnTotal >= 10 && !isLost)
		})
	}
	starter := measure.Bot{Settings: c.Settings, Live: arena.InProcess("starter", house).Launcher}
	fingerprint, unplayed := starter.Fingerprint(ctx)
	return fingerprint, errors.Join(err, unplayed)
}

func (c *checkup) strategy(ctx context.Context) (Step, error) {
	starter, err := c.starterPrint(ctx)
	if err != nil {
		return Step{}, err
	}
	positions, answers, say := c.openingPositions(), c.answers, bots.IdiomsOf(c.language).For(c.function)
	if len(answers) < 30 {
		return Step{Status: Skipped, Detail: "too few answers to tell: the game is short, or the bot faulted"}, nil
	}
	first, last := 0, len(answers)-1
	quote := func(indexes ...int) (text string) {
		for _, i := range indexes {
			if c.function != "" {
				text += fmt.Sprintf("%s: %v\n", describe(positions[i]), answers[i])
				continue
			}
			text += fmt.Sprintf("%s: {\"action\":%q}\n", describe(positions[i]), answers[i])
		}
		return text
	}
	habit, err := c.badHabit(ctx, positions, answers)
	switch {
	case err != nil:
		return Step{}, err
	case c.fingerprint == starter:
		return mistake("the bot plays exactly like the unchanged starter", quote(slices.Index(answers, pig.Hold)),
			"edit "+say.Function+", save the file, and make sure that it is the one that you hand in"), nil
	case habit == neverHolds:
		return mistake("the bot never holds in its first turn, so it nearly always pigs out",
			quote(last), "bank points when enough is at stake, as in: "+say.Hold), nil
	case habit == alwaysHolds:
		return mistake("the bot always holds after one roll, so it scores slowly",
			quote(first), "roll while little is at stake, as in: "+say.Hold), nil
	case habit == swapsAnswers:
		return mistake("the bot holds when little is at stake and rolls when much is: roll and hold look swapped",
			quote(first, last), "swap them, or turn the comparison round, as in: "+say.Hold), nil
	}
	return passed("no common mistake"), nil
}
