// Package checkup tries one bot as a contest would, step by step, and explains what is wrong with it.
package checkup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/bots"
	"github.com/pigarena/pigarena/cmd/internal/measure"
	"github.com/pigarena/pigarena/cmd/internal/rubric"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

// A process is the Player of a bot that runs as one.
type process interface {
	arena.Player
	Surprise()              // sends a message of an unknown type, and adds unknown fields to later requests
	Chatter() string        // returns the first line that was no reply, or ""
	Finish() *results.Fault // closes the bot's input, and returns what was wrong with its exit, or nil
}

// A checkup is one bot being tried.
type checkup struct {
	arena.Tournament
	rubric      rubric.Rubric
	launcher    arena.Launcher
	language    string
	brief       bool
	report      Report
	entry       results.Entry
	answers     []pig.Action // to openingPositions
	fingerprint string
}

// Options suit a checkup to someone who is waiting for it.
type Options struct {
	Brief bool             // a bot that is played as sequential, the slowest way, gets only briefGames
	Tell  func(Step) error // if set, is given each step as it ends; its error ends the checkup
}

const briefGames = 500

// Check tries the tournament's one entrant under its settings. An error is never the bot's doing.
func Check(ctx context.Context, t arena.Tournament, marking rubric.Rubric, options Options) (*Report, error) {
	bot := t.Entrants[0]
	c := &checkup{Tournament: t, rubric: marking, brief: options.Brief, launcher: bot.Launcher}
	c.report = Report{Bot: bot.Name, Rules: t.Settings.Rules, Sandbox: bot.Source.Sandbox, CanPlay: true}
	if source, ok := bot.Launcher.(interface{ SourceLanguage() string }); ok {
		c.language = source.SourceLanguage()
	}
	for _, step := range []struct {
		name  string
		vital bool // a fault in it means that the bot cannot play
		try   func(context.Context) (Step, error)
	}{
		{"build", true, c.build},
		{"start-up", true, c.started(c.startUp)},
		{"replies", true, c.replies},
		{"unknown fields and messages", false, c.started(c.surprises)},
		{"edge positions", false, c.started(c.edges)},
		{"mode's promise", false, c.promise},
		{"same seed, same play", false, c.repeats},
		{"speed", false, c.started(c.speed)},
		{"clean exit", false, c.started(c.exit)},
		{"strategy", false, c.strategy},
		{"games", false, c.games},
	} {
		result := Step{Status: Skipped}
		if c.report.CanPlay {
			var err error
			result, err = step.try(ctx)
			if fault, ok := errors.AsType[*results.Fault](err); ok && ctx.Err() == nil {
				where := result.Detail
				result = warning("the bot ", fault.Notice("", ""))
				result.Detail += where
				if step.vital {
					result.Status = Failed
				}
			} else if err != nil {
				return nil, cmp.Or(context.Cause(ctx), err)
			}
		}
		result.Name = step.name
		c.report.Steps, c.report.CanPlay = append(c.report.Steps, result), c.report.CanPlay && result.Status != Failed
		if options.Tell != nil {
			if err := options.Tell(result); err != nil {
				return nil, err
			}
		}
	}
	return &c.report, nil
}

// Unfit returns the report on something that is no bot at all.
func Unfit(name string, rules pig.Rules, reason error) *Report {
	return &Report{Bot: name, Rules: rules, Steps: []Step{{Name: "build", Status: Failed, Detail: reason.Error()}}}
}

func passed(format string, args ...any) Step {
	return Step{Status: Passed, Detail: fmt.Sprintf(format, args...)}
}

func mistake(detail, output, fix string) Step {
	return Step{Status: Warning, Detail: detail, Output: output, Fix: fix}
}

func (c *checkup) launch(ctx context.Context, seed int) (arena.Player, error) {
	return c.launcher.Launch(ctx, protocol.Hello{Rules: c.Settings.Rules, Seed: seed}, c.Settings.Limits)
}

// started gives a step a fresh player.
func (c *checkup) started(try func(arena.Player) (Step, error)) func(context.Context) (Step, error) {
	return func(ctx context.Context) (Step, error) {
		player, err := c.launch(ctx, 1)
		if err != nil {
			return Step{}, err
		}
		defer player.Close()
		return try(player)
	}
}

func (c *checkup) build(ctx context.Context) (Step, error) {
	if c.Entrants[0].Source.Hash == "" { // it could not be built, and launching it only says why
		_, err := c.launch(ctx, 0)
		return Step{}, err
	}
	detail := cmp.Or(c.language, "ready to run")
	if c.report.Sandbox != "" {
		detail += fmt.Sprintf(", sandbox: %s", c.report.Sandbox)
	}
	return passed("%s", detail), nil
}

func (c *checkup) startUp(player arena.Player) (Step, error) {
	c.report.Mode = player.Mode()
	return passed("says ready, as %s", player.Mode()), nil
}

// replies has the arena admit the bot, so that the verdict is the contest's own.
func (c *checkup) replies(ctx context.Context) (Step, error) {
	var witness witness
	watched := measure.Proxy{Launcher: c.launcher, Note: witness.note}
	t, err := measure.Table(c.Settings, arena.Entrant{Name: "it", Launcher: watched}, "easy")
	if err != nil {
		return Step{}, err
	}
	t.Progress = c.Progress
	entries, err := t.Admit(ctx)
	if errors.Is(err, arena.ErrTooFewBots) && witness.fault != nil {
		return Step{}, witness.fault
	} else if err != nil {
		return Step{}, err
	}
	c.entry = entries[slices.IndexFunc(entries, func(e results.Entry) bool { return e.Name == "it" })]
	switch {
	case witness.fault != nil:
		return warning("the bot would be admitted, but it had a fault, which forfeits a game: it ",
			witness.fault.Notice("", "")), nil
	case witness.chatter != "":
		return mistake("the bot prints lines that are no replies; the arena ignores them",
			witness.chatter, "print debugging with "+bots.IdiomsOf(c.language).Debug), nil
	}
	return passed("answers every request of its trial games"), nil
}

// A witness keeps the last fault and the chatter of a bot's players.
type witness struct {
	mu      sync.Mutex
	fault   *results.Fault
	chatter string
}

func (w *witness) note(player arena.Player, err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if fault, ok := errors.AsType[*results.Fault](err); ok {
		w.fault = fault
	}
	if p, ok := player.(process); ok && w.chatter == "" {
		w.chatter = p.Chatter()
	}
}

func (c *checkup) promise(context.Context) (Step, error) {
	switch {
	case c.report.Mode != protocol.Pure:
		return passed("%s promises nothing that could be broken here", c.report.Mode), nil
	case c.entry.Mode == protocol.Sequential:
		return mistake("the bot "+c.entry.Notice().Message, "",
			"if it is meant to be random or to count rolls, write "+bots.IdiomsOf(c.language).Mode), nil
	case c.entry.Warning != "":
		return warning("the bot ", c.entry.Notice()), nil
	}
	return passed("pure: a position always gets the same answer"), nil
}

func (c *checkup) admitted(launcher arena.Launcher) measure.Bot {
	return measure.Bot{Settings: c.Settings, Entry: c.entry, Live: launcher, Workers: c.Workers}
}

func (c *checkup) games(ctx context.Context) (Step, error) {
	var witness witness
	if c.brief && c.entry.Mode == protocol.Sequential {
		c.rubric.Games = min(c.rubric.Games, briefGames)
	}
	measured, err := c.rubric.Measure(ctx, c.admitted(measure.Proxy{Launcher: c.launcher, Note: witness.note}))
	if err != nil {
		return Step{}, err
	}
	c.report.WinRates = measured
	if witness.fault == nil {
		return passed("no faults"), nil
	}
	step := warning("the bot forfeits games: it ", witness.fault.Notice("", ""))
	if !slices.ContainsFunc(measured, func(r measure.Result) bool { return r.Wins > 0 }) {
		step.Status, step.Detail = Failed, "the bot faults so often that it wins no game: it "+witness.fault.Message
	}
	return step, nil
}
