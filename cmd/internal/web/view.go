package web

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/pigarena/pigarena/arena/solver"
	"github.com/pigarena/pigarena/cmd/internal/alias"
	"github.com/pigarena/pigarena/cmd/internal/coach"
	"github.com/pigarena/pigarena/cmd/internal/contest"
	"github.com/pigarena/pigarena/cmd/internal/rulebook"
	"github.com/pigarena/pigarena/results"
)

// Privacy says what a page leaves out.
type Privacy struct {
	// HideStrategies leaves out the hold maps, the advice and the replays.
	HideSeed, HideStrategies, HideOutput bool
	Pseudonyms                           map[string]string // if set, take the place of those names
}

func (p Privacy) name(bot string) string { return results.Printable(cmp.Or(p.Pseudonyms[bot], bot)) }

// filter is the step that every notice takes on its way to a page.
func (p Privacy) filter(notice results.Notice) results.Notice {
	if p.HideOutput {
		notice = alias.Redact(notice)
	}
	notice.Bot = p.name(notice.Bot)
	return notice
}

// A Tournament is a record as it was at one moment.
type Tournament struct {
	File string // the record's name, for the command that verifies it
	*contest.Record
	Privacy
}

// A view derives what the pages show of a tournament. Bots are known by their place in the standings.
type view struct {
	Tournament
	places  map[string]int
	tables  func() [][][]string // those with a result, by place
	band    int                 // the points of score in one band of a hold map
	mapping sync.Once
	optimal holdMap
}

func newView(t Tournament) *view {
	v := &view{Tournament: t, places: map[string]int{}, band: (t.Board.Rules.Target + mapBands - 1) / mapBands}
	v.tables = sync.OnceValue(v.indexTables)
	for place, standing := range t.Board.Standings {
		v.places[standing.Name] = place
	}
	return v
}

func (v *view) comparePlaces(a, b string) int { return v.places[a] - v.places[b] }

func (v *view) indexTables() [][][]string {
	byPlace := make([][][]string, len(v.Board.Standings))
	for _, match := range v.Board.Matches {
		table := slices.SortedFunc(slices.Values(match.Bots), v.comparePlaces)
		for _, bot := range table {
			byPlace[v.places[bot]] = append(byPlace[v.places[bot]], table)
		}
	}
	return byPlace
}

// tablesOf returns the bot's tables that have a result, those with the strongest rivals first.
func (v *view) tablesOf(place int) [][]string {
	byRivals := func(a, b []string) int { return slices.CompareFunc(a, b, v.comparePlaces) }
	return slices.SortedFunc(slices.Values(v.tables()[place]), byRivals)
}

func (v *view) placesOf(bots []string) (places []int) {
	for _, bot := range bots {
		places = append(places, v.places[bot])
	}
	return places
}

// reviewers keeps the last one, as a server makes a new view at every refresh.
var reviewers struct {
	sync.Mutex
	best     *solver.Solution
	reviewer *coach.Reviewer
}

// solve returns nothing where the solver does not apply.
func (v *view) solve(ctx context.Context) (*solver.Solution, *coach.Reviewer, error) {
	best, err := solver.Solve(ctx, v.Board.Rules)
	if best == nil {
		return nil, nil, err
	}
	reviewers.Lock()
	defer reviewers.Unlock()
	if reviewers.best != best {
		reviewers.best, reviewers.reviewer = best, coach.NewReviewer(v.Board.Rules, best)
	}
	return best, reviewers.reviewer, nil
}

// A summary is what the template draws of a tournament.
type summary struct {
	*results.Leaderboard
	Heading, File          string
	Games                  int64
	Rows                   []row
	Remarks, HouseRules    []string
	Excluded               [][]string // each bot's lines
	Low, High              float64    // the ends of the axis that the intervals are drawn on
	ShownSeed              string     // empty while it must stay secret
	Strategies, Verifiable bool
}

type row struct {
	results.Standing
	Place        int
	Lead, Span   string
	From, At, To float64 // the interval on the axis, in percent
	Below        bool    // it lies off the axis
}

func (v *view) summary() summary {
	board := v.Board
	s := summary{Leaderboard: board, File: v.File, Strategies: !v.HideStrategies, Verifiable: v.Pseudonyms == nil}
	if s.Heading = board.Rules.String(); board.Rules.House != nil {
		s.HouseRules = rulebook.Sentences(board.Rules)
	} else {
		s.Heading = strings.ToUpper(s.Heading[:1]) + s.Heading[1:]
	}
	if !board.Partial && !v.HideSeed && v.Pseudonyms == nil { // a class list could be tried against the seed's dice
		s.ShownSeed = results.Printable(v.Facts.Settings.Seed)
	}
	for _, match := range board.Matches {
		s.Games += int64(match.Games)
	}
	// A few hopeless bots must not squeeze everybody else's intervals into a dot.
	rated := slices.DeleteFunc(slices.Clone(board.Standings), func(b results.Standing) bool { return b.Tables == 0 })
	s.Low, s.High = 1500, 1500
	if len(rated) > 0 {
		s.Low, s.High = rated[0].Elo, rated[0].Elo
	}
	for _, standing := range rated[:len(rated)-len(rated)/10] {
		if !standing.SetAside {
			s.Low, s.High = min(s.Low, standing.EloLow), max(s.High, standing.EloHigh)
		}
	}
	s.Low, s.High = 10*math.Floor(s.Low/10-0.1), 10*math.Ceil(s.High/10+0.1)
	onAxis := func(elo float64) float64 { return math.Round(min(max((elo-s.Low)/(s.High-s.Low), 0), 1)*1000) / 10 }
	for place, standing := range board.Standings {
		r := row{Standing: standing, Place: place, Below: standing.Elo < s.Low}
		r.Name, r.From, r.At, r.To = v.name(r.Name), onAxis(r.EloLow), onAxis(r.Elo), onAxis(r.EloHigh)
		r.Span, _ = board.Interval(standing)
		if standing.CloseToNext && standing.Tables > 0 {
			r.Lead = "too close to call"
			if board.Standings[place+1].Rank == standing.Rank {
				r.Lead = "tied"
			}
		}
		s.Rows = append(s.Rows, r)
	}
	s.Remarks = board.Remarks(v.name)
	for _, notice := range board.Notices {
		s.Excluded = append(s.Excluded, v.filter(notice).Lines())
	}
	return s
}

// An overview is what the scripts know of a tournament.
type overview struct {
	Names []string `json:"names"`
	// Shares has each row's share against each column, in thousandths, or -1. With
	// more than two players it is the share of the wins that went to either.
	Shares     [][]int `json:"shares"`
	Players    int     `json:"players"`
	Target     int     `json:"target"`
	House      bool    `json:"house,omitempty"`
	TableGames int     `json:"table_games"`
	Partial    bool    `json:"partial"`
	Strategies bool    `json:"strategies"`
	Board      string  `json:"board,omitempty"` // the summary, drawn; only in the server's updates
	// Bots and Replays are what a report has in place of a server to ask.
	Bots    []*profile `json:"bots,omitempty"`
	Replays []*replay  `json:"replays,omitempty"`
}

func (v *view) overview() overview {
	board, n := v.Board, len(v.Board.Standings)
	o := overview{
		Names: []string{}, Players: board.Rules.Players, Target: board.Rules.Target, House: board.Rules.House != nil,
		TableGames: board.TableGames, Partial: board.Partial, Strategies: !v.HideStrategies,
	}
	won, met := make([]float64, n*n), make([]bool, n*n)
	for _, match := range board.Matches {
		for i, a := range match.Bots {
			for _, b := range match.Bots {
				won[v.places[a]*n+v.places[b]] += min(max(match.Score[i], 0), 1)
				met[v.places[a]*n+v.places[b]] = a != b
			}
		}
	}
	for a, standing := range board.Standings {
		shares := slices.Repeat([]int{-1}, n)
		for b := range shares {
			share, either := won[a*n+b], won[a*n+b]+won[b*n+a]
			if o.Players > 2 && either > 0 {
				share /= either
			}
			if met[a*n+b] {
				shares[b] = int(math.Round(1000 * min(share, 1)))
			}
		}
		o.Names, o.Shares = append(o.Names, v.name(standing.Name)), append(o.Shares, shares)
	}
	return o
}

func (v *view) page(data overview, served bool) ([]byte, error) {
	type content struct {
		Summary summary
		Data    overview
	}
	s := v.summary()
	p := page[content]{Title: s.Heading + ": leaderboard", Served: served, HasBoard: true, Content: content{s, data}}
	return p.render("board.html", "board.js", "profile.js", "replay.js")
}
