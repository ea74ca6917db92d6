package checkup

// The steps in which the arena itself tries the bot.

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/bots"
	"github.com/pigarena/pigarena/cmd/internal/measure"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

// replies has the arena admit the bot, so that the verdict is the contest's own.
func (c *checkup) replies(ctx context.Context) (_ Step, err error) {
	var seen witness
	limited, cancel := c.within(ctx, 0.5)
	defer cancel()
	c.entry, err = measure.Admit(limited, c.Settings, seen.watch(c.launcher), c.Progress)
	if c.isUntested = errors.Is(err, errNoTime); c.isUntested {
		c.entry = results.Entry{Mode: c.promised}
		if c.promised == protocol.Auto {
			c.entry = results.Entry{Mode: protocol.Sequential, Found: results.InDoubt}
		}
	}
	c.report.DependsOn = c.entry.Found
	switch {
	case errors.Is(err, arena.ErrTooFewBots) && seen.fault != nil:
		return Step{}, seen.fault
	case err != nil && (!c.isUntested || (seen.fault == nil && seen.decisions == 0)):
		return Step{}, err
	case seen.fault != nil && c.isUntested:
		return warning("the bot had a fault, which forfeits a game: it ", seen.fault.Notice("", "")), nil
	case seen.fault != nil:
		return warning("the bot would be admitted, but it had a fault, which forfeits a game: it ",
			seen.fault.Notice("", "")), nil
	case seen.chatter != "" && c.function == "":
		return mistake("the bot prints lines that are no replies; the arena ignores them",
			seen.chatter, "print debugging with "+bots.IdiomsOf(c.language).Debug), nil
	}
	return passed("answers every request of its trial games"), nil
}

// A witness keeps the last fault, the chatter and the number of decisions of a bot's players.
type witness struct {
	mu        sync.Mutex
	fault     *results.Fault
	chatter   string
	decisions int
}

func (w *witness) watch(bot arena.Launcher) arena.Launcher {
	return measure.Proxy{Launcher: bot, Note: w.note}
}

func (w *witness) note(player arena.Player, decisions int, err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if fault, ok := errors.AsType[*results.Fault](err); ok && !fault.Shared {
		w.fault = fault
	} else if err == nil {
		w.decisions += decisions
	}
	if p, ok := player.(process); ok && w.chatter == "" {
		w.chatter = p.Chatter()
	}
}

var findings = map[results.Finding]string{
	results.OnScores: "the scores and the turn total alone, so its results %s",
	results.OnRolls:  "the number of rolls too, and its results %s",
	results.OnChance: "chance too, but it remembers nothing, so its results %s",
	results.OnMemory: "what it remembers of earlier calls (or a clock, or a generator that the arena cannot seed)" +
		", so it plays every game, which takes longer",
}

func (c *checkup) isShortOfTime() bool {
	return !c.Deadline.IsZero() && time.Until(c.Deadline) < time.Minute
}

// tabulate gives the entry a table of the bot's answers, if it can have one and there is time.
func (c *checkup) tabulate(ctx context.Context) (isLate bool, err error) {
	// The last turns of a final round make any table but the plainest take many seconds.
	if c.Settings.Rules.FinalRound && c.entry.Found != results.OnScores && c.isShortOfTime() {
		isLate = c.admitted(c.launcher).MayHaveTable()
		c.Settings.Scoring = results.Exact
		return isLate, nil
	}
	limited, cancel := c.within(ctx, 0.5)
	defer cancel()
	bot, err := c.admitted(c.launcher), errNoTime
	if target := c.Settings.Rules.Target; !bot.MayHaveTable() || !c.isHopeless(limited, 10*target*target) {
		bot, err = bot.Tabulated(limited)
	}
	c.Settings.Scoring = results.Exact // so that it is not asked again
	if errors.Is(err, errNoTime) {
		c.report.Hurried = true
		return true, nil
	}
	c.entry = bot.Entry
	return false, err
}

// dependence says in plain words what was found out about a bot that promised nothing.
func (c *checkup) dependence(ctx context.Context) (Step, error) {
	if c.isUntested {
		return Step{}, errNoTime
	}
	isLate, err := c.tabulate(ctx)
	if err != nil {
		return Step{}, err
	}
	c.report.DependsOn = c.entry.Found
	switch found := c.entry.Found; {
	case found == results.InDoubt:
		return warning("not known: the bot ", c.entry.Notice()), nil
	case found == results.OnMemory:
		return passed("%s", findings[found]), nil
	case c.entry.Answers() == nil && !isLate:
		return passed(findings[found], "come from many games at once"), nil
	case found == results.OnChance:
		return passed(findings[found], "can be computed from a sample of its answers"), nil
	}
	return passed(findings[c.entry.Found], "can be computed exactly"), nil
}

func (c *checkup) promise(ctx context.Context) (Step, error) {
	switch {
	case c.promised == protocol.Auto:
		step, err := c.dependence(ctx)
		step.Detail = "none; it depends on " + step.Detail
		return step, err
	case c.promised != protocol.Pure:
		return passed("%s promises nothing that could be broken here", c.promised), nil
	case c.isUntested:
		return Step{}, errNoTime
	case c.entry.Mode == protocol.Sequential || c.entry.Found == results.OnRolls || c.entry.Found == results.OnChance:
		return mistake("the bot "+c.entry.Notice().Message, "",
			"if it is meant to be random or to count rolls, write "+bots.IdiomsOf(c.language).Mode), nil
	case c.entry.Warning != "":
		return warning("the bot ", c.entry.Notice()), nil
	}
	return passed("pure: a position always gets the same answer"), nil
}

func (c *checkup) games(ctx context.Context) (Step, error) {
	var seen witness
	if c.promised != protocol.Auto && c.isShortOfTime() {
		c.Settings.Scoring = results.Exact // so that it is not asked for a table, for which its loop is too slow
	} else if _, err := c.tabulate(ctx); err != nil {
		return Step{}, err
	}
	if c.Brief && c.entry.Mode == protocol.Sequential {
		c.rubric.Games = min(c.rubric.Games, briefGames)
	}
	measured, err := c.measureInTime(ctx, &seen)
	if err != nil && (seen.fault == nil || !errors.Is(err, errNoTime)) {
		return Step{}, err
	}
	c.report.WinRates = measured
	if notice := c.entry.Notice(); notice.Kind == results.Errs {
		return warning("the bot loses each game in which it errs: it ", notice), nil
	} else if seen.fault == nil {
		return passed("no faults"), nil
	}
	step := warning("the bot forfeits games: it ", seen.fault.Notice("", ""))
	if !c.report.Hurried && !slices.ContainsFunc(measured, func(r measure.Result) bool { return r.Wins > 0 }) {
		step.Status, step.Detail = Failed, "the bot faults so often that it wins no game: it "+seen.fault.Message
	}
	return step, nil
}

// measureInTime tries for all of the rubric's games, so that a quick bot's result owes nothing to the clock. A slow
// one plays as many as its speed allows.
func (c *checkup) measureInTime(ctx context.Context, seen *witness) ([]measure.Result, error) {
	const leastGames = 10
	attempt := func(share float64) ([]measure.Result, error) {
		limited, cancel := c.within(ctx, share)
		defer cancel()
		return c.rubric.Measure(limited, c.admitted(seen.watch(c.launcher)))
	}
	if c.entry.Answers() != nil || c.Deadline.IsZero() { // with a table, the bot has no part in the time
		return attempt(0)
	}
	decisions := int(time.Until(c.Deadline) / max(c.perDecision, 1))
	if !c.isSlow() {
		measured, err := attempt(0.55)
		if !errors.Is(err, errNoTime) {
			return measured, err
		}
		decisions = seen.decisions * 2 / 3
	}
	perGame := c.decisionsPerGame() * max(1, len(c.rubric.Opponents))
	if games := decisions / perGame * 3 / 4; games < c.rubric.Games {
		c.rubric.Games, c.report.Hurried = games, true
		if games < leastGames {
			return nil, errNoTime
		}
	}
	return attempt(1)
}
