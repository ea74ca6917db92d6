package describe

// A bot that neither remembers nor draws lots is asked about each position of a turn, which gives its exact chances.

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

const (
	// negligible is the chance below which a turn or a game is not followed further.
	negligible = 1e-16
	// mostWork bounds the positions that are visited.
	mostWork = 50_000_000
)

var errVast = errors.New("there are too many positions to follow")

// scores are the bot's, and then its opponents' in playing order.
type scores [pig.MaxPlayers]int

// A turn is the chances of how one ends. What they lack of 1 is that of an error.
type turn struct {
	banks          Chances
	pigsOut, wipes float64
}

type asker struct {
	rules  pig.Rules
	player arena.Player
	isPure bool
	turns  map[scores]turn
	work   int
}

func (d *Description) ask(ctx context.Context, settings results.Settings, bot arena.Entrant) error {
	player, err := bot.Launcher.Launch(ctx, settings.Hello(1), settings.Limits)
	if err != nil {
		return err
	}
	defer player.Close()
	rules, step := settings.Rules, stepOf(settings.Rules)
	a := asker{rules: rules, player: player, isPure: bot.Known.Mode == protocol.Pure, turns: map[scores]turn{}}
	oneTurn, holds := make([]float64, rules.Target), map[[2]int]Chances{}
	for score := range rules.Target {
		for opponent := 0; opponent == 0 || (score%step == 0 && opponent < rules.Target); opponent += step {
			from := scores{score}
			copy(from[1:], slices.Repeat([]int{opponent}, rules.Players-1))
			end, err := a.turnFrom(from)
			if err != nil {
				return err
			}
			short, reaching := maps.Clone(end.banks), maps.Clone(end.banks)
			maps.DeleteFunc(short, func(points int, _ float64) bool { return score+points >= rules.Target })
			maps.DeleteFunc(reaching, func(points int, _ float64) bool { return score+points < rules.Target })
			if opponent == 0 {
				oneTurn[score] = reaching.Total()
			}
			if score%step == 0 {
				holds[[2]int{score / step, opponent / step}] = short
			}
		}
	}
	turns, err := a.turnsToTarget(ctx)
	if err != nil {
		return err
	}
	first := a.turns[scores{}]
	d.FirstTurn = maps.Clone(first.banks)
	d.FirstTurn[0] = first.pigsOut + first.wipes
	d.Turns, d.OneTurn, d.HoldMap = turns, oneTurn, newHoldMap(rules, true, holds)
	return nil
}

// turnFrom follows a turn roll by roll.
func (a *asker) turnFrom(from scores) (turn, error) {
	if end, isKnown := a.turns[from]; isKnown {
		return end, nil
	}
	end, odds, answers := turn{banks: Chances{}}, a.rules.Odds(), map[int]*pig.Action{}
	for rolls, rolling := 1, (Chances{0: 1}); len(rolling) > 0; rolls++ {
		next, asked := Chances{}, Chances{}
		for _, total := range slices.Sorted(maps.Keys(rolling)) {
			for _, throw := range odds {
				chance, after := rolling[total]*throw.Chance, total+int(throw.Points)
				switch {
				case throw.Points == pig.LoseTurn:
					end.pigsOut += chance
				case throw.Points == pig.LoseScore:
					end.wipes += chance
				case chance < negligible*negligible:
				case throw.Again:
					next[after] += chance
				case from[0]+after >= a.rules.Target && !a.rules.FinalRound:
					end.banks[after] += chance
				default:
					asked[after] += chance
				}
			}
		}
		if !a.isPure {
			clear(answers)
		}
		if err := a.answer(from, rolls, asked, answers); err != nil {
			return end, err
		}
		for total, chance := range asked {
			switch action := answers[total]; {
			case action == nil:
			case *action == pig.Hold:
				end.banks[total] += chance
			default:
				next[total] += chance
			}
		}
		if a.work += len(rolling) * len(odds); a.work > mostWork {
			return end, errVast
		}
		if rolling = next; rolling.Total() < negligible {
			break
		}
	}
	a.turns[from] = end
	return end, nil
}

// answer adds the bot's choice at each total that lacks one. It is nil where the bot errs.
func (a *asker) answer(from scores, rolls int, totals Chances, answers map[int]*pig.Action) error {
	var requests []protocol.Request
	for _, total := range slices.Sorted(maps.Keys(totals)) {
		if _, isKnown := answers[total]; !isKnown {
			position := pig.Position{Score: from[0], Opponents: from[1:a.rules.Players], TurnTotal: total, Rolls: rolls}
			requests = append(requests, protocol.Request{Game: 1 + len(requests), Position: position})
		}
	}
	if requests == nil {
		return nil
	}
	actions := make([]pig.Action, len(requests))
	slips, err := decide(a.player, requests, actions)
	for i, request := range requests {
		answers[request.TurnTotal] = &actions[i]
	}
	for _, slip := range slips {
		answers[requests[slip.Request].TurnTotal] = nil
	}
	return err
}

// decide sets apart the errors after which the bot plays on.
func decide(player arena.Player, requests []protocol.Request, actions []pig.Action) (results.Slips, error) {
	err := player.Decide(requests, actions)
	if slips, ok := errors.AsType[results.Slips](err); ok {
		return slips, nil
	}
	return nil, err
}

// turnsToTarget carries the chance of each set of scores forward, until the game would be void.
func (a *asker) turnsToTarget(ctx context.Context) (Chances, error) {
	const left = 1e-13
	finished, now, holdRules := Chances{}, map[scores]float64{{}: 1}, a.rules.Holds()
	isWiping := losingFaces(a.rules).wipes
	for n, playing := 1, 1.0; playing > left && n <= pig.MaxTurns/a.rules.Players && ctx.Err() == nil; n++ {
		next := map[scores]float64{}
		playing = 0
		carry := func(to scores, chance float64) {
			if isWiping {
				clear(to[1:])
			}
			if chance > 0 {
				next[to], playing = next[to]+chance, playing+chance
			}
		}
		byScores := func(a, b scores) int { return slices.Compare(a[:], b[:]) }
		for _, from := range slices.SortedFunc(maps.Keys(now), byScores) {
			end, err := a.turnFrom(from)
			if a.work += len(end.banks) + 1; err == nil && a.work > mostWork {
				err = errVast
			}
			if err != nil {
				return nil, err
			}
			wiped, leader := from, 1+slices.Index(from[1:], slices.Max(from[1:]))
			wiped[0] = 0
			carry(from, now[from]*end.pigsOut)
			carry(wiped, now[from]*end.wipes)
			for _, points := range slices.Sorted(maps.Keys(end.banks)) {
				to, chance := from, now[from]*end.banks[points]
				if from[0]+points >= a.rules.Target {
					finished[n] += chance
					continue
				}
				to[0], to[leader], _ = holdRules.After(from[0]+points, from[leader])
				carry(to, chance)
			}
		}
		now = next
	}
	return finished, context.Cause(ctx)
}
