package results

// In a gauntlet each bot meets the opponents, and nobody else: it sits once with each set of them that fills a table.

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pigarena/pigarena/results/internal/render"
)

func isOpponent(e Entry) bool { return e.Opponent }

// sides counts the entries that were not excluded.
func sides(entries []Entry) (bots, opponents int) {
	for _, entry := range entries {
		switch {
		case entry.Excluded != "":
		case entry.Opponent:
			opponents++
		default:
			bots++
		}
	}
	return bots, opponents
}

// PlanFor is Plan for the entries that were not excluded, which may be a gauntlet's.
func (s Settings) PlanFor(entries []Entry) (tables int, sampled bool) {
	bots, opponents := sides(entries)
	if !slices.ContainsFunc(entries, isOpponent) {
		return s.Plan(bots)
	}
	// More than any gauntlet may have need not be counted, and might overflow.
	return bots * int(min(combinations(opponents, s.Rules.Players-1), maxSample+1)), false
}

// ValidateFor is ValidateField for entries that may be a gauntlet's. It does not ask who was excluded.
func (s Settings) ValidateFor(entries []Entry) error {
	all := make([]Entry, len(entries))
	for i, entry := range entries {
		all[i].Opponent = entry.Opponent
	}
	bots, opponents := sides(all)
	switch tables, _ := s.PlanFor(all); {
	case opponents == 0 || len(all) > MaxBots:
		return s.ValidateField(len(all))
	case bots == 0:
		return errors.New("the gauntlet has opponents, but no bot to meet them: enter one")
	case tables == 0:
		return fmt.Errorf("a gauntlet at tables of %d needs at least %d opponents, not %d",
			s.Rules.Players, s.Rules.Players-1, opponents)
	case s.Tables > 0:
		return errors.New("a gauntlet plays all of its tables, so that all bots meet the same: ask for no sample")
	case s.Rules.Players > 2 && tables > maxSample:
		return fmt.Errorf("this gauntlet has more than %s tables: use fewer opponents", commas(maxSample))
	default:
		return s.validateGames(tables)
	}
}

// opponents returns a gauntlet's, which come last, or nil.
func (l *Leaderboard) opponents() []Standing {
	if first := slices.IndexFunc(l.Standings, func(s Standing) bool { return s.Opponent }); first >= 0 {
		return l.Standings[first:]
	}
	return nil
}

func (l *Leaderboard) gauntletRemark(shown func(name string) string) string {
	const mostNamed = 5
	var names []string
	for _, opponent := range l.opponents() {
		names = append(names, shown(opponent.Name))
	}
	if len(names) > mostNamed {
		names = []string{"the last " + count(len(names), "bot")}
	}
	return "A gauntlet: the bots met only the opponents, who are listed last whatever their Elo: " +
		strings.Join(names, ", ")
}

func (l *Leaderboard) roles() render.Column {
	roles := l.column("Role", 0, func(s Standing) string {
		if s.Opponent {
			return "opponent"
		}
		return ""
	})
	roles.Left, roles.Spare = true, spareBeats
	return roles
}
