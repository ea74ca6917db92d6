package web

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/pigarena/pigarena/cmd/internal/rulebook"
	"github.com/pigarena/pigarena/cmd/internal/terminal"
	"github.com/pigarena/pigarena/results"
)

// mostProjected is how many bots the projector's view has room for.
const mostProjected = 60

// A summary is what the template draws of a tournament.
type summary struct {
	*results.Leaderboard
	Heading, RulesName, File    string
	Updated                     string // in RFC 3339
	State                       string // why the results are partial, or stale
	Games                       int64
	Played, EvenShare           float64
	Rows, Projected             []row
	Unprojected                 int
	Remarks, HowToPlay          []string
	Low, High                   float64 // the ends of the axis that the intervals are drawn on
	Strategies, Renamed, ByTeam bool
}

type row struct {
	results.Standing
	Place            int
	Lead, Span, Rate string
	From, At, To     float64 // the interval on the axis, in percent
	Below, Leads     bool    // Below: it lies off the axis
}

func (v *view) summary() summary {
	board := v.Board
	s := summary{Leaderboard: board, RulesName: board.Rules.String(), File: terminal.ShellLine(v.File),
		Updated: v.Changed.UTC().Format("2006-01-02T15:04:05Z"), State: v.state(),
		Played: math.Floor(1000*board.Done) / 1000, EvenShare: 1 / float64(board.Rules.Players),
		Remarks: board.Remarks(func(name string) string { return name }), HowToPlay: rulebook.HowToPlay(board.Rules),
		Strategies: v.HasStrategies, Renamed: v.Renamed, ByTeam: v.ByTeam}
	if board.Rules.House == nil {
		s.RulesName = strings.ToUpper(s.RulesName[:1]) + s.RulesName[1:]
	}
	s.Heading = cmp.Or(results.Printable(strings.TrimSpace(v.title)), s.RulesName)
	for _, match := range board.Matches {
		s.Games += int64(match.Games)
	}
	s.Low, s.High = axis(board.Standings)
	onAxis := func(elo float64) float64 { return math.Round(min(max((elo-s.Low)/(s.High-s.Low), 0), 1)*1000) / 10 }
	for place, standing := range board.Standings {
		r := row{Standing: standing, Place: place, Rate: board.Rate(standing), Below: standing.Elo < s.Low}
		r.From, r.At, r.To, r.Leads = onAxis(r.EloLow), onAxis(r.Elo), onAxis(r.EloHigh), r.Rank == 1 && r.Tables > 0
		r.Span, _ = board.Interval(standing)
		if standing.CloseToNext && standing.Tables > 0 {
			r.Lead = "too close to call"
			if board.Standings[place+1].Rank == standing.Rank {
				r.Lead = "tied"
			}
		}
		s.Rows = append(s.Rows, r)
	}
	s.Projected, s.Unprojected = s.Rows[:min(len(s.Rows), mostProjected)], max(0, len(s.Rows)-mostProjected)
	return s
}

func (v *view) state() string {
	switch {
	case v.isLost:
		return "The record cannot be read just now, so this is how it last stood."
	case !v.Board.Partial || v.Running:
		return ""
	case v.isServed:
		return `The run has stopped. The organiser can finish it with "pigarena resume".`
	}
	return "The run had not ended when this page was made."
}

// axis leaves out a few hopeless bots, which would squeeze everybody else's intervals into a dot.
func axis(standings []results.Standing) (low, high float64) {
	rated := slices.DeleteFunc(slices.Clone(standings), func(b results.Standing) bool { return b.Tables == 0 })
	slices.SortStableFunc(rated, func(a, b results.Standing) int { return cmp.Compare(b.Elo, a.Elo) })
	low, high = 1500, 1500
	if len(rated) > 0 {
		low, high = rated[0].Elo, rated[0].Elo
	}
	for _, standing := range rated[:len(rated)-len(rated)/10] {
		if !standing.SetAside {
			low, high = min(low, standing.EloLow), max(high, standing.EloHigh)
		}
	}
	return 10 * math.Floor(low/10-0.1), 10 * math.Ceil(high/10+0.1)
}
