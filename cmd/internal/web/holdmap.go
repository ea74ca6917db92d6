package web

import (
	"math"
	"slices"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/arena/solver"
)

// A holdMap has the mean turn total banked, or 0 where the bot was never seen.
type holdMap [][]int

const mapBands = 10

func bandOf(rules pig.Rules) int { return (rules.Target + mapBands - 1) / mapBands }

type cells [mapBands][mapBands]float64

// A mapper averages a bot's turn totals over bands of scores, and optimal play's in the same positions. Against the
// mean of a whole band, a bot that banks the last 2 points would seem to hold too early.
type mapper struct {
	rules             pig.Rules
	judge             *judge // nil where the solver does not apply
	own, best, counts cells
}

func (m *mapper) add(score, opponent int, own, best float64) {
	row, column := score/bandOf(m.rules), opponent/bandOf(m.rules)
	m.own[row][column] += own
	m.best[row][column] += best
	m.counts[row][column]++
}

func (m *mapper) means(sums *cells) holdMap {
	means := make(holdMap, (m.rules.Target-1)/bandOf(m.rules)+1)
	for row := range means {
		for column := range means {
			means[row] = append(means[row], int(math.Round(sums[row][column]/max(m.counts[row][column], 1))))
		}
	}
	return means
}

func (m *mapper) addScores(meanHold func(score, opponent int) (float64, bool)) {
	for score := range m.rules.Target {
		for opponent := range m.rules.Target {
			if total, isSeen := meanHold(score, opponent); isSeen && m.judge != nil {
				m.add(score, opponent, total, m.judge.holds[score][opponent])
			} else if isSeen {
				m.add(score, opponent, total, 0)
			}
		}
	}
}

func (m *mapper) addGame(bot string, game *arena.Replay) {
	seat, before := slices.Index(game.Seats, bot), make([]int, len(game.Seats))
	for _, turn := range game.Turns {
		others := slices.Delete(slices.Clone(before), seat, seat+1)
		spot := solver.Spot{Score: before[seat], Opponent: slices.Max(others)}
		if turn.Seat == seat && turn.Outcome == pig.Held && spot.Opponent < m.rules.Target {
			own, best := m.holds(spot, turn.Dice)
			needed := m.rules.Target - spot.Score
			m.add(spot.Score, spot.Opponent, float64(min(own, needed)), float64(min(best, needed)))
		}
		before = turn.Scores
	}
}

// holds returns what a turn banked, and where optimal play would have held with the same dice.
// It goes by the dice, as a hold rule may have changed the score.
func (m *mapper) holds(spot solver.Spot, dice [][]int) (own, best int) {
	for _, faces := range dice {
		throw := m.rules.Throw(faces)
		spot.TurnTotal += int(throw.Points)
		if best == 0 && m.judge != nil && !throw.Again && m.judge.best.Best(spot) == pig.Hold {
			best = spot.TurnTotal
		}
	}
	if best == 0 && m.judge != nil {
		best = m.judge.best.NextHold(spot)
	}
	return spot.TurnTotal, best
}
