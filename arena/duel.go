package arena

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/pigarena/pigarena/arena/internal/engine"
	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/arena/solver"
	"github.com/pigarena/pigarena/results"
)

// Hypotheses set up a duel's sequential test.
type Hypotheses struct {
	// A gap of Elo0 or less is "not stronger", and Elo1 or more is "stronger".
	// Between them either verdict counts as right.
	Elo0 float64 `json:"elo0"`
	Elo1 float64 `json:"elo1"`
	// Alpha bounds the chance of a wrong "stronger", and Beta of a wrong "not stronger".
	Alpha float64 `json:"alpha"`
	Beta  float64 `json:"beta"`
}

// Validate names the first value that is out of range.
func (h Hypotheses) Validate() error {
	const widest = 1000
	// Written so that a NaN fails.
	if ordered := -widest <= h.Elo0 && h.Elo0 < h.Elo1 && h.Elo1 <= widest; !ordered {
		return fmt.Errorf("elo0 %v and elo1 %v are out of range: elo0 must be below elo1, and both within ±%d",
			h.Elo0, h.Elo1, widest)
	}
	if possible := h.Alpha > 0 && h.Alpha < 0.5 && h.Beta > 0 && h.Beta < 0.5; !possible {
		return fmt.Errorf("alpha %v and beta %v are out of range: each must be above 0 and below 0.5, such as 0.05",
			h.Alpha, h.Beta)
	}
	return nil
}

// A Verdict answers whether the new bot is stronger.
type Verdict string

// The verdicts.
const (
	Stronger    Verdict = "stronger"
	NotStronger Verdict = "not_stronger"
	Undecided   Verdict = "undecided"
)

// A DuelResult is told from the new bot's side. Its JSON form is the program's JSON output.
type DuelResult struct {
	Verdict Verdict         `json:"verdict"`
	New     string          `json:"new"`
	Old     string          `json:"old"`
	Rules   pig.Rules       `json:"rules"`
	Seed    string          `json:"seed,omitempty"`
	Scoring results.Scoring `json:"scoring"`
	Exact   bool            `json:"exact"`
	// Elo is the gap, and EloLow to EloHigh its 95% interval.
	Elo     float64 `json:"elo"`
	EloLow  float64 `json:"elo_low"`
	EloHigh float64 `json:"elo_high"`
	// Score is the share of wins, with a void game as half of one. Error is the half-width of its 95% interval.
	Score float64 `json:"score"`
	Error float64 `json:"error"`
	// First and Second are the shares of wins when moving first and second.
	First  float64 `json:"score_first"`
	Second float64 `json:"score_second"`
	Games  int     `json:"games"`
	Wins   int     `json:"wins"`
	// Faults are the new bot's, and OldFaults the other's.
	Faults    int `json:"faults"`
	OldFaults int `json:"old_faults"`
	Hypotheses
	// LLR is the log-likelihood ratio of Elo1 to Elo0.
	LLR float64 `json:"llr"`
}

// duelBatch is the size of a duel's first batches, small so that it can stop early.
const duelBatch = 125

var errDecided = errors.New("the duel is decided")

// Duel asks whether the first of the tournament's two entrants is stronger than the second. It computes the answer for
// two exact bots. Otherwise it runs Wald's sequential test on mirrored deals, luck-adjusted where the solver applies,
// for at most Settings.Games games. It picks the scoring and the batches itself, and keeps no journal.
func (t Tournament) Duel(ctx context.Context, hypotheses Hypotheses) (*DuelResult, error) {
	if len(t.Entrants) != 2 || t.Settings.Rules.Players != 2 {
		return nil, errors.New("a duel is between 2 players")
	}
	if err := hypotheses.Validate(); err != nil {
		return nil, err
	}
	t.Journal, t.Earlier, t.Settings.Scoring = nil, nil, results.Wins
	t.PrefersGames = true
	t.Settings.Batching.First = min(duelBatch, t.Settings.Batching.First)
	if solver.Covers(t.Settings.Rules) == nil {
		t.Settings.Scoring = results.Exact
	}
	r, err := t.newRun()
	if err != nil {
		return nil, err
	}
	defer r.accounts.Stop()
	if err := r.begin(ctx); err != nil {
		return nil, err
	}
	d := &duel{bot: slices.Index(r.all[0].Table, t.Entrants[0].Name), byRound: map[int]float64{}}
	d.DuelResult = DuelResult{Verdict: Undecided, New: t.Entrants[0].Name, Old: t.Entrants[1].Name,
		Rules: t.Settings.Rules, Seed: t.Settings.Seed, Scoring: t.Settings.Scoring, Hypotheses: hypotheses}
	if solved := r.solve(&r.all[0]); solved != nil && !solved.Sampled() {
		d.settleExactly(solved)
		return &d.DuelResult, nil
	}
	if d.Scoring == results.Exact {
		d.Scoring = results.Adjusted
	}
	r.afterRound = d.weigh
	if err := r.playTables(ctx); err != nil && !errors.Is(err, errDecided) {
		return nil, err
	}
	return &d.DuelResult, nil
}

type duel struct {
	DuelResult
	bot        int             // the new bot's place at the table
	counted    int             // how many rounds the result covers
	firstTotal float64         // the new bot's summed scores in them when it moved first
	byRound    map[int]float64 // that sum for each round, by its first deal
}

func (d *duel) settleExactly(solved *results.Solved) {
	d.Exact, d.First, d.Second = true, solved.First, solved.Second
	if d.bot == 1 {
		d.First, d.Second = 1-solved.Second, 1-solved.First
	}
	d.Score, d.Verdict = (d.First+d.Second)/2, NotStronger
	d.Elo = eloOf(d.Score, 1e-12)
	d.EloLow, d.EloHigh = d.Elo, d.Elo
	if d.Score > shareOf(d.Elo0)+1e-9 {
		d.Verdict = Stronger
	}
}

// weigh takes the rounds in order, however they finish, so that where the test stops does not depend on the workers.
func (d *duel) weigh(t *table, legs []*engine.Played) error {
	for _, leg := range legs {
		for i := d.bot; leg.Seats[0] == d.bot && i < len(leg.Scores); i += 2 {
			d.byRound[leg.FirstDeal] += (1 + leg.Scores[i] - leg.Scores[i^1]) / 2
		}
	}
	for d.Verdict == Undecided && d.counted < len(t.Rounds) && t.Rounds[d.counted].FirstDeal == d.Games/2 {
		round := t.Rounds[d.counted]
		d.counted++
		d.Faults, d.OldFaults = d.Faults+round.Faults[d.bot], d.OldFaults+round.Faults[1-d.bot]
		d.firstTotal += d.byRound[round.FirstDeal]
		d.test((&results.Match{Table: t.Table, Rounds: t.Rounds[:d.counted]}).Result())
	}
	if d.Verdict != Undecided {
		return errDecided
	}
	return nil
}

// test uses the normal approximation to the likelihood of the mean score.
func (d *duel) test(match results.MatchResult) {
	const z95 = 1.96
	d.Games, d.Wins = match.Games, match.Wins[d.bot]
	d.Score, d.Error = (1+match.Score[d.bot]-match.Score[1-d.bot])/2, (match.Error[0]+match.Error[1])/2
	// Subtracting luck may take a seat's rate past 0 or 1. The other seat then gets the excess.
	first := min(max(d.firstTotal/float64(d.Games/2), 0, 2*d.Score-1), 1, 2*d.Score)
	d.First, d.Second = first, 2*d.Score-first
	edge := 0.5 / float64(d.Games+1)
	d.Elo, d.EloLow, d.EloHigh = eloOf(d.Score, edge), eloOf(d.Score-d.Error, edge/4), eloOf(d.Score+d.Error, edge/4)

	low, high, deviation := shareOf(d.Elo0), shareOf(d.Elo1), d.Error/z95
	d.LLR = (high - low) * (2*d.Score - low - high) / (2 * deviation * deviation)
	switch {
	case d.LLR >= -math.Log(d.Alpha):
		d.Verdict = Stronger
	case d.LLR <= math.Log(d.Beta):
		d.Verdict = NotStronger
	}
}

func shareOf(elo float64) float64 { return 1 / (1 + math.Pow(10, -elo/400)) }

// eloOf keeps the share at least margin from 0 and 1, so that the gap is finite.
func eloOf(share, margin float64) float64 {
	share = min(max(share, margin), 1-margin)
	return 400 * math.Log10(share/(1-share))
}
