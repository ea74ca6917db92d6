package admit

import (
	"errors"
	"sync"
	"time"

	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/arena/solver"
	"github.com/pigarena/pigarena/results"
)

// A bot is too slow to tabulate past the grace plus so much an answer, or past the limit.
const policyGrace, policyPerAnswer, policyLimit = 2 * time.Second, 250 * time.Microsecond, 2 * time.Minute

var errSlowPolicy = errors.New("too slow to tabulate")

// newPace returns a check of the time that a table has taken so far. One that is needed may take any time.
func (a candidate) newPace(shape solver.Shape) func(asked int) error {
	a.expect(shape)
	began := a.clock.Now()
	return func(asked int) error {
		allowed := min(policyGrace+time.Duration(asked)*policyPerAnswer, policyLimit)
		if a.clock.Now()-began > allowed && !a.needsTable() {
			return errSlowPolicy
		}
		return nil
	}
}

func (a candidate) needsTable() bool { return a.settings.Scoring == results.Exact && !a.isSpared }

// expect tells of a table that is about to be asked for.
func (a candidate) expect(shape solver.Shape) {
	if a.Expect != nil && a.needsTable() {
		a.Expect(sync.OnceValue(func() int { return a.likelySize(shape) }))
	}
}

// likelySize counts the questions in the table of a bot that always holds where this one did in its trial.
func (a candidate) likelySize(shape solver.Shape) (size int) {
	holdsAt := typicalHold(a.tried, a.settings.Rules.Target)
	count := func(questions []solver.Question, answers []solver.Answer) error {
		for i, q := range questions {
			answers[i] = solver.Answer(pig.HoldIf(q.TurnTotal >= holdsAt))
		}
		size += len(questions)
		return nil
	}
	_, _ = solver.Fill(a.settings.Rules, solver.Shape{ByRolls: shape.ByRolls, Samples: 1}, tableWave, count) // a guess
	return size * shape.Samples
}

// typicalHold returns the turn total at which to hold so as to contradict the fewest of the answers.
func typicalHold(answers []answer, target int) int {
	gain := make([]int, target+1) // of holding from one total later
	for _, a := range answers {
		gain[min(a.position.TurnTotal, target)] += 1 - 2*int(a.action)
	}
	best, most, sum := 0, 0, 0
	for total, g := range gain {
		if sum += g; sum > most {
			best, most = total+1, sum
		}
	}
	return best
}
