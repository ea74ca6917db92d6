package arena

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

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
	// Score is the share of wins, with a void game shared evenly. Error is the half-width of its 95% interval.
	Score float64 `json:"score"`
	Error float64 `json:"error"`
	// First and Second are the shares of wins when moving first, and from any later seat.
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
// two exact bots. Otherwise it runs Wald's sequential test on mirrored deals, luck-adjusted where the edition can,
// for at most Settings.Games games. At a larger table, the second entrant takes all the other seats.
// It picks the scoring and the batches itself, and keeps no journal.
func (t Tournament) Duel(ctx context.Context, hypotheses Hypotheses) (*DuelResult, error) {
	if len(t.Entrants) != 2 {
		return nil, errors.New("a duel is between 2 bots")
	}
	if err := hypotheses.Validate(); err != nil {
		return nil, err
	}
	t.Journal, t.Earlier, t.PrefersGames = nil, nil, true
	if err := t.Settings.Rules.Validate(); err != nil {
		return nil, err
	}
	t.Settings.Scoring = BestScoring(t.Settings)
	if t.Settings.Rules.Players > 2 { // which the first edition refused
		t.Settings.Scoring = results.Adjusted
		t.Entrants = withCopies(t.Entrants, t.Settings.Rules.Players)
	}
	t.Settings = t.Settings.InLeastEdition()
	t.Settings.Batching.First = min(duelBatch, t.Settings.Batching.First)
	r, err := t.newRun()
	if err != nil {
		return nil, err
	}
	defer r.accounts.Stop()
	if err := r.begin(ctx); err != nil {
		return nil, err
	}
	d := &duel{bot: slices.Index(r.all[0].Table, t.Entrants[0].Name), byRound: map[int]float64{}}
	d.cycle, d.allDeals = max(1, balancedOrders(&r.Settings)), r.Settings.Deals()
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

// BestScoring returns the scoring that takes out the most luck under the settings' rules, in their edition.
func BestScoring(s results.Settings) results.Scoring {
	switch {
	case !s.Edition.Guides(s.Rules):
		return results.Wins
	case solver.Covers(s.Rules) != nil:
		return results.Adjusted
	}
	return results.Exact
}

// withCopies fills a table with the second of two entrants.
func withCopies(entrants []Entrant, seats int) []Entrant {
	filled := slices.Clone(entrants)
	for n := 2; len(filled) < seats; n++ {
		other := entrants[1]
		if other.Name = fmt.Sprintf("%.*s (%d)", MaxName-4, other.Name, n); other.Name != entrants[0].Name {
			filled = append(filled, other)
		}
	}
	return filled
}

type duel struct {
	DuelResult
	bot        int             // the new bot's place at the table
	cycle      int             // how many rounds it takes to play each order around the table
	counted    int             // how many rounds the result covers
	deals      int             // in them
	allDeals   int             // in all that may be played
	firstTotal float64         // the new bot's summed scores in them when it moved first
	byRound    map[int]float64 // that sum for each round, by its first deal
}

func (d *duel) settleExactly(solved *results.Solved) {
	d.Exact, d.First, d.Second = true, solved.First, solved.Second
	if d.bot == 1 {
		d.First, d.Second = 1-solved.Second, 1-solved.First
	}
	d.Score, d.Verdict = (d.First+d.Second)/2, NotStronger
	d.Elo = d.eloOf(d.Score, 1e-12)
	d.EloLow, d.EloHigh = d.Elo, d.Elo
	if d.Score > d.shareOf(d.Elo0)+1e-9 {
		d.Verdict = Stronger
	}
}

// weigh takes the rounds in order, however they finish, so that where the test stops does not depend on the workers.
func (d *duel) weigh(t *table, legs []*engine.Played) error {
	seats := len(legs)
	for _, leg := range legs {
		for first := 0; leg.Seats[0] == d.bot && first < len(leg.Scores); first += seats {
			d.byRound[leg.FirstDeal] += d.own(leg.Scores[first : first+seats])
		}
	}
	for d.Verdict == Undecided && d.counted < len(t.Rounds) && t.Rounds[d.counted].FirstDeal == d.deals {
		round := t.Rounds[d.counted]
		d.counted, d.deals = d.counted+1, d.deals+round.Scores.Deals
		for bot, faults := range round.Faults {
			if bot == d.bot {
				d.Faults += faults
			} else {
				d.OldFaults += faults
			}
		}
		d.firstTotal += d.byRound[round.FirstDeal]
		if d.counted%d.cycle == 0 || d.deals == d.allDeals {
			d.test((&results.Match{Table: t.Table, Rounds: t.Rounds[:d.counted]}).Result())
		}
	}
	if d.Verdict != Undecided {
		return errDecided
	}
	return nil
}

// own returns the new bot's score, with an even share of what void games leave.
func (d *duel) own(scores []float64) float64 {
	return scores[d.bot] + (1-floats.Sum(scores))/float64(len(scores))
}

// test uses the normal approximation to the likelihood of the mean score.
func (d *duel) test(match results.MatchResult) {
	const z95 = 1.96
	d.Games, d.Wins, d.Score, d.Error = match.Games, match.Wins[d.bot], d.own(match.Score), match.Error[d.bot]
	seats := float64(d.Rules.Players)
	if seats == 2 {
		d.Error = (match.Error[0] + match.Error[1]) / 2
	}
	// Subtracting luck may take a seat's rate past 0 or 1. The other seats then get the excess.
	first := min(max(d.firstTotal/float64(d.deals), 0, seats*d.Score-(seats-1)), 1, seats*d.Score)
	d.First, d.Second = first, (seats*d.Score-first)/(seats-1)
	edge := 0.5 / float64(d.Games+1)
	d.Elo = d.eloOf(d.Score, edge)
	d.EloLow, d.EloHigh = d.eloOf(d.Score-d.Error, edge/4), d.eloOf(d.Score+d.Error, edge/4)

	low, high, deviation := d.shareOf(d.Elo0), d.shareOf(d.Elo1), d.Error/z95
	d.LLR = (high - low) * (2*d.Score - low - high) / (2 * deviation * deviation)
	switch {
	case d.LLR >= -math.Log(d.Alpha):
		d.Verdict = Stronger
	case d.LLR <= math.Log(d.Beta):
		d.Verdict = NotStronger
	}
}

func (d *duel) shareOf(elo float64) float64 {
	return 1 / (1 + float64(float64(d.Rules.Players-1)*math.Pow(10, -elo/400)))
}

// eloOf keeps the share at least margin from 0 and 1, so that the gap is finite.
func (d *duel) eloOf(share, margin float64) float64 {
	share = min(max(share, margin), 1-margin)
	return 400 * math.Log10(float64(d.Rules.Players-1)*share/(1-share))
}
