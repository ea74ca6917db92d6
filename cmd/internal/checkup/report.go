package checkup

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/cmd/internal/measure"
	"github.com/pigarena/pigarena/cmd/internal/rubric"
	"github.com/pigarena/pigarena/cmd/internal/terminal"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

// A Status is how a step went.
type Status string

// The statuses. Only Failed keeps a bot from playing.
const (
	Passed  Status = "ok"
	Warning Status = "warning"
	Failed  Status = "failed"
	Skipped Status = "skipped"
)

// A Step is one thing that was tried.
type Step struct {
	Name    string            `json:"name"`
	Status  Status            `json:"status"`
	Detail  string            `json:"detail,omitempty"`
	Output  string            `json:"output,omitempty"`  // the offending output
	Fix     string            `json:"fix,omitempty"`     // the likely cause and its cure
	Fault   results.FaultKind `json:"fault,omitempty"`   // as in results.Notice
	Setting string            `json:"setting,omitempty"` // likewise
}

// A Report is a checkup's finding. Its JSON form is the program's JSON output.
type Report struct {
	Bot       string              `json:"bot"`
	CanPlay   bool                `json:"can_play"`
	Rules     pig.Rules           `json:"rules"`
	Mode      protocol.Mode       `json:"mode,omitempty"`
	DependsOn results.Finding     `json:"depends_on,omitempty"`
	File      string              `json:"file,omitempty"`    // where a folder's bot starts
	Hurried   bool                `json:"hurried,omitempty"` // the bot was too slow to be tried in full
	Sandbox   results.Confinement `json:"sandbox,omitempty"`
	Steps     []Step              `json:"steps"`
	WinRates  []measure.Result    `json:"win_rates,omitempty"`
	Entry     results.Entry       `json:"-"` // how a bot that can play was admitted
	Unsettled bool                `json:"-"` // the time ran out before it was, and the Entry is a guess
	Pace      time.Duration       `json:"-"` // of its decisions, or 0 if there was no time to measure that
}

// Lines words the report for a beginner.
func (r *Report) Lines() []string {
	lines := Heading(r.Bot, r.Rules)
	for _, step := range r.Steps {
		lines = append(lines, step.Lines()...)
	}
	return append(lines, r.Ending()...)
}

// Heading is what comes before the steps in a report's Lines.
func Heading(bot string, rules pig.Rules) []string {
	return []string{fmt.Sprintf("Checking %s at %v", bot, rules), ""}
}

// Notice returns what the step has to say.
func (s Step) Notice() results.Notice {
	return results.Notice{Fault: s.Fault, Message: s.Detail, Output: s.Output, Fix: s.Fix, Setting: s.Setting}
}

// Lines words the step.
func (s Step) Lines() []string {
	line := strings.TrimSuffix(fmt.Sprintf("%-8s %s: %s", s.Status, s.Name, s.Detail), ": ")
	notice := s.Notice()
	notice.Message = line
	lines := terminal.Explain(notice)
	for i := 1; i < len(lines); i++ {
		lines[i] = "       " + lines[i]
	}
	return lines
}

// warning returns a step that tells of a notice, after some words that lead to its cause.
func warning(lead string, n results.Notice) Step {
	return Step{Status: Warning, Detail: lead + n.Message,
		Fault: n.Fault, Output: n.Output, Fix: n.Fix, Setting: n.Setting}
}

// Ending is what follows the steps in Lines. Any notes go before the verdict.
func (r *Report) Ending(notes ...string) []string {
	lines := []string{""}
	for _, result := range r.WinRates {
		lines = append(lines, fmt.Sprintf("Wins %v", result))
	}
	lines = append(lines, notes...)
	if r.Hurried {
		cause := "The bot is slow"
		if slices.ContainsFunc(r.WinRates, func(result measure.Result) bool { return result.Faults > 0 }) {
			cause = "The bot is slow, or its faults take time"
		}
		lines = append(lines, cause+", so it was not tried in full: a longer --time-limit allows more.")
	}
	switch {
	case !r.CanPlay:
		return append(lines, r.Bot+" cannot play yet: mend the failed step, and check it again.")
	case slices.ContainsFunc(r.Steps, func(s Step) bool { return s.Status == Warning }):
		return append(lines, r.Bot+" can play, but read the warnings above.")
	}
	return append(lines, r.Bot+" can play.")
}

// Gradescope is an autograder's results.json.
type Gradescope struct {
	Score        float64          `json:"score"`
	Output       string           `json:"output"`
	OutputFormat string           `json:"output_format"`
	Tests        []gradescopeTest `json:"tests"`
	Leaderboard  []gradescopeRank `json:"leaderboard"`
}

type gradescopeTest struct {
	Name     string  `json:"name"`
	Score    float64 `json:"score"`
	MaxScore float64 `json:"max_score"`
	Status   string  `json:"status"`
	Output   string  `json:"output"`
}

type gradescopeRank struct {
	Name  string  `json:"name"`
	Value float64 `json:"value"`
	Order string  `json:"order"`
}

// Gradescope scores the report out of some points.
func (r *Report) Gradescope(marking rubric.Rubric, points float64) Gradescope {
	measured := append([]measure.Result{}, r.WinRates...) // not nil, even if there was no time for games
	if !r.CanPlay {
		measured = nil
	}
	marks := marking.Marks(measured, r.Rules.Players, points)
	g := Gradescope{Score: rubric.Grade(marks, points), Output: terminal.Text(r.Lines(), 0),
		OutputFormat: "text", Leaderboard: []gradescopeRank{}}
	for _, mark := range marks {
		test := gradescopeTest{mark.Name, rubric.Round(mark.Earned), rubric.Round(mark.Most), "failed", mark.Reason}
		if test.Score == test.MaxScore {
			test.Status = "passed"
		}
		g.Tests = append(g.Tests, test)
	}
	for _, result := range slices.Backward(measured) { // the first column sorts the board, so the hardest goes first
		g.Leaderboard = append(g.Leaderboard,
			gradescopeRank{"Wins against " + result.Opponent + " (%)", rubric.Round(100 * result.WinRate), "desc"})
	}
	return g
}
