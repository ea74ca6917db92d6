package present

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"

	"github.com/pigarena/pigarena/arena/cluster"
	"github.com/pigarena/pigarena/cmd/internal/contest"
	"github.com/pigarena/pigarena/cmd/internal/measure"
	"github.com/pigarena/pigarena/cmd/internal/terminal"
	"github.com/pigarena/pigarena/results"
)

// Events writes what a use case reports to stderr.
func Events(out *terminal.Console) contest.Events {
	return contest.Events{
		OnProgress: out.Progress,
		OnActivity: watchWorkers(out),
		OnPlan:     func(plan contest.Plan) { out.Tell(describePlan(plan)...) },
		OnNotice: func(notice results.Notice) {
			if notice.Kind == contest.GuessableSeed {
				notice.Message += `; for a contest, get one from "pigarena seed"`
			}
			if notice.Kind == contest.KeyMade {
				out.Tell(notice.Message)
			} else {
				out.Warn(notice)
			}
		},
	}
}

func describePlan(plan contest.Plan) []string {
	lines := []string{"About to run these bots:"}
	for _, spec := range plan.Bots {
		line := "  " + spec.Name + ": " + spec.String()
		if spec.Command != "" {
			line += " (in " + cmp.Or(spec.Dir, ".") + ")"
		}
		lines = append(lines, line)
	}
	if plan.Unconfined {
		return append(lines, "The sandbox is off.")
	} else if len(plan.AllowRead) > 0 {
		return append(lines, "They may also read: "+strings.Join(plan.AllowRead, ", "))
	}
	return lines
}

// watchWorkers puts the workers on the bar, and writes a line when their number changes or, with no bar, now and then.
func watchWorkers(out *terminal.Console) func(cluster.Activity) {
	workers, said := -1, time.Time{}
	return func(a cluster.Activity) {
		games := english.Plural(int(a.GamesPerSecond), "game", "")
		text := fmt.Sprintf("Workers: %d, with %s; %s a second", a.Workers, english.Plural(a.Slots, "slot", ""), games)
		out.Annotate(fmt.Sprintf(", %s, %s/s", english.Plural(a.Workers, "worker", ""), games))
		if a.Workers == 0 {
			text = `There are no workers. Waiting for one: start "pigarena worker --hub TOKEN" with the worker's token.`
		}
		if a.Workers != workers || (!out.ShowsProgress() && time.Since(said) > time.Minute) {
			workers, said = a.Workers, time.Now()
			out.Say("%s", text)
		}
	}
}

// Likenesses tells the organiser, and only the organiser, which bots play alike.
func Likenesses(ctx context.Context, out *terminal.Console, class []measure.Bot, workers int) error {
	waiting := time.AfterFunc(2*time.Second, func() { out.Say("Looking for bots that play alike...") })
	defer waiting.Stop()
	found, neighbours, err := measure.Likenesses(ctx, class, workers)
	if err != nil {
		return err
	}
	near, err := measure.NearOptimal(ctx, class, workers)
	waiting.Stop()
	if len(found) > 0 {
		out.Say("These bots made the same choices in %d test games. "+
			"That is a fact to look at, not an accusation: simple strategies often coincide.", measure.LikenessGames)
	}
	for _, likeness := range found {
		like := "identical"
		if likeness.Starter {
			like = "like the unchanged starter"
		} else if likeness.House != "" {
			like = "like the house bot " + likeness.House
		}
		out.Say("  %s: %s", like, strings.Join(likeness.Bots, ", "))
	}
	if len(neighbours) > 0 {
		out.Say("Each bot's nearest neighbour, by how often they choose alike where both have played alike so far:")
		var rows [][]string
		for _, n := range neighbours {
			// Rounded down, so that only the same play gets 100.
			rows = append(rows, []string{"  " + n.Bot, n.Nearest, fmt.Sprintf("%.1f%%", math.Floor(1000*n.Alike)/10)})
		}
		out.TellColumns(rows, "llr")
	}
	if len(near) > 0 {
		out.Say("These bots win at least %.1f%% against optimal play, which wins 50%% against itself. "+
			"That is a fact to look at, not an accusation: a policy can be pasted, and it can be worked out.",
			100*measure.NearOptimalRate)
	}
	for _, bot := range near {
		out.Say("  %s: %v", bot.Name, bot.Result)
	}
	return err
}
