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
	"github.com/pigarena/pigarena/arena/solver"
	"github.com/pigarena/pigarena/cmd/internal/coach"
	"github.com/pigarena/pigarena/results"
)

// A profile is one bot's page.
type profile struct {
	Facts  []string `json:"facts"`
	Faults []string `json:"faults"`
	// Coach introduces the Advice, and is empty where there is no coach.
	Coach  string      `json:"coach,omitempty"`
	Advice [][2]string `json:"advice,omitempty"`
	// Holds and Optimal are by the bot's score and then the best opponent's, in bands of Band points.
	Holds   holdMap `json:"holds,omitempty"`
	Optimal holdMap `json:"optimal,omitempty"`
	Band    int     `json:"band"`
	// Table is some table that the bot has played at, by places.
	Table []int `json:"table,omitempty"`

	// forfeit is its first forfeited game, if any.
	forfeit *arena.Forfeit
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
	p := &profile{Facts: describeStanding(standing, len(v.Board.Standings)), Faults: []string{}, Band: (v.Board.Rules.Target + mapBands - 1) / mapBands}
	tables := v.tablesOf(place)
	if len(tables) > 0 {
		p.Table = v.placesOf(tables[0])
	}
	if err := v.listFaults(p, standing); err != nil || v.HideStrategies || len(tables) == 0 {
		return p, err
	}
	best, reviewer, err := v.solve(ctx)
	if err != nil {
		return nil, err
	}
	var report *coach.Report
	if entry.Policy != nil {
		policy, err := solver.ReadPolicy(v.Board.Rules, entry.Policy)
		if err != nil {
			return nil, err
		}
		turns := policy.Turns()
		p.Holds, report = v.mapScores(turns.MeanHold, p.Band), reviewer.Policy(turns)
	} else {
		games, err := v.sample(ctx, tables)
		if err != nil {
			return nil, err
		}
		if p.Holds = v.mapGames(standing.Name, games, p.Band); reviewer != nil {
			report = reviewer.Games(standing.Name, games)
		}
	}
	if reviewer != nil {
		p.Optimal = v.optimalMap(best, p.Band)
	}
	p.advise(report)
	return p, nil
}

func describeStanding(s results.Standing, among int) []string {
	if s.Tables == 0 {
		return []string{"No games yet"}
	}
	facts := []string{fmt.Sprintf("Rank %d of %d", s.Rank, among), fmt.Sprintf("Elo %.1f ± %.1f", s.Elo, s.EloHigh-s.Elo), fmt.Sprintf("Score %.1f%%", 100*s.Score), "Played as " + string(s.Mode)}
	if s.Beats > 0 {
		facts = slices.Insert(facts, 3, fmt.Sprintf("Clearly beats %d of %d", s.Beats, s.Tables))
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
	p.Coach = fmt.Sprintf("In %d of its games, its choices cost %.2f points of win rate, judged by optimal play.", report.Games, 100*report.Cost)
	if report.Exact {
		p.Coach = fmt.Sprintf("It wins %.2f%% of games against optimal play, so its mistakes cost %.2f points of win rate.", 100*report.WinRate, 100*report.Cost)
	}
	for _, advice := range report.Costliest(3) {
		p.Advice = append(p.Advice, [2]string{advice.Sentence(), advice.Fix})
	}
}

// tablesOf returns the bot's tables that have a result, those with the strongest rivals first.
func (v *view) tablesOf(place int) [][]string {
	type ranked struct {
		table  []string
		places []int
	}
	var all []ranked
	for _, match := range v.matchesByPlace()[place] {
		all = append(all, ranked{match.Bots, v.placesOf(match.Bots)})
	}
	slices.SortFunc(all, func(a, b ranked) int { return slices.Compare(a.places, b.places) })
	tables := make([][]string, len(all))
	for i := range all {
		tables[i] = all[i].table
	}
	return tables
}

func (v *view) indexMatches() [][]*results.MatchResult {
	byPlace := make([][]*results.MatchResult, len(v.Board.Standings))
	for i := range v.Board.Matches {
		match := &v.Board.Matches[i]
		for _, bot := range match.Bots {
			byPlace[v.places[bot]] = append(byPlace[v.places[bot]], match)
		}
	}
	return byPlace
}

func (v *view) placesOf(table []string) []int {
	places := make([]int, len(table))
	for i, bot := range table {
		places[i] = v.places[bot]
	}
	slices.Sort(places)
	return places
}

func (v *view) listFaults(p *profile, standing results.Standing) error {
	faults, err := v.Faults(standing)
	if faults.Count > 0 {
		p.Faults = append(p.Faults, faults.String())
	}
	for _, forfeit := range faults.First {
		lines := v.filter(forfeit.Fault.Notice("", "")).Lines()
		p.Faults, p.forfeit = append(p.Faults, "It "+strings.Join(lines, "\n")), &faults.First[0]
	}
	return err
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
			if taken, turns = taken+1, turns+len(game.Turns); taken > sampleGames/count || turns > sampleTurns/count {
				stop(errEnough)
			} else {
				games = append(games, game)
			}
		})
		if stop(nil); errors.Is(err, errEnough) {
			err = nil
		}
	}
	return games, err
}

// A mapper averages turn totals over bands of scores.
type mapper struct {
	band, bands  int
	sums, counts [mapBands][mapBands]float64
}

func (v *view) newMapper(band int) *mapper {
	return &mapper{band: band, bands: (v.Board.Rules.Target + band - 1) / band}
}

func (m *mapper) add(score, opponent int, total float64) {
	if row, column := score/m.band, opponent/m.band; row < m.bands && column < m.bands {
		m.sums[row][column] += total
		m.counts[row][column]++
	}
}

func (m *mapper) holdMap() holdMap {
	means := make(holdMap, m.bands)
	for row := range means {
		for column := range m.bands {
			means[row] = append(means[row], int(math.Round(m.sums[row][column]/max(m.counts[row][column], 1))))
		}
	}
	return means
}

func (v *view) optimalMap(best *solver.Solution, band int) holdMap {
	v.mapping.Do(func() {
		v.optimal = v.mapScores(func(score, opponent int) (float64, bool) { return best.MeanHold(score, opponent), true }, band)
	})
	return v.optimal
}

func (v *view) mapScores(meanHold func(score, opponent int) (float64, bool), band int) holdMap {
	m, target := v.newMapper(band), v.Board.Rules.Target
	for score := range target {
		for opponent := range target {
			if total, ok := meanHold(score, opponent); ok {
				m.add(score, opponent, total)
			}
		}
	}
	return m.holdMap()
}

func (v *view) mapGames(bot string, games []*arena.Replay, band int) holdMap {
	m := v.newMapper(band)
	for _, game := range games {
		seat, before := slices.Index(game.Seats, bot), make([]int, len(game.Seats))
		for _, turn := range game.Turns {
			if turn.Seat == seat && turn.Outcome == pig.Held {
				best := slices.Max(slices.Delete(slices.Clone(before), seat, seat+1))
				m.add(before[seat], best, float64(min(turn.Scores[seat], v.Board.Rules.Target)-before[seat]))
			}
			before = turn.Scores
		}
	}
	return m.holdMap()
}
