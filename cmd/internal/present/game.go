// Package present prints results for a terminal or a pipe: leaderboards, games, duels, solutions and imports.
package present

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/cmd/internal/terminal"
	"github.com/pigarena/pigarena/results"
)

// Game prints a recorded game roll by roll.
func Game(out *terminal.Console, format results.Format, rules pig.Rules, game *arena.Replay) error {
	if format == results.JSON {
		return results.WriteJSON(out, newGameJSON(rules, game))
	}
	return out.Print(narrate(rules, game, out.Width())...)
}

func narrate(rules pig.Rules, game *arena.Replay, width int) []string {
	lines := []string{fmt.Sprintf("Game %d of %v. Seats: %s", game.Number, rules, strings.Join(game.Seats, ", "))}
	if game.Unplayed {
		lines = append(lines,
			"This pairing was computed, and not played. The seed gives this game, but it did not count.")
	}
	rows := [][]string{{"Turn", "Bot", "Rolls", "Result", "Scores"}}
	var fired firedRules
	for i, turn := range game.Turns {
		var rolls []string
		total := 0
		for _, faces := range turn.Dice {
			throw := rules.Throw(faces)
			rolls = append(rolls, joinInts(faces, "+")+fired.mark("r", throw.Rule))
			total += max(0, int(throw.Points))
		}
		result := map[pig.Outcome]string{
			pig.Held: fmt.Sprint("holds ", total), pig.PiggedOut: "pigs out",
			pig.Wiped: "loses the whole score", pig.Forfeited: "forfeits",
		}[turn.Outcome]
		rows = append(rows, []string{fmt.Sprint(i + 1), game.Seats[turn.Seat],
			strings.Join(rolls, " "), result + fired.mark("h", turn.HoldRule), joinInts(turn.Scores, " : ")})
	}
	aligns := "rllll"
	if width > 0 && width < 50 { // the turns' numbers are missed least
		for i := range rows {
			rows[i] = rows[i][1:]
		}
		aligns = aligns[1:]
	}
	lines = slices.Concat(lines, []string{""}, terminal.Columns(rows, aligns, width), []string{""}, fired.legend(rules))
	for _, forfeit := range game.Forfeits {
		lines = append(lines, explain(forfeit.Bot+" forfeits: ", forfeit)...)
	}
	if game.Winner == pig.Nobody {
		return append(lines, "The game reached the limit of turns, and is void.")
	}
	return append(lines, fmt.Sprintf("%s wins, %s.", game.Seats[game.Winner], joinInts(game.Scores, " : ")))
}

// firedRules has the marks of the house rules that a game has met.
type firedRules []string

// mark returns nothing for rule 0.
func (f *firedRules) mark(kind string, rule int) string {
	if rule == 0 {
		return ""
	}
	*f = append(*f, fmt.Sprintf("[%s%d]", kind, rule))
	return (*f)[len(*f)-1]
}

func (f firedRules) legend(rules pig.Rules) (lines []string) {
	if len(f) == 0 {
		return nil
	}
	for kind, sentences := range [][]string{rules.House.RollRules(), rules.House.HoldRules()} {
		for i, sentence := range sentences {
			if mark := fmt.Sprintf("[%c%d]", "rh"[kind], i+1); slices.Contains(f, mark) {
				lines = append(lines, mark+" "+sentence)
			}
		}
	}
	return append(lines, "")
}

// explain sets out the cause of a forfeit, after some words that lead to it.
func explain(lead string, f arena.Forfeit) []string {
	if f.Inherited {
		return []string{lead + "it had forfeited the rest of the batch, after it " + f.Fault.Message}
	}
	return f.Fault.Notice("", lead+"it").Lines()
}

// Forfeits lists the games that a bot dropped out of.
func Forfeits(out *terminal.Console, format results.Format, bot string, forfeits []arena.Forfeit) error {
	if format == results.JSON {
		return results.WriteJSON(out, newForfeitsJSON(forfeits))
	}
	lines := []string{fmt.Sprintf("Games forfeited by %s: %d", bot, len(forfeits))}
	for len(forfeits) > 0 {
		table, n := forfeits[0].Table, 1
		for n < len(forfeits) && slices.Equal(forfeits[n].Table, table) {
			n++
		}
		lines = append(lines, "", "At the table "+terminal.ShellLine("--bots", strings.Join(table, ",")))
		lines, forfeits = append(lines, describeForfeits(forfeits[:n])...), forfeits[n:]
	}
	return out.Print(lines...)
}

// describeForfeits gives each fault at a table a line, with its details the first time, and then one to all the
// games that a cause took with the rest of a batch.
func describeForfeits(forfeits []arena.Forfeit) (lines []string) {
	var causes []string
	inherited, shown := map[string][]int{}, map[results.Fault]bool{}
	for _, f := range forfeits {
		if !f.Inherited {
			told := explain(fmt.Sprintf("game %d: ", f.Game), f)
			if shown[f.Fault] {
				told = told[:1]
			}
			shown[f.Fault] = true
			for _, line := range told {
				lines = append(lines, "  "+line)
			}
			continue
		}
		why := explain("", f)[0]
		if inherited[why] == nil {
			causes = append(causes, why)
		}
		inherited[why] = append(inherited[why], f.Game)
	}
	for _, why := range causes {
		games := inherited[why]
		first, last := games[0], games[len(games)-1]
		which := fmt.Sprintf("games %d to %d", first, last)
		if first == last {
			which = fmt.Sprint("game ", first)
		} else if len(games) <= last-first {
			which = fmt.Sprintf("%d of the %s", len(games), which)
		}
		lines = append(lines, fmt.Sprintf("  %s: %s", which, why))
	}
	return lines
}

type gameJSON struct {
	Game     int           `json:"game"`
	Seats    []string      `json:"seats"`
	Turns    []turnJSON    `json:"turns"`
	Scores   []int         `json:"scores"`
	Winner   *int          `json:"winner"`
	Forfeits []forfeitJSON `json:"forfeits"`
	Unplayed bool          `json:"unplayed"`
}

type turnJSON struct {
	Seat    int     `json:"seat"`
	Dice    [][]int `json:"dice"`
	Outcome string  `json:"outcome"`
	Scores  []int   `json:"scores"`
	// These number the house rules that fired, from 1, with 0 for none.
	RollRules []int `json:"roll_rules,omitempty"`
	HoldRule  int   `json:"hold_rule,omitempty"`
}

type forfeitJSON struct {
	Bot       string            `json:"bot"`
	Bots      []string          `json:"bots"`
	Game      int               `json:"game"`
	Kind      results.FaultKind `json:"kind"`
	Message   string            `json:"message"`
	Output    string            `json:"output,omitempty"`
	Inherited bool              `json:"inherited"`
}

func newGameJSON(rules pig.Rules, game *arena.Replay) gameJSON {
	g := gameJSON{Game: game.Number, Seats: game.Seats, Scores: game.Scores,
		Forfeits: newForfeitsJSON(game.Forfeits), Unplayed: game.Unplayed}
	for _, turn := range game.Turns {
		t := turnJSON{turn.Seat, turn.Dice, turn.Outcome.String(), turn.Scores, nil, turn.HoldRule}
		for i := 0; rules.House != nil && i < len(turn.Dice); i++ {
			t.RollRules = append(t.RollRules, rules.Throw(turn.Dice[i]).Rule)
		}
		g.Turns = append(g.Turns, t)
	}
	if game.Winner != pig.Nobody {
		g.Winner = &game.Winner
	}
	return g
}

func newForfeitsJSON(forfeits []arena.Forfeit) []forfeitJSON {
	list := make([]forfeitJSON, len(forfeits))
	for i, f := range forfeits {
		list[i] = forfeitJSON{f.Bot, f.Table, f.Game, f.Fault.Kind, f.Fault.Message, f.Fault.Output, f.Inherited}
		if f.Inherited {
			list[i].Output = "" // it stands once, with its own game
		}
	}
	return list
}

func joinInts(values []int, separator string) string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(values), "[]"), " ", separator)
}
