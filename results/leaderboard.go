package results

import (
	"cmp"
	"math"
	"slices"

	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/protocol"
)

// jsonFormat is the version of the JSON output.
const jsonFormat = 1

// A Leaderboard is a tournament's result. Its JSON form is the program's JSON output.
type Leaderboard struct {
	Format     int           `json:"format"`
	Seed       string        `json:"seed,omitempty"` // may be emptied to publish the Commitment alone
	Commitment string        `json:"commitment"`
	Scoring    Scoring       `json:"scoring"`
	Digest     string        `json:"digest"`
	Rules      pig.Rules     `json:"rules"`
	Tables     int           `json:"tables"`           // in the whole tournament
	TableGames int           `json:"games_per_table"`  // likewise
	Sampled    bool          `json:"sampled"`          // the tables are a sample of the bots' combinations
	Partial    bool          `json:"partial"`          // until every game is in
	Done       float64       `json:"done"`             // the fraction of the games that is in
	Advice     string        `json:"advice,omitempty"` // how to tell the leaders apart, if these games cannot
	Rerun      string        `json:"rerun,omitempty"`  // the command that plays the tournament again, if any
	Standings  []Standing    `json:"standings"`
	Matches    []MatchResult `json:"matches"`
	Excluded   []Exclusion   `json:"excluded"`
	Notices    []Notice      `json:"notices,omitempty"` // each of Excluded as a value
}

// A Standing is one bot's line of the leaderboard.
type Standing struct {
	Rank        int     `json:"rank"`
	Name        string  `json:"name"`
	Elo         float64 `json:"elo"` // EloLow to EloHigh is its 95% interval
	EloLow      float64 `json:"elo_low"`
	EloHigh     float64 `json:"elo_high"`
	Score       float64 `json:"score"` // the estimated share of wins under the tournament's scoring
	Games       int64   `json:"games"`
	Wins        int64   `json:"wins"`
	Faults      int64   `json:"faults"`
	CloseToNext bool    `json:"close_to_next"` // the games cannot tell this bot from the next
	Beats       int     `json:"beats"`         // the two-player tables won by more than their error
	Tables      int     `json:"tables"`        // the bot's tables with a result
	Exact       int     `json:"exact_tables"`  // the solved ones, except those computed from a sampled table
	// Found is as in Entry. Errs is set if the bot's table has positions that lose it the game.
	Found   Finding       `json:"depends_on,omitempty"`
	Errs    bool          `json:"errs,omitempty"`
	Mode    protocol.Mode `json:"mode"`
	Sandbox Confinement   `json:"sandbox,omitempty"`
	Late    bool          `json:"late,omitempty"`
}

// A MatchResult is one table's result. Its slices follow Bots.
type MatchResult struct {
	Bots  []string  `json:"bots"`
	Games int       `json:"games"`
	Wins  []int     `json:"wins"`
	Score []float64 `json:"score"`
	Error []float64 `json:"error"` // the half-width of the 95% interval of Score
	Exact bool      `json:"exact"`
	// Sampled is set if the pairing was computed from a random bot's table, with an Error and no games.
	Sampled bool `json:"sampled,omitempty"`
	Void    int  `json:"void"` // the games that reached the limit of turns
}

// An Exclusion is a bot that did not play.
type Exclusion struct {
	Name   string `json:"name"`
	Reason string `json:"reason"`
}

// sameElo is the gap below which two ratings differ only by rounding.
const sameElo = 1e-6

// Leaderboard rates the bots on the results so far.
func (r *Record) Leaderboard() (*Leaderboard, error) {
	s := r.Settings
	board := &Leaderboard{
		Format: jsonFormat, Seed: s.Seed, Commitment: Commitment(s.Seed), Scoring: s.Scoring,
		Digest: r.Digest().String(), Rules: s.Rules, TableGames: s.Deals() * s.Rules.Players,
		Standings: []Standing{}, Matches: make([]MatchResult, 0, len(r.Matches)), Excluded: []Exclusion{},
	}
	index := map[string]int{}
	for _, entry := range r.Entries {
		if entry.Excluded != "" {
			board.Excluded = append(board.Excluded, Exclusion{entry.Name, entry.Excluded})
			board.Notices = append(board.Notices, entry.Notice())
			continue
		}
		index[entry.Name] = len(board.Standings)
		standing := Standing{Name: entry.Name, Mode: entry.Mode, Sandbox: entry.Source.Sandbox, Late: entry.Late}
		standing.Found, standing.Errs = entry.Found, entry.Notice().Kind == Errs
		board.Standings = append(board.Standings, standing)
	}
	board.Tables, board.Sampled = s.Plan(len(index))

	fit := model{bots: len(index), prior: priorGames, tables: make([]observation, len(r.Matches))}
	weights, total := make([]float64, len(index)), 0.0
	for i := range r.Matches {
		fit.tables[i] = board.add(&r.Matches[i], index)
		for _, bot := range fit.tables[i].bots {
			weights[bot] += fit.tables[i].games
		}
		total += fit.tables[i].games
	}
	for bot, weight := range weights {
		board.Standings[bot].Score /= max(weight, 1)
	}
	board.Done = total / max(float64(board.Tables)*float64(board.TableGames), 1)
	board.Partial = board.Done < 1
	if len(index) == 0 {
		return board, nil
	}
	fitted, err := fit.fit()
	if err != nil {
		return nil, err
	}
	board.rank(fitted, index)
	return board, nil
}

// Result sums up a match that has a round or is solved.
func (m *Match) Result() MatchResult { return m.result(m.estimate()) }

func (m *Match) result(e estimate) MatchResult {
	seats := len(m.Table)
	result := MatchResult{
		Bots: m.Table, Games: e.deals * seats, Void: e.deals * seats, Sampled: e.deviations != nil,
		Exact: m.Solved != nil && e.deviations == nil,
		Wins:  make([]int, seats), Score: e.share, Error: make([]float64, seats),
	}
	for bot := range seats {
		for _, round := range m.Rounds {
			result.Wins[bot] += round.Wins[bot]
		}
		result.Error[bot] = e.margin(bot)
		result.Void -= result.Wins[bot]
	}
	return result
}

// add enters a match into the matches and the standings, whose Score it leaves as a weighted sum.
func (l *Leaderboard) add(match *Match, index map[string]int) observation {
	seats, e := len(match.Table), match.estimate()
	result := match.result(e)
	o := observation{bots: make([]int, seats), share: make([]float64, seats), covariance: e.covariance}
	o.games, o.deviations = float64(result.Games), e.deviations
	if match.Solved != nil {
		o.games = float64(l.TableGames)
	}
	for i, name := range match.Table {
		o.bots[i], o.share[i] = index[name], min(max(e.share[i], 0), 1)
		standing := &l.Standings[o.bots[i]]
		for _, round := range match.Rounds {
			standing.Faults += int64(round.Faults[i])
		}
		standing.Games += int64(result.Games)
		standing.Wins += int64(result.Wins[i])
		standing.Score += o.games * e.share[i]
		standing.Tables++
		if result.Exact {
			standing.Exact++
		}
		if seats == 2 && e.share[i]-result.Error[i] > 0.5+1e-9 {
			standing.Beats++
		}
	}
	o.void = max(0, float64(result.Void)/o.games)
	l.Matches = append(l.Matches, result)
	return o
}

func (l *Leaderboard) rank(fitted ratings, index map[string]int) {
	standings := l.Standings
	for bot := range standings {
		elo, margin := fitted.elo(bot), fitted.margin(bot)
		standings[bot].Elo, standings[bot].EloLow, standings[bot].EloHigh = elo, elo-margin, elo+margin
	}
	slices.SortStableFunc(standings, func(a, b Standing) int { return cmp.Compare(b.Elo, a.Elo) })
	for first := 0; first < len(standings); {
		last := first
		for last < len(standings) && standings[first].Elo-standings[last].Elo < sameElo {
			standings[last].Rank = first + 1
			last++
		}
		slices.SortFunc(standings[first:last], func(a, b Standing) int { return cmp.Compare(a.Name, b.Name) })
		first = last
	}
	for i := range len(standings) - 1 {
		this, next := &standings[i], standings[i+1]
		margin := fitted.gapMargin(index[this.Name], index[next.Name])
		this.CloseToNext = math.Abs(this.Elo-next.Elo) <= max(margin, sameElo) || this.Tables == 0 || next.Tables == 0
	}
}
