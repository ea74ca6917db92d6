package livegame

import (
	"slices"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/arena/solver"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

// A Step is one thing that happened: a roll, a hold or a drop-out.
type Step struct {
	Seat    int      `json:"seat"`
	Dice    []int    `json:"dice,omitempty"`
	Total   int      `json:"total"`             // the turn total, also of a turn that this step loses
	Outcome string   `json:"outcome,omitempty"` // empty while the turn goes on
	Scores  []int    `json:"scores,omitempty"`  // set when the turn ends
	Again   bool     `json:"again,omitempty"`   // the dice must be rolled again
	Rules   []string `json:"rules,omitempty"`   // the house rules that fired, in words
	Message string   `json:"message,omitempty"` // why a bot dropped out
	Details []string `json:"details,omitempty"` // the lines that follow the message
}

// explain says why the step's bot dropped out.
func (s *Step) explain(fault *results.Fault) {
	lines := fault.Notice("", "").Lines()
	s.Message, s.Details = lines[0], append([]string(nil), lines[1:]...)
}

// ruleWords has a sentence for each house rule.
type ruleWords struct {
	rules        pig.Rules
	rolls, holds []string
}

func wordsOf(rules pig.Rules) ruleWords {
	if rules.House == nil {
		return ruleWords{rules: rules}
	}
	return ruleWords{rules, rules.House.RollRules(), rules.House.HoldRules()}
}

// rolled returns the step of a roll from a turn total.
func (w ruleWords) rolled(seat, total int, faces []int) Step {
	throw := w.rules.Throw(faces)
	step := Step{Seat: seat, Dice: faces, Total: total + max(0, int(throw.Points)), Again: throw.Again}
	if throw.Rule > 0 {
		step.Rules = []string{w.rolls[throw.Rule-1]}
	}
	return step
}

// end makes a step the last of its turn.
func (w ruleWords) end(step *Step, turn *protocol.Event) {
	step.Outcome, step.Scores = turn.Outcome.String(), slices.Clone(turn.Scores)
	if turn.HoldRule > 0 {
		step.Rules = append(step.Rules, w.holds[turn.HoldRule-1])
	}
}

// Steps returns those of a recorded game.
func Steps(rules pig.Rules, game *arena.Replay) (steps []Step) {
	words := wordsOf(rules)
	for _, turn := range game.Turns {
		last := Step{Seat: turn.Seat}
		for _, faces := range turn.Dice {
			step := words.rolled(turn.Seat, last.Total, faces)
			if rules.Points(faces) > 0 {
				steps, last.Total = append(steps, step), step.Total
			} else {
				last = step
			}
		}
		for _, forfeit := range game.Forfeits {
			switch {
			case turn.Outcome != pig.Forfeited || forfeit.Bot != game.Seats[turn.Seat]:
			case forfeit.Inherited:
				last.Message = "made no error here, but forfeited all the games still open in this batch " +
					"(games that are played together) after a fault in another"
			default:
				last.explain(&forfeit.Fault)
			}
		}
		words.end(&last, &turn)
		steps = append(steps, last)
	}
	return steps
}

// Chances returns the first seat's chance to win a recorded game, at its start and after each of its Steps.
func Chances(rules pig.Rules, guide *solver.Guide, steps []Step, winner int) []float64 {
	state := solver.State{Closer: pig.Nobody}
	chances := []float64{guide.Chances(&state)[0]}
	for i, step := range steps {
		if i == len(steps)-1 { // after a void game there is no next mover either
			return append(chances, map[int]float64{0: 1, pig.Nobody: chances[i]}[winner])
		}
		endsTurn := step.Outcome != "" && (step.Outcome != pig.Forfeited.String() || step.Seat == state.Mover)
		state.TurnTotal, state.Forced = step.Total, step.Again
		if step.Outcome != "" {
			copy(state.Scores[:], step.Scores)
			state.TurnTotal, state.Out[step.Seat] = 0, step.Outcome == pig.Forfeited.String()
		}
		if endsTurn && state.Closer == pig.Nobody && state.Scores[step.Seat] >= rules.Target {
			state.Closer = step.Seat
		}
		for n := 0; endsTurn && n < rules.Players && (n == 0 || state.Out[state.Mover]); n++ {
			state.Mover = (state.Mover + 1) % rules.Players
		}
		chances = append(chances, guide.Chances(&state)[0])
	}
	return chances
}
