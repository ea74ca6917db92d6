package results

import (
	"cmp"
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
	Edition    Edition       `json:"edition"`
	RankBy     Ranking       `json:"rank_by"`
	// LeaderLosesTo names the lower bots that beat the leader by Elo head to head.
	LeaderLosesTo []string `json:"leader_loses_to,omitempty"`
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
	// SetAside is set if the bot counts in no other's rating, and Bound if only one end of its interval means anything.
	SetAside bool  `json:"set_aside,omitempty"`
	Bound    Bound `json:"bound,omitempty"`
	// Twins counts the other bots that make the same choices, and are rated as one with it.
	Twins int `json:"twins,omitempty"`
	// OutOfTime is set if the bot forfeited the rest of the tournament.
	OutOfTime bool `json:"out_of_time,omitempty"`
	// Opponent marks those of a gauntlet, which are ranked after all other bots.
	Opponent bool `json:"opponent,omitempty"`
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

// Leaderboard rates the bots on the results so far.
func (r *Record) Leaderboard() (*Leaderboard, error) {
	s := r.Settings
	board := &Leaderboard{
		Format: jsonFormat, Seed: s.Seed, Commitment: Commitment(s.Seed), Scoring: s.Scoring,
		Digest: r.Digest().String(), Rules: s.Rules, TableGames: s.Deals() * s.Rules.Players,
		Standings: []Standing{}, Matches: make([]MatchResult, 0, len(r.Matches)), Excluded: []Exclusion{},
		Edition: max(s.Edition, FirstEdition), RankBy: cmp.Or(s.RankBy, ByElo),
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
		standing.Found, standing.Errs, standing.Opponent = entry.Found, entry.Notice().Kind == Errs, entry.Opponent
		board.Standings = append(board.Standings, standing)
	}
	board.Tables, board.Sampled = s.PlanFor(r.Entries)

	f := field{tables: make([]observation, len(r.Matches)), guarded: s.Edition.Method().GuardsRatings}
	weights, total := make([]float64, len(index)), 0.0
	for i := range r.Matches {
		f.tables[i] = board.add(&r.Matches[i], index)
		for _, bot := range f.tables[i].bots {
			weights[bot] += f.tables[i].games
		}
		total += f.tables[i].games
	}
	for bot, weight := range weights {
		board.Standings[bot].Score /= max(weight, 1)
		f.outOfTime = append(f.outOfTime, board.Standings[bot].OutOfTime)
	}
	board.Done = total / max(float64(board.Tables)*float64(board.TableGames), 1)
	board.Partial = board.Done < 1
	if len(index) == 0 {
		return board, nil
	}
	board.countBeats(index)
	f.twins = board.twins(r)
	for _, twins := range f.twins {
		board.level(twins)
	}
	rated, err := f.rate()
	if err != nil {
		return nil, err
	}
	board.rank(rated, index)
	board.LeaderLosesTo = board.upsets()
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
	o := observation{bots: make([]int, seats), share: e.share, covariance: e.covariance}
	o.games, o.deviations = float64(result.Games), e.deviations
	if match.Solved != nil {
		o.games = float64(l.TableGames)
	}
	for i, name := range match.Table {
		o.bots[i] = index[name]
		standing := &l.Standings[o.bots[i]]
		for _, round := range match.Rounds {
			standing.Faults += int64(round.Faults[i])
			standing.OutOfTime = standing.OutOfTime || slices.Contains(round.OutOfTime, i)
		}
		standing.Games += int64(result.Games)
		standing.Wins += int64(result.Wins[i])
		standing.Score += o.games * e.share[i]
		standing.Tables++
		if result.Exact {
			standing.Exact++
		}
	}
	o.void = max(0, float64(result.Void)/o.games)
	l.Matches = append(l.Matches, result)
	return o
}
