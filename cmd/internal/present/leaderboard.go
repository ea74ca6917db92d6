package present

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/arena/solver"
	"github.com/pigarena/pigarena/cmd/internal/rulebook"
	"github.com/pigarena/pigarena/cmd/internal/terminal"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
	"github.com/pigarena/pigarena/results/store"
)

// Leaderboard prints a leaderboard, with what only the command line knows.
func Leaderboard(out *terminal.Console, board *results.Leaderboard, format results.Format, header store.Header) error {
	hasCommand := header.Rerun != "" // a hosted contest's records have none
	// An edition may have come from a config or an earlier record, or be that of a release without editions.
	if board.Edition != ownEdition(board, board.Seed) && !strings.Contains(header.Rerun, " --edition ") {
		header.Rerun += fmt.Sprint(" --edition ", board.Edition)
	}
	board.Advice, board.Rerun = separateLeaders(board), header.Rerun+" "+terminal.ShellLine("--seed", board.Seed)
	if header.HideSeed {
		board.Seed, board.Rerun = "", header.Rerun+" --seed-file FILE"
	}
	if !hasCommand {
		board.Rerun = ""
	}
	forMachines := format == results.CSV || format == results.JSON
	if forMachines && board.Partial {
		out.Say("warning: this leaderboard is partial")
	} else if forMachines && board.Advice != "" {
		out.Tell(board.Advice)
	}
	if format == results.CSV { // which has no place for them
		if board.Sampled {
			out.Say("The tables are a seeded, balanced sample; a late entry changes the sample.")
		}
		out.Say("Digest: %s", board.Digest)
		if hasCommand {
			out.Say("Rerun:  %s", board.Rerun)
		}
	}
	if format != results.Table {
		return board.Write(out, format)
	}
	lines, err := board.Lines(out.Width())
	if err != nil {
		return err
	}
	return out.Print(lines...)
}

// ownEdition returns the edition that a run has unless it asks for another.
func ownEdition(board *results.Leaderboard, seed string) results.Edition {
	return max(results.EditionOf(seed), results.Settings{Rules: board.Rules, Scoring: board.Scoring}.LeastEdition())
}

// separateLeaders says how to tell the first two apart, if plain wins cannot.
func separateLeaders(board *results.Leaderboard) string {
	if board.Scoring != results.Wins || board.Partial || len(board.Standings) < 2 || !board.Standings[0].CloseToNext {
		return ""
	}
	if board.Standings[0].Twins > 0 {
		return "The leaders make the same choice in every position, so no number of games can separate them."
	}
	if !slices.ContainsFunc(board.Matches, func(m results.MatchResult) bool { return m.Void < m.Games }) {
		return "" // more games would be void too
	}
	how := "use --scoring adjusted, or "
	if solver.Covers(board.Rules) == nil && isComputable(board, 0) && isComputable(board, 1) {
		how = "use --scoring exact, or "
	}
	return fmt.Sprintf("To separate the leaders, %splay more games (--games %d narrows the intervals to a third).",
		how, min(10*int64(board.TableGames), 1e9))
}

func isComputable(board *results.Leaderboard, place int) bool {
	s := board.Standings[place]
	mayBe := s.Mode == protocol.Interleaved && s.Found == "" && board.Edition.Method().TestsPromises
	return mayBe || s.Mode == protocol.Pure || s.Found == results.OnRolls || s.Found == results.OnChance
}

// HouseRules sets out what a record's rules do, since their name is only what the organiser chose to call them.
func HouseRules(rules pig.Rules) (lines []string) {
	if rules.House == nil {
		return nil
	}
	for _, sentence := range rulebook.Explain(rules).Sentences {
		lines = append(lines, "  "+sentence)
	}
	return append([]string{"", "The house rules in the record:"}, lines...)
}

// Verdict says what verify found.
func Verdict(board *results.Leaderboard, seed string, committed, rerun bool) []string {
	var games, exact, sampled int
	for _, match := range board.Matches {
		games += match.Games
		if match.Exact {
			exact++
		} else if match.Sampled {
			sampled++
		}
	}
	var parts []string
	if games > 0 || exact+sampled == 0 {
		parts = append(parts, english.Plural(games, "game", ""))
	}
	if exact > 0 {
		parts = append(parts, english.Plural(exact, "exact pairing", ""))
	}
	if sampled > 0 {
		parts = append(parts, english.Plural(sampled, "sampled pairing", ""))
	}
	facts := strings.Join(parts, ", ")
	lines := []string{"Verified: " + facts + ", the ratings and the digest follow from the seed and the decisions."}
	if board.Partial {
		lines[0] = "UNFINISHED: the " + facts + " so far follow from the seed and the decisions, " +
			"but the tournament has not ended."
	}
	if committed {
		lines = append(lines, "The seed matches the commitment.")
	}
	if own := ownEdition(board, seed); own != board.Edition {
		lines = append(lines, fmt.Sprintf("The run overrode its seed's edition: it used edition %d, not %d. "+
			"The commitment does not cover that choice.", board.Edition, own))
	}
	if rerun && slices.ContainsFunc(board.Standings, func(s results.Standing) bool { return s.OutOfTime }) {
		lines = append(lines, "Played again, every bot made the same decisions, until one was out of time.")
	} else if rerun {
		lines = append(lines, "Played again, every bot made the same decisions.")
	}
	return lines
}
