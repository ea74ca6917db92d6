package web

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/cmd/internal/coach"
	"github.com/pigarena/pigarena/cmd/internal/measure"
	"github.com/pigarena/pigarena/results"
)

// A profile is one bot's page.
type profile struct {
	Facts  []string    `json:"facts"`
	Faults []string    `json:"faults"`
	Coach  string      `json:"coach,omitempty"` // introduces the Advice; empty where there is no coach
	Advice [][2]string `json:"advice,omitempty"`
	// Holds and Optimal are by the bot's score and then the best opponent's, in bands of Band points.
	Holds   holdMap `json:"holds,omitempty"`
	Optimal holdMap `json:"optimal,omitempty"`
	Band    int     `json:"band"`
	Table   []int   `json:"table,omitempty"` // some table that the bot has played at, by places

	forfeit *arena.Forfeit // its first forfeited game, if any
}

// A holdMap has the mean turn total banked, or 0 where the bot was never seen.
type holdMap [][]int

const (
	mapBands = 10
	// sampleGames bounds the games that a bot without a policy is judged on, and sampleTurns their length.
	sampleGames, sampleTurns = 2000, 100_000
)

func (v *view) profile(ctx context.Context, place int) (*profile, error) {
	standing := v.Board.Standings[place]
	entry := v.Facts.Entry(standing.Name)
	p := &profile{Facts: describeStanding(v.Board, standing), Faults: []string{}, Band: v.band}
	tables := v.tablesOf(place)
	if len(tables) > 0 {
		p.Table = v.placesOf(tables[0])
	}
	faults, err := v.Faults(standing)
	if err != nil {
		return nil, err
	}
	if faults.Count > 0 {
		p.Faults = append(p.Faults, faults.String())
	}
	for _, forfeit := range faults.First {
		lines := v.filter(forfeit.Fault.Notice("", "")).Lines()
		p.Faults, p.forfeit = append(p.Faults, "It "+strings.Join(lines, "\n")), &faults.First[0]
	}
	if standing.Errs {
		notice := v.filter(entry.Notice())
		notice.Bot = "It"
		p.Faults = append(p.Faults, strings.Join(notice.Lines(), "\n"))
	}
	if v.HideStrategies || len(tables) == 0 {
		return p, nil
	}
	best, reviewer, err := v.solve(ctx)
	if err != nil {
		return nil, err
	}
	var report *coach.Report
	if policy := measure.Policy(v.Board.Rules, *entry); policy != nil {
		turns := policy.Turns()
		if p.Holds = v.mapScores(turns.MeanHold); reviewer != nil {
			report = reviewer.Policy(turns)
		}
	} else {
		games, err := v.sample(ctx, tables)
		if err != nil {
			return nil, err
		}
		p.Holds = v.mapGames(standing.Name, games)
		if reviewer != nil {
			report = reviewer.Games(standing.Name, games)
		}
	}
	if reviewer != nil {
		meanHold := func(score, opponent int) (float64, bool) { return best.MeanHold(score, opponent), true }
		v.mapping.Do(func() { v.optimal = v.mapScores(meanHold) })
		p.Optimal = v.optimal
	}
	p.advise(report)
	return p, nil
}

func describeStanding(board *results.Leaderboard, s results.Standing) []string {
	if s.Tables == 0 {
		return []string{"No games yet"}
	}
	elo, among := fmt.Sprintf("Elo %.1f", s.Elo), len(board.Standings)
	switch span, margin := board.Interval(s); {
	case s.Bound != "":
		elo = "Elo " + span
	case margin == span && span != "-":
		elo += ", " + span
	case strings.HasPrefix(margin, "±"):
		elo += " ± " + results.Margin(s.EloHigh-s.Elo, 1)
	}
	facts := []string{fmt.Sprintf("Rank %d of %d", s.Rank, among), elo, fmt.Sprintf("Score %.1f%%", 100*s.Score)}
	if s.Beats > 0 {
		facts = append(facts, fmt.Sprintf("Clearly beats %d of %d", s.Beats, s.Tables))
	}
	switch s.Found {
	case "":
		facts = append(facts, "Played as "+string(s.Mode))
	case results.InDoubt:
		facts = append(facts, "Played game by game")
	default:
		facts = append(facts, "Depends on "+string(s.Found))
	}
	if s.Sandbox != "" {
		facts = append(facts, "Sandbox: "+string(s.Sandbox))
	}
	if s.Late {
		facts = append(facts, "Entered or changed late")
	}
	return facts
}

func (p *profile) advise(report *coach.Report) {
	if report == nil {
		return
	}
	cost := fmt.Sprintf("cost %.2f points of win rate", 100*report.Cost)
	p.Coach = fmt.Sprintf("In %d of its games, its choices %s, judged by optimal play.", report.Games, cost)
	if report.Exact {
		rate := 100 * report.WinRate
		p.Coach = fmt.Sprintf("It wins %.2f%% of games against optimal play, so its mistakes %s.", rate, cost)
	}
	for _, advice := range report.Costliest(3) {
		p.Advice = append(p.Advice, [2]string{advice.Sentence(), advice.Fix})
	}
}

var errEnough = errors.New("the sample is full")

// sample returns some games from up to four of the tables, strong and weak.
func (v *view) sample(ctx context.Context, tables [][]string) (games []*arena.Replay, err error) {
	replayer, err := v.Replayer()
	count := min(4, len(tables))
	for i := 0; err == nil && i < count; i++ {
		tableCtx, stop := context.WithCancelCause(ctx)
		taken, turns := 0, 0
		err = replayer.Games(tableCtx, tables[i*len(tables)/count], func(game *arena.Replay) {
			taken, turns = taken+1, turns+len(game.Turns)
			if taken > sampleGames/count || turns > sampleTurns/count {
				stop(errEnough)
			} else {
				games = append(games, game)
			}
		})
		stop(nil)
		if errors.Is(err, errEnough) {
			err = nil
		}
	}
	return games, err
}

// A mapper averages turn totals over bands of scores.
type mapper struct {
	band         int
	sums, counts [mapBands][mapBands]float64
}

func (m *mapper) add(score, opponent int, total float64) {
	if row, column := score/m.band, opponent/m.band; row < mapBands && column < mapBands {
		m.sums[row][column] += total
		m.counts[row][column]++
	}
}

func (m *mapper) holdMap(target int) holdMap {
	means := make(holdMap, (target+m.band-1)/m.band)
	for row := range means {
		for column := range means {
			means[row] = append(means[row], int(math.Round(m.sums[row][column]/max(m.counts[row][column], 1))))
		}
	}
	return means
}

func (v *view) mapScores(meanHold func(score, opponent int) (float64, bool)) holdMap {
	m, target := mapper{band: v.band}, v.Board.Rules.Target
	for score := range target {
		for opponent := range target {
			if total, ok := meanHold(score, opponent); ok {
				m.add(score, opponent, total)
			}
		}
	}
	return m.holdMap(target)
}

func (v *view) mapGames(bot string, games []*arena.Replay) holdMap {
	m, target := mapper{band: v.band}, v.Board.Rules.Target
	for _, game := range games {
		seat, before := slices.Index(game.Seats, bot), make([]int, len(game.Seats))
		for _, turn := range game.Turns {
			if turn.Seat == seat && turn.Outcome == pig.Held {
				best := slices.Max(slices.Delete(slices.Clone(before), seat, seat+1))
				total := 0 // by the dice, as a hold rule may have changed the score
				for _, faces := range turn.Dice {
					total += int(v.Board.Rules.Points(faces))
				}
				m.add(before[seat], best, float64(min(total, target-before[seat])))
			}
			before = turn.Scores
		}
	}
	return m.holdMap(target)
}
