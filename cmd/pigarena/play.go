package main

import (
	"bufio"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"
	"github.com/urfave/cli/v2"

	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/arena/solver"
	"github.com/pigarena/pigarena/bots"
	"github.com/pigarena/pigarena/cmd/internal/cmdline"
	"github.com/pigarena/pigarena/cmd/internal/parlour"
	"github.com/pigarena/pigarena/cmd/internal/terminal"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

func playCommand(out *terminal.Console) *cli.Command {
	return &cli.Command{
		Name:      "play",
		Usage:     "play Pig in the terminal, against bots or people",
		ArgsUsage: "[BOT...] [--humans N]",
		Description: `Type r or just Enter to roll, h to hold, ? for a hint and q to quit. A BOT is
easy, medium, hard or anything that "pigarena run" takes; medium fills empty seats.

Examples:
  # against medium
  pigarena play
  pigarena play hard --hints
  pigarena play mybot.py --humans 2 --final-round`,
		Flags: slices.Concat(ruleFlags(), seedFlags(), limitFlags(), processFlags(), []cli.Flag{
			cmdline.Text(general, "humans", "`N` people share the keyboard", "1"),
			cmdline.Switch(general, "hints", "show the chance to win after each choice"),
		}),
		Action: cmdline.Interruptible(action(out, play)),
	}
}

func play(o *options, out *terminal.Console) error {
	settings, humans, opponents := o.settings(), 1, o.Args().Slice()
	parse(o, "humans", &humans, between(0, pig.MaxPlayers))
	for humans+len(opponents) < settings.Rules.Players && o.err == nil {
		opponents = append(opponents, "medium")
	}
	seats := humans + len(opponents)
	if seats > pig.MaxPlayers || (o.IsSet("players") && seats != settings.Rules.Players) {
		o.fail(fmt.Errorf("%s and %s are too many for the table: it seats up to %d, or as many as --players says",
			english.Plural(humans, "person", "people"), english.Plural(len(opponents), "bot", ""), pig.MaxPlayers))
	}
	settings.Rules.Players = seats
	specs := o.specs(opponents...)
	if uncovered := solver.Covers(settings.Rules); uncovered != nil && (o.Bool("hints") || slices.Contains(opponents, "optimal")) {
		o.fail(fmt.Errorf("hints and the bot optimal need the solver, but %w: play hard, without --hints", uncovered))
	}
	if o.fail(cmp.Or(settings.Validate(), missingBot(specs))); o.err != nil {
		return o.err
	}
	s, err := openBots(o, out, settings, specs, o.botOptions())
	if err != nil {
		return err
	}
	defer s.close()
	out.EndProgress()
	if err := s.tryStarting(o.Context.Context, out, specs); err != nil {
		return err
	}
	var guests []parlour.Guest
	for n := range humans {
		guests = append(guests, parlour.Guest{Name: fmt.Sprint("Player ", n+1)})
	}
	for _, bot := range s.Entrants {
		guests = append(guests, parlour.Guest{Name: bot.Name, Launcher: bot.Launcher})
	}
	game, steps, err := parlour.New(o.Context.Context, settings, guests, rand.New(rand.NewChaCha8(sha256.Sum256([]byte(settings.Seed)))))
	if err != nil {
		return err
	}
	defer game.Close()
	return terminalGame{game, out, typedLines(), o.Bool("hints")}.play(o.Context.Context, steps)
}

// tryStarting refuses a bot that cannot start, which would hand the game to the others.
func (s *stable) tryStarting(ctx context.Context, out *terminal.Console, specs []bots.Spec) error {
	for i, bot := range s.Entrants {
		player, err := bot.Launcher.Launch(ctx, protocol.Hello{Rules: s.Settings.Rules}, s.Settings.Limits)
		if fault, ok := errors.AsType[*results.Fault](err); ok && ctx.Err() == nil {
			warnOfFault(out, bot.Name+" "+fault.Message, fault.Output, fault.Advice)
			return cannotPlay(bot.Name, specs[i])
		} else if err != nil {
			return cmp.Or(context.Cause(ctx), err)
		}
		player.Close()
	}
	return nil
}

// typedLines reads apart from the game, so that Ctrl-C need not wait for Enter.
func typedLines() <-chan string {
	lines := make(chan string)
	go func() {
		defer close(lines)
		for input := bufio.NewScanner(os.Stdin); input.Scan(); {
			lines <- strings.ToLower(strings.TrimSpace(input.Text()))
		}
	}()
	return lines
}

type terminalGame struct {
	*parlour.Game
	out   *terminal.Console
	typed <-chan string
	hints bool
}

var errQuit = errors.New("quit")

func (g terminalGame) play(ctx context.Context, steps []parlour.Step) error {
	lines := []string{fmt.Sprintf("Playing %v. Type r or just Enter to roll, h to hold, ? for a hint and q to quit.", g.Rules)}
	for _, round := range g.RollOff {
		lines = append(lines, "Roll-off: "+pairUp(round.Names, round.Faces))
	}
	err := g.out.Print(append(lines, g.Guests[0].Name+" starts.", "")...)
	for err == nil {
		if err = g.out.Print(g.narrate(steps)...); err != nil || g.State().Over() {
			break
		}
		var action pig.Action
		if action, err = g.ask(ctx); err == nil {
			steps, err = g.Choose(action)
		}
	}
	switch winner := g.State().Winner(); {
	case errors.Is(err, errQuit):
		return nil
	case err != nil:
		return err
	case winner == pig.Nobody:
		return g.out.Print("The game reached the limit of turns, and is void.")
	default:
		return g.out.Print(g.Guests[winner].Name + " wins!")
	}
}

func pairUp(names []string, numbers []int) string {
	pairs := make([]string, len(names))
	for i, name := range names {
		pairs[i] = fmt.Sprintf("%s (%d)", name, numbers[i])
	}
	return strings.Join(pairs, ", ")
}

func (g terminalGame) narrate(steps []parlour.Step) (lines []string) {
	var names []string
	for _, guest := range g.Guests {
		names = append(names, guest.Name)
	}
	for _, step := range steps {
		line := names[step.Seat]
		if step.Dice != nil {
			line += " rolls " + joinInts(step.Dice, " and ")
		}
		if step.Dice != nil && step.Outcome != "" {
			line += ", and"
		}
		lines = append(lines, line+map[string]string{
			"":                     fmt.Sprintf(": %d this turn", step.Total),
			pig.Held.String():      fmt.Sprintf(" holds %d.", step.Total),
			pig.PiggedOut.String(): " pigs out.",
			pig.Wiped.String():     " loses the whole score.",
			pig.Forfeited.String(): " drops out: it " + step.Message,
		}[step.Outcome])
		if step.Scores != nil {
			lines = append(lines, "Scores: "+pairUp(names, step.Scores), "")
		}
	}
	return lines
}

func (g terminalGame) ask(ctx context.Context) (pig.Action, error) {
	state := g.State()
	position := state.Position()
	prompt := fmt.Sprintf("%s: roll, or hold for a score of %d?", g.Guests[state.Seat()].Name, position.Score+position.TurnTotal)
	if position.InFinalRound {
		prompt = fmt.Sprintf("Final round, with %d to beat. %s", position.BestOpponent(), prompt)
	}
	for hint := g.hints; ; {
		if hint {
			if err := g.out.Print(g.hint(ctx)); err != nil {
				return 0, err
			}
		}
		if err := g.out.Prompt(prompt); err != nil {
			return 0, err
		}
		select {
		case <-ctx.Done():
			return 0, context.Cause(ctx)
		case line, more := <-g.typed:
			if !more || !g.out.OnTerminal() {
				fmt.Fprintln(g.out) // which a terminal's echo of Enter would have done
			}
			switch hint = line == "?" || line == "hint"; {
			case !more:
				return 0, errors.New("the input ended before the game did")
			case line == "" || line == "r" || line == "roll":
				return pig.Roll, nil
			case line == "h" || line == "hold":
				return pig.Hold, nil
			case line == "q" || line == "quit":
				return 0, errQuit
			case !hint:
				_ = g.out.Print("Type r to roll, h to hold, ? for a hint or q to quit.") // the next prompt reports any error
			}
		}
	}
}

func (g terminalGame) hint(ctx context.Context) string {
	best, err := solver.Optimal(ctx, g.Rules)
	if err != nil {
		return fmt.Sprintf("There is no hint: %v.", err)
	}
	roll, hold := g.Chances(best)
	return fmt.Sprintf("Chance to win: %.1f%% if you roll, %.1f%% if you hold.", 100*roll, 100*hold)
}
