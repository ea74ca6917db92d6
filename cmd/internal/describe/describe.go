// Package describe works out what the literature tabulates of a strategy: its turns, its pace alone, and its games
// against itself. Each figure is computed if the bot and the rules allow, and else counted in games.
package describe

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/arena/solver"
	"github.com/pigarena/pigarena/cmd/internal/contest"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

// MaxGames bounds those that are played, whose decisions are kept in memory.
const MaxGames = 10_000_000

// mapSteps is how many scores the hold map has on each side.
const mapSteps = 10

// Chances has the chance of each number.
type Chances map[int]float64

// Total adds them up.
func (c Chances) Total() (total float64) {
	for _, n := range slices.Sorted(maps.Keys(c)) { // in order, so that it rounds alike each time
		total += c[n]
	}
	return total
}

// Mean takes the chances for weights. It is nil if there are none.
func (c Chances) Mean() *float64 {
	sum := 0.0
	for _, n := range slices.Sorted(maps.Keys(c)) {
		sum += float64(n) * c[n]
	}
	if total := c.Total(); total > 0 {
		return new(sum / total)
	}
	return nil
}

// A Description is a bot's figures. Its JSON form is the program's JSON output.
type Description struct {
	Bot   string    `json:"bot"`
	Rules pig.Rules `json:"rules"`
	Seed  string    `json:"seed,omitempty"` // unless all is exact

	// These are of the bot alone: its opponents lose every turn. AloneGames is 0 if they are exact.
	AloneGames int `json:"alone_games"`
	// FirstTurn is by the points banked. What it lacks of 1 is the chance of an error.
	FirstTurn     Chances  `json:"first_turn"`
	FirstTurnMean *float64 `json:"first_turn_mean"`
	// Turns is by how many it takes to reach the target, and TurnsToTarget their mean if it does.
	TurnsToTarget *float64 `json:"turns_to_target"`
	Turns         Chances  `json:"turns"`
	// OneTurn has, by score, the chance to reach the target in the next turn. It is absent unless exact.
	OneTurn []float64 `json:"target_in_one_turn,omitempty"`

	// These are of the bot against copies of itself. Games is 0 if they were computed.
	Games     int     `json:"games"`
	GameTurns float64 `json:"game_turns"` // of all players together
	// Void is the share that never ends. First is a share of the others, and so null if there are none.
	Void  float64  `json:"void"`
	First *float64 `json:"first_player_wins"`
	// FirstError is the half-width of the 95% interval of First, and 0 if it and GameTurns are exact.
	FirstError float64 `json:"first_player_error"`

	HoldMap HoldMap `json:"hold_map"`
}

// A HoldMap has the turn totals at which the bot holds short of the target, by its own score and its opponents',
// each in steps from 0. A cell is null if it never does.
type HoldMap struct {
	Step int `json:"step"`
	// If Exact, a cell is for just its two scores. Otherwise it is for the turns seen from there to the next step.
	Exact  bool         `json:"exact"`
	Lowest [][]*int     `json:"lowest"`
	Mean   [][]*float64 `json:"mean"`
}

func stepOf(rules pig.Rules) int { return (rules.Target + mapSteps - 1) / mapSteps }

// newHoldMap takes the weight of each hold in a cell.
func newHoldMap(rules pig.Rules, exact bool, holds map[[2]int]Chances) HoldMap {
	m := HoldMap{Step: stepOf(rules), Exact: exact}
	cells := (rules.Target-1)/m.Step + 1
	for row := range cells {
		m.Lowest, m.Mean = append(m.Lowest, make([]*int, cells)), append(m.Mean, make([]*float64, cells))
		for column := range cells {
			if totals := holds[[2]int{row, column}]; len(totals) > 0 {
				m.Lowest[row][column] = new(slices.Min(slices.Collect(maps.Keys(totals))))
				m.Mean[row][column] = totals.Mean()
			}
		}
	}
	return m
}

// Describe takes a setup with one bot.
func Describe(ctx context.Context, settings results.Settings, setup contest.Setup) (*Description, error) {
	settings.Scoring, settings.Limits.MaxFaults = arena.BestScoring(settings), results.AnyFaults
	admitted, err := setup.AdmitAlone(ctx, settings)
	if err != nil {
		return nil, err
	}
	d := &Description{Bot: admitted.Name, Rules: settings.Rules}
	entry, isKnown := admitted.Known, false
	if (entry.Mode == protocol.Pure || entry.Found == results.OnRolls) && settings.Rules.Target <= solver.MaxTarget {
		// It may fail where no game gets to, or take too long, and is then played.
		err = d.ask(ctx, settings, admitted)
		if isKnown = err == nil; errors.Is(err, errVast) || errors.As(err, new(*results.Fault)) {
			err = context.Cause(ctx)
		}
	}
	if err == nil && !isKnown {
		err = d.playAlone(ctx, settings, admitted, setup.Events)
	}
	if fault, ok := errors.AsType[*results.Fault](err); ok && ctx.Err() == nil {
		setup.Notify(fault.Notice("", d.Bot))
		return nil, contest.Refuse(contest.CannotPlay, setup.Bots[0].String(), "%s stopped while it played alone",
			d.Bot)
	} else if err != nil {
		return nil, err
	}
	d.FirstTurnMean, d.TurnsToTarget = d.FirstTurn.Mean(), d.Turns.Mean()
	if !isKnown || !d.pair(admitted) {
		err = d.playItself(ctx, settings, admitted, setup.Events)
	}
	if d.AloneGames > 0 || d.Games > 0 {
		d.Seed = settings.Seed
	}
	return d, err
}
