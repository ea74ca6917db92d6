package measure

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/arena/solver"
	"github.com/pigarena/pigarena/bots"
	"github.com/pigarena/pigarena/results"
)

// NearOptimalRate is the share of wins against optimal play from which a bot is within a hair of it.
// The best published formula for classic Pig, keep-pace, gets 49.54%.
const NearOptimalRate = 0.498

// The first few games rule most bots out. The others are enough, as subtracting luck leaves such a bot little error.
const fewGames, enoughGames = 200, 4000

// A Rival is a bot with its result against optimal play.
type Rival struct {
	Name   string
	Result Result
}

// NearOptimal returns, by name, the bots that are known to reach the NearOptimalRate. All must have the same settings.
// There are none under rules that have no solution. workers may be 0.
func NearOptimal(ctx context.Context, field []Bot, workers int) ([]Rival, error) {
	if len(field) == 0 {
		return nil, nil
	}
	rules := field[0].Settings.Rules
	solution, err := solver.Solve(ctx, rules)
	if solution == nil {
		return nil, err
	}
	optimal, rivals := solution.Turns(), make([]Rival, len(field))
	group, ctx := errgroup.WithContext(ctx)
	room := max(1, bots.MaxWorkers(rules.Players))
	group.SetLimit(min(cmp.Or(workers, room), room, 2*runtime.GOMAXPROCS(0)))
	for i, bot := range field {
		group.Go(func() (err error) {
			brief, cancel := context.WithTimeoutCause(ctx, likenessTime, errSlow)
			defer cancel()
			rivals[i].Name = bot.Entry.Name
			if rivals[i].Result, err = bot.againstOptimal(brief, optimal); errors.Is(err, errSlow) {
				return nil
			}
			return err
		})
	}
	err = group.Wait()
	rivals = slices.DeleteFunc(rivals, func(r Rival) bool { return r.Result.WinRate-r.Result.Error < NearOptimalRate })
	slices.SortFunc(rivals, func(a, b Rival) int { return cmp.Compare(a.Name, b.Name) })
	return rivals, err
}

// againstOptimal asks for no table that the bot has not given yet.
func (b Bot) againstOptimal(ctx context.Context, optimal *solver.Turns) (Result, error) {
	result := Result{Opponent: "optimal"}
	if policy := Policy(b.Settings.Rules, b.Entry); policy != nil {
		first, second, ok := solver.Pair(policy.Turns(), optimal)
		if result.WinRate, result.Exact = (first+second)/2, ok; ok {
			return result, nil
		}
	}
	t, err := b.Table("optimal")
	if err != nil {
		return result, err
	}
	t.Settings.Seed, t.Settings.Games, t.Settings.Scoring, t.Workers = "likeness", fewGames, results.Adjusted, 1
	if first, err := result.of(ctx, t); err != nil || first.WinRate+2*first.Error < NearOptimalRate {
		return Result{}, err
	}
	t.Settings.Games = enoughGames
	return result.of(ctx, t)
}

// Turns returns those of a bot that has given its answers, from an entry that has been checked, or nil.
func Turns(rules pig.Rules, entry results.Entry) *solver.Turns {
	if policy := Policy(rules, entry); policy != nil {
		return policy.Turns()
	} else if table, err := solver.ReadTable(rules, entry.Table); err == nil {
		all, _ := table.Turns()
		return all
	}
	return nil
}

// Policy returns a pure bot's, from an entry that has been checked, or nil.
func Policy(rules pig.Rules, entry results.Entry) *solver.Policy {
	if policy, err := solver.ReadPolicy(rules, entry.Policy); err == nil {
		return policy
	} else if table, err := solver.ReadTable(rules, entry.Table); err == nil { // as under a final round
		return table.Policy()
	}
	return nil
}
