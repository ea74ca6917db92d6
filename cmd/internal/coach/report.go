package coach

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/pigarena/pigarena/results"

	"github.com/pigarena/pigarena/arena/pig"
)

// A Report is the coach's finding. Win rates and costs are shares of games,
// over both seats. Its JSON form is the program's JSON output.
type Report struct {
	Bot     string    `json:"bot"`
	Against string    `json:"against"`
	Rules   pig.Rules `json:"rules"`
	// Exact is false if the figures come from Games games on Seed. Error is then
	// the half-width of the 95% interval of WinRate and of Cost.
	Exact bool    `json:"exact"`
	Games int     `json:"games"`
	Seed  string  `json:"seed,omitempty"`
	Error float64 `json:"error"`

	WinRate     float64   `json:"win_rate"`
	BestWinRate float64   `json:"best_win_rate"`
	Cost        float64   `json:"cost"`     // the gap between them, and the sum of the Advice's costs
	Advice      []Advice  `json:"advice"`   // the costliest first
	Mistakes    []Mistake `json:"mistakes"` // likewise
}

// Advice is about one habit in one situation.
type Advice struct {
	Situation string   `json:"situation"`
	Habit     string   `json:"habit"`
	Text      string   `json:"text"`
	Fix       string   `json:"fix"`
	Cost      float64  `json:"cost"`
	PerGame   float64  `json:"per_game"`
	Example   *Mistake `json:"example,omitempty"`
}

// A Mistake is a wrong choice in one position.
type Mistake struct {
	Score     int     `json:"score"`
	Opponent  int     `json:"opponent"`
	TurnTotal int     `json:"turn_total"`
	Action    string  `json:"action"`
	Better    string  `json:"better"`
	Loss      float64 `json:"loss"`     // of one such choice
	PerGame   float64 `json:"per_game"` // how often it is made
	Cost      float64 `json:"cost"`     // Loss times PerGame

	group groupKey
}

const (
	visible   = 0.00005 // the least cost that does not round to 0.00 points
	mostShown = 5
)

// Costliest returns up to so many pieces of advice, leaving out those that cost next to nothing.
func (r *Report) Costliest(most int) []Advice {
	costliest := slices.Clone(r.Advice[:min(most, len(r.Advice))])
	return slices.DeleteFunc(costliest, func(a Advice) bool { return a.Cost < visible })
}

// Sentence returns the Text with a capital and a full stop.
func (a Advice) Sentence() string { return strings.ToUpper(a.Text[:1]) + a.Text[1:] + "." }

func points(share float64) string {
	if share < 0.00995 {
		return fmt.Sprintf("%.2f points", 100*share)
	}
	return fmt.Sprintf("%.1f points", 100*share)
}

// Lines words the report for a beginner.
func (r *Report) Lines() []string {
	basis := "exact"
	if !r.Exact {
		basis = fmt.Sprintf("± %s, from %s", results.Margin(100*r.Error, 2), english.Plural(r.Games, "game", ""))
	}
	lines := []string{
		fmt.Sprintf("%s wins %.2f%% of games against %s (%s), at %v.",
			r.Bot, 100*max(0, r.WinRate), r.Against, basis, r.Rules),
		fmt.Sprintf("The best play wins %.2f%%, so its mistakes cost %.2f points of win rate.",
			100*r.BestWinRate, 100*r.Cost),
	}
	rest := r.Cost
	for i, advice := range r.Costliest(mostShown) {
		rest -= advice.Cost
		lines = append(lines, "", fmt.Sprintf("%d. %s", i+1, advice.Sentence()), "   "+advice.Fix)
		if m := advice.Example; m != nil {
			lines = append(lines, fmt.Sprintf(
				"   For example, with %d against %d and a turn total of %d you %s: %s instead.",
				m.Score, m.Opponent, m.TurnTotal, m.Action, m.Better))
		}
	}
	switch {
	case r.Cost < visible:
		lines = append(lines, "", "There is nothing worth mending.")
	case rest >= visible:
		lines = append(lines, "", "All other mistakes together cost "+points(rest)+".")
	}
	if r.Seed != "" {
		lines = append(lines, "", "Seed: "+r.Seed)
	}
	return lines
}
