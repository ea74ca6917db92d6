package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
	"golang.org/x/text/unicode/norm"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/cmd/internal/alias"
	"github.com/pigarena/pigarena/cmd/internal/cmdline"
	"github.com/pigarena/pigarena/cmd/internal/terminal"
	"github.com/pigarena/pigarena/results"
)

func replayCommand(out *terminal.Console) *cli.Command {
	return &cli.Command{
		Name:      "replay",
		Usage:     "show a recorded game roll by roll, or list a bot's forfeits",
		ArgsUsage: "FILE [--bots A,B --game N | --forfeits NAME]",
		Description: `It runs no bot. With two players, games 1 and 2 are one deal with the seats
swapped, and so on.

Examples:
  pigarena replay final.db --bots ada,keep-pace --game 7
  pigarena replay final.db --forfeits ada`,
		Flags: []cli.Flag{
			cmdline.List(general, "bots", "the `NAMES` at the table, between commas"),
			cmdline.Text(general, "game", "the table's game `N`, counting from 1", "1"),
			cmdline.Text(general, "forfeits", "list the games that the bot `NAME` forfeited, with their causes", ""),
			formatFlag(results.Table, results.JSON),
		},
		Action: action(out, replay),
	}
}

func replay(o *options, out *terminal.Console) error {
	format, number := o.format(), 1
	parse(o, "game", &number, positive)
	if o.IsSet("forfeits") && (o.IsSet("bots") || o.IsSet("game")) {
		o.fail(errors.New("--forfeits lists games, and --bots and --game show one: give one or the other"))
	}
	r, err := o.record()
	if err != nil {
		return err
	}
	defer r.close()
	replayer, err := arena.NewReplayer(r)
	if err != nil {
		return cmdline.Usage(err)
	}
	if o.IsSet("forfeits") {
		bot := norm.NFC.String(o.String("forfeits"))
		if entry := r.facts.Entry(bot); entry == nil {
			return unknownBot(r.facts, bot)
		} else if entry.Excluded != "" {
			return cmdline.Usagef("%s played no games, as it was excluded before play: it %s", bot, entry.Excluded)
		}
		forfeits, err := replayer.Forfeits(bot)
		if err != nil {
			return cmdline.Usage(err)
		}
		return printForfeits(out, format, bot, forfeits)
	}
	table, err := splitNames(r.facts, o.StringSlice("bots"))
	if err != nil {
		return err
	}
	game, err := replayer.Game(o.Context.Context, table, number)
	if err != nil {
		return cmdline.Usage(err)
	}
	if format == results.JSON {
		return results.WriteJSON(out, newGameJSON(game))
	}
	return out.Print(narrate(r.facts.Settings.Rules, game, out.Width())...)
}

func unknownBot(facts *results.Record, name string) error {
	hint := cmdline.Suggest(name, facts.Playing(), "", "its bots are "+listNames(facts.Playing()))
	if slices.ContainsFunc(facts.Entries, func(e results.Entry) bool { return e.Source.Spec == alias.Hidden }) {
		return cmdline.Usagef(`the record has no bot %q: it is anonymous, so give the pseudonym, which is on the student's feedback page and in the CSV of "pigarena grades"; %s`, name, hint)
	}
	return cmdline.Usagef("the record has no bot %q: %s", name, hint)
}

// splitNames finds a way to read the lists as one table, as a name may hold a comma.
func splitNames(facts *results.Record, lists []string) ([]string, error) {
	seats := facts.Settings.Rules.Players
	if playing := facts.Playing(); len(lists) == 0 {
		if len(playing) == seats {
			return playing, nil
		}
		return nil, cmdline.Usagef("replay needs the table's bots, as in --bots A,B; the record has %s", listNames(playing))
	}
	parts := strings.Split(norm.NFC.String(strings.Join(lists, ",")), ",")
	var split func(parts []string, count int) ([]string, bool)
	split = func(parts []string, count int) ([]string, bool) {
		for length := min(len(parts), arena.MaxName); length > 0 && count > 0; length-- {
			name := strings.Join(parts[:length], ",")
			if facts.Entry(name) == nil {
				name = strings.TrimSpace(name)
			}
			if facts.Entry(name) == nil {
				continue
			}
			if rest, ok := split(parts[length:], count-1); ok {
				return append(rest, name), true
			}
		}
		return nil, len(parts) == 0 && count == 0
	}
	if names, ok := split(parts, seats); ok {
		slices.Reverse(names)
		return names, nil
	}
	for i := range parts {
		if parts[i] = strings.TrimSpace(parts[i]); facts.Entry(parts[i]) == nil {
			return nil, unknownBot(facts, parts[i])
		}
	}
	return parts, nil // the replayer says what is wrong with them
}

func narrate(rules pig.Rules, game *arena.Replay, width int) []string {
	lines := []string{fmt.Sprintf("Game %d of %v. Seats: %s", game.Number, rules, strings.Join(game.Seats, ", "))}
	if game.Unplayed {
		lines = append(lines, "This pairing was computed exactly. The seed gives this game, but it did not count.")
	}
	rows := [][]string{{"Turn", "Bot", "Rolls", "Result", "Scores"}}
	for i, turn := range game.Turns {
		var rolls []string
		total := 0
		for _, faces := range turn.Dice {
			rolls = append(rolls, joinInts(faces, "+"))
			total += max(0, int(rules.Points(faces)))
		}
		result := map[pig.Outcome]string{
			pig.Held: fmt.Sprint("holds ", total), pig.PiggedOut: "pigs out", pig.Wiped: "loses the whole score", pig.Forfeited: "forfeits",
		}[turn.Outcome]
		rows = append(rows, []string{fmt.Sprint(i + 1), game.Seats[turn.Seat], strings.Join(rolls, " "), result, joinInts(turn.Scores, " : ")})
	}
	aligns := "rllll"
	if width > 0 && width < 50 { // the turns' numbers are missed least
		for i := range rows {
			rows[i] = rows[i][1:]
		}
		aligns = aligns[1:]
	}
	lines = slices.Concat(lines, []string{""}, terminal.Columns(rows, aligns, width), []string{""})
	for _, forfeit := range game.Forfeits {
		lines = append(lines, forfeit.Bot+" forfeits: "+cause(forfeit))
	}
	if game.Winner == pig.Nobody {
		return append(lines, "The game reached the limit of turns, and is void.")
	}
	return append(lines, fmt.Sprintf("%s wins, %s.", game.Seats[game.Winner], joinInts(game.Scores, " : ")))
}

func cause(f arena.Forfeit) string {
	if f.Inherited {
		return "it had forfeited the rest of the batch, after it " + f.Fault.Message
	}
	return "it " + f.Fault.Error()
}

func printForfeits(out *terminal.Console, format results.Format, bot string, forfeits []arena.Forfeit) error {
	if format == results.JSON {
		return results.WriteJSON(out, newForfeitsJSON(forfeits))
	}
	lines := []string{fmt.Sprintf("Games forfeited by %s: %d", bot, len(forfeits))}
	for len(forfeits) > 0 {
		table, n := forfeits[0].Table, 1
		for n < len(forfeits) && slices.Equal(forfeits[n].Table, table) {
			n++
		}
		lines = append(lines, "", "At the table "+shellLine("--bots", strings.Join(table, ",")))
		lines, forfeits = append(lines, describeForfeits(forfeits[:n])...), forfeits[n:]
	}
	return out.Print(lines...)
}

// describeForfeits gives each fault at a table a line, and then one to all the games that a cause took with the rest of a batch.
func describeForfeits(forfeits []arena.Forfeit) (lines []string) {
	var causes []string
	inherited := map[string][]int{}
	for _, f := range forfeits {
		why := cause(f)
		if !f.Inherited {
			lines = append(lines, fmt.Sprintf("  game %d: %s", f.Game, why))
		} else if inherited[why] = append(inherited[why], f.Game); len(inherited[why]) == 1 {
			causes = append(causes, why)
		}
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

func newGameJSON(game *arena.Replay) gameJSON {
	g := gameJSON{Game: game.Number, Seats: game.Seats, Scores: game.Scores, Forfeits: newForfeitsJSON(game.Forfeits), Unplayed: game.Unplayed}
	for _, turn := range game.Turns {
		g.Turns = append(g.Turns, turnJSON{turn.Seat, turn.Dice, turn.Outcome.String(), turn.Scores})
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
