// Package checkup tries one bot as a contest would, step by step, and explains what is wrong with it.
package checkup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/cmd/internal/measure"
	"github.com/pigarena/pigarena/cmd/internal/rubric"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

// A process is the Player of a bot that runs as one.
type process interface {
	arena.Player
	Surprise()               // sends a message of an unknown type, and adds unknown fields to later requests
	Chatter() string         // returns the first line that was no reply, or ""
	Finish() *results.Fault  // closes the bot's input, and returns what was wrong with its exit, or nil
	Parameters() [][2]string // returns a function's, and what each gets, if they go by position
}

// A program is the Launcher of such a bot.
type program interface {
	SourceLanguage() string
	StrategyName() string
}

// A checkup is one bot being tried.
type checkup struct {
	arena.Tournament
	Options
	rubric   rubric.Rubric
	launcher arena.Launcher
	// function names the strategy, if the loop is the arena's.
	language, function string
	report             Report
	promised           protocol.Mode
	entry              results.Entry
	isUntested         bool         // there was no time to settle the entry
	answers            []pig.Action // to openingPositions
	fingerprint        string
	perDecision        time.Duration // when it is asked one at a time
}

// isSlow reports whether the bot's own time outweighs that of asking it.
func (c *checkup) isSlow() bool { return c.isUntested || c.perDecision > time.Millisecond/2 }

// isHopeless reports whether a slow bot could not make so many decisions in time. Not trying leaves that to its games.
func (c *checkup) isHopeless(ctx context.Context, decisions int) bool {
	end, isLimited := ctx.Deadline()
	return isLimited && c.isSlow() && time.Duration(decisions)*c.perDecision > time.Until(end)
}

// decisionsPerGame is a little more than most bots make.
func (c *checkup) decisionsPerGame() int { return max(10, c.Settings.Rules.Target/2) }

// Options suit a checkup to someone who is waiting for it.
type Options struct {
	Brief bool             // a bot that is played as sequential, the slowest way, gets only briefGames
	Tell  func(Step) error // if set, is given each step as it ends; its error ends the checkup
	// Deadline, if set, is met by trying less of a slow bot. Only its first start is always waited for.
	Deadline time.Time
}

const briefGames = 500

// A trial is a step before it is taken.
type trial struct {
	name  string
	vital bool    // a fault in it means that the bot cannot play
	share float64 // of the time that is left, or 0 to see to that itself
	try   func(context.Context) (Step, error)
}

func (c *checkup) trials() []trial {
	first := []trial{
		{"build", true, 0, c.build},
		{"start-up", true, 0, c.started(c.startUp)},
		{"replies", true, 0, c.replies},
	}
	surprises := trial{"unknown fields and messages", false, 0.3, c.started(c.surprises)}
	edges := trial{"edge positions", false, 0.3, c.started(c.edges)}
	repeats := trial{"same seed, same play", false, 0.4, c.repeats}
	speed := trial{"speed", false, 0.4, c.started(c.speed)}
	strategy, games := trial{"strategy", false, 0, c.strategy}, trial{"games", false, 0, c.games}
	if c.function != "" {
		return append(first, edges, speed, trial{"depends on", false, 0, c.dependence}, repeats, strategy, games)
	}
	return append(first, surprises, edges, speed, trial{"mode's promise", false, 0, c.promise}, repeats,
		trial{"clean exit", false, 0.7, c.started(c.exit)}, strategy, games)
}

// Check tries the tournament's one entrant under its settings. An error is never the bot's doing.
func Check(ctx context.Context, t arena.Tournament, marking rubric.Rubric, options Options) (*Report, error) {
	bot := t.Entrants[0]
	c := &checkup{Tournament: t, Options: options, rubric: marking, launcher: bot.Launcher}
	c.report = Report{Bot: bot.Name, Rules: t.Settings.Rules, Sandbox: bot.Source.Sandbox, CanPlay: true}
	c.report.File = bot.Source.File
	if source, ok := bot.Launcher.(program); ok {
		c.language, c.function = source.SourceLanguage(), source.StrategyName()
	}
	for _, next := range c.trials() {
		result, err := c.take(ctx, next)
		if err != nil {
			return nil, err
		}
		result.Name = next.name
		isQuoted := func(s Step) bool {
			return s.Fault == results.Raised && s.Output == result.Output && s.Fix == result.Fix
		}
		if result.Fault == results.Raised && slices.ContainsFunc(c.report.Steps, isQuoted) {
			result.Detail, result.Output, result.Fix = result.Detail+", as above", "", ""
		}
		c.report.Steps, c.report.CanPlay = append(c.report.Steps, result), c.report.CanPlay && result.Status != Failed
		if options.Tell != nil {
			if err := options.Tell(result); err != nil {
				return nil, err
			}
		}
	}
	c.report.Entry, c.report.Unsettled, c.report.Pace = c.entry, c.isUntested, c.perDecision
	return &c.report, nil
}

// take makes a step's result of a fault, or of running out of time.
func (c *checkup) take(ctx context.Context, next trial) (Step, error) {
	if !c.report.CanPlay {
		return Step{Status: Skipped}, nil
	}
	limited, cancel := c.within(ctx, next.share)
	defer cancel()
	result, err := next.try(limited)
	fault, isFault := errors.AsType[*results.Fault](err)
	switch {
	case ctx.Err() != nil, err == nil && (limited.Err() == nil || result.Fault == ""): // else we ended the bot
		return result, context.Cause(ctx)
	case limited.Err() != nil || errors.Is(err, errNoTime):
		return c.noTime(), nil
	case !isFault:
		return result, err
	}
	step := warning("the bot ", fault.Notice("", ""))
	if fault.Kind != results.Raised { // which says where itself
		step.Detail += result.Detail
	}
	if next.vital {
		step.Status = Failed
	}
	return step, nil
}

var errNoTime = errors.New("the checkup's time is up")

// within returns a context that ends after a share of the time that is left.
func (c *checkup) within(ctx context.Context, share float64) (context.Context, context.CancelFunc) {
	if c.Deadline.IsZero() || share == 0 {
		return context.WithCancel(ctx)
	}
	return context.WithTimeoutCause(ctx, time.Duration(share*float64(time.Until(c.Deadline))), errNoTime)
}

func (c *checkup) noTime() Step {
	c.report.Hurried = true
	return Step{Status: Skipped, Detail: "the bot is too slow for this to fit the time"}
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
	return c.launcher.Launch(ctx, c.Settings.Hello(seed), c.Settings.Limits)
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
	source := c.Entrants[0].Source
	if source.Hash == "" { // it could not be built, and launching it only says why
		_, err := c.launch(ctx, 0)
		if source.File != "" {
			return Step{Detail: " (it starts at " + source.File + ")"}, err
		}
		return Step{}, err
	}
	detail := cmp.Or(c.language, "ready to run")
	if c.report.Sandbox != "" {
		detail += fmt.Sprintf(", sandbox: %s", c.report.Sandbox)
	}
	if doubt, exists := source.Doubt(); exists {
		return warning(detail+"; the folder ", doubt), nil
	} else if source.File != "" {
		detail += "; the file that runs is " + source.File
	}
	return passed("%s", detail), nil
}

func (c *checkup) startUp(player arena.Player) (Step, error) {
	c.promised, c.report.Mode = player.Mode(), player.Mode()
	p, isProcess := player.(process)
	if c.function == "" || !isProcess {
		return passed("says ready, as %s", player.Mode()), nil
	}
	var gifts []string
	step := passed("found %s()", c.function)
	for _, parameter := range p.Parameters() {
		gifts = append(gifts, parameter[0]+" gets "+parameter[1])
		if parameter[0] != parameter[1] && slices.Contains(parameterNames, parameter[0]) {
			step.Status, step.Fix = Warning, "to have them go by name, use only "+strings.Join(parameterNames, ", ")
		}
	}
	if gifts != nil {
		step.Detail += ", whose parameters go by position: " + strings.Join(gifts, ", ")
	}
	return step, nil
}

var parameterNames = []string{"my_score", "opponent_score", "turn_total", "goal", "rolls"}

func (c *checkup) admitted(launcher arena.Launcher) measure.Bot {
	return measure.Bot{Settings: c.Settings, Entry: c.entry, Live: launcher, Workers: c.Workers}
}
