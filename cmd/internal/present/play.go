package present

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/arena/solver"
	"github.com/pigarena/pigarena/cmd/internal/livegame"
	"github.com/pigarena/pigarena/cmd/internal/rulebook"
	"github.com/pigarena/pigarena/cmd/internal/terminal"
)

// typedLines reads apart from the game, so that Ctrl-C need not wait for Enter.
func typedLines(keyboard io.Reader) <-chan string {
	lines := make(chan string)
	go func() {
		defer close(lines)
		for input := bufio.NewScanner(keyboard); input.Scan(); {
			lines <- strings.ToLower(strings.TrimSpace(input.Text()))
		}
	}()
	return lines
}

type terminalGame struct {
	*livegame.Game
	out   *terminal.Console
	typed <-chan string
	hints bool
}

var errQuit = errors.New("quit")

// Play leads people through a game that has begun with these steps, by what they type.
func Play(ctx context.Context, out *terminal.Console, keyboard io.Reader, game *livegame.Game,
	steps []livegame.Step, hints bool) error {
	g := terminalGame{game, out, typedLines(keyboard), hints}
	const keys = "Type r or just Enter to roll, h to hold, ? for a hint and q to quit."
	lines := []string{fmt.Sprintf("Playing %v. %s", g.Rules, keys)}
	if g.Rules.House != nil {
		lines = append(append(lines, rulebook.Sentences(g.Rules)...), "")
	}
	for _, round := range g.RollOff {
		lines = append(lines, "Roll-off: "+pairUp(round.Names, round.Faces))
	}
	err := g.out.Print(append(lines, g.Players[0].Name+" starts.", "")...)
	for err == nil {
		if err = g.out.Print(g.narrate(steps)...); err != nil || g.State().Over() {
			break
		}
		var action pig.Action
		if action, err = g.ask(ctx); err == nil {
			steps, err = g.Choose(action)
		}
	}
	switch {
	case errors.Is(err, errQuit):
		return nil
	case err != nil:
		return err
	case g.State().Winner() == pig.Nobody:
		return g.out.Print("The game reached the limit of turns, and is void.")
	}
	return g.out.Print(g.Players[g.State().Winner()].Name + " wins!")
}

func pairUp(names []string, numbers []int) string {
	pairs := make([]string, len(names))
	for i, name := range names {
		pairs[i] = fmt.Sprintf("%s (%d)", name, numbers[i])
	}
	return strings.Join(pairs, ", ")
}

func (g terminalGame) narrate(steps []livegame.Step) (lines []string) {
	var names []string
	for _, player := range g.Players {
		names = append(names, player.Name)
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
		for _, rule := range step.Rules {
			lines = append(lines, "  Rule: "+rule)
		}
		lines = append(lines, step.Details...)
		if step.Scores != nil {
			lines = append(lines, "Scores: "+pairUp(names, step.Scores), "")
		}
	}
	return lines
}

func (g terminalGame) ask(ctx context.Context) (pig.Action, error) {
	name, position := g.Players[g.State().Seat()].Name, g.State().Position()
	held := *g.State() // a copy, on which any hold rule shows
	held.Hold()
	prompt := fmt.Sprintf("%s: roll, or hold for a score of %d?", name, held.Scores()[g.State().Seat()])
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
			hint = line == "?" || line == "hint"
			switch {
			case !more:
				return 0, errors.New("the input ended before the game did")
			case line == "" || line == "r" || line == "roll":
				return pig.Roll, nil
			case line == "h" || line == "hold":
				return pig.Hold, nil
			case line == "q" || line == "quit":
				return 0, errQuit
			case !hint:
				_ = g.out.Print("Type r to roll, h to hold, ? for a hint or q to quit.") // the prompt reports any error
			}
		}
	}
}

func (g terminalGame) hint(ctx context.Context) string {
	guide, err := solver.NewGuide(ctx, g.Rules)
	if err != nil {
		return fmt.Sprintf("There is no hint: %v.", err)
	}
	hint, chance := g.Hint(guide), "Chance"
	if hint.Estimated {
		chance = "Estimated chance"
	}
	return fmt.Sprintf("%s to win: %.1f%% if you roll, %.1f%% if you hold.", chance, 100*hint.Roll, 100*hint.Hold)
}
