package web

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/cmd/internal/contest"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

// A profile is one bot's page.
type profile struct {
	Facts  []string `json:"facts"`
	Faults []string `json:"faults"`
	// Lost are some of the games that its faults cost it, and MoreLost counts the others.
	Lost     []lostGame `json:"lost,omitempty"`
	MoreLost int        `json:"more_lost,omitempty"`
	Strategy
	Table []int `json:"table,omitempty"` // some table that the bot has played at, by places
}

type lostGame struct {
	Table     []int `json:"table"` // by places
	Game      int   `json:"game"`
	Inherited bool  `json:"inherited,omitempty"`
	Unplayed  bool  `json:"unplayed,omitempty"` // it is an example from a pairing that was computed
}

func (v *view) profile(ctx context.Context, place int) (*profile, error) {
	standing := v.Board.Standings[place]
	p := &profile{Facts: describeStanding(v.Board, standing), Faults: []string{}}
	if tables := v.tablesOf(place, 1); len(tables) > 0 {
		p.Table = v.placesOf(tables[0])
	}
	study, err := v.study(ctx, place)
	if err != nil {
		return nil, err
	}
	p.Strategy, p.Band = study.strategy, bandOf(v.Board.Rules)
	if study.faults.Count > 0 {
		p.Faults = append(p.Faults, study.faults.String())
	}
	for _, forfeit := range study.faults.First {
		p.Faults = append(p.Faults, strings.Join(forfeit.Fault.Notice("", "It").Lines(), "\n"))
	}
	if standing.Errs {
		notice := v.Notice(standing.Name)
		notice.Bot = "It"
		p.Faults = append(p.Faults, strings.Join(notice.Lines(), "\n"))
	}
	if !v.HasStrategies {
		return p, nil
	}
	for i, f := range slices.Concat(study.lost, study.examples) {
		p.Lost = append(p.Lost, lostGame{v.placesOf(f.Table), f.Game, f.Inherited, i >= len(study.lost)})
	}
	p.MoreLost = study.faults.Forfeited - len(study.lost)
	return p, nil
}

// chooseLost returns a few of a bot's forfeits. It starts with one of each kind, as a report may hold only those.
func chooseLost(faults contest.Faults, forfeits []arena.Forfeit) []arena.Forfeit {
	const mostLost = 8
	lost := slices.Clone(faults.First)
	if i := slices.IndexFunc(forfeits, func(f arena.Forfeit) bool { return f.Inherited }); i >= 0 {
		lost = append(lost, forfeits[i])
	}
	for _, forfeit := range forfeits {
		isSame := func(f arena.Forfeit) bool { return f.Game == forfeit.Game && slices.Equal(f.Table, forfeit.Table) }
		if len(lost) < mostLost && !slices.ContainsFunc(lost, isSame) {
			lost = append(lost, forfeit)
		}
	}
	return lost
}

var (
	findings = map[results.Finding]string{
		results.OnScores: "Goes by the scores alone", results.OnRolls: "Counts its rolls",
		results.OnChance: "Chooses partly at random", results.OnMemory: "Remembers earlier moves",
		results.InDoubt: "Played game by game",
	}
	modes = map[protocol.Mode]string{
		protocol.Pure: findings[results.OnScores], protocol.Interleaved: "Played many games at once",
		protocol.Sequential: "Played one game at a time",
	}
	confinements = map[results.Confinement]string{
		results.SandboxFull: "Ran shut off from files and the network", results.SandboxBasic: "Ran mostly shut off",
	}
)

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
	rate := "Wins " + board.Rate(s)
	if board.Scoring != results.Wins {
		rate = "Score " + board.Rate(s)
	}
	if players := board.Rules.Players; players > 2 {
		rate += fmt.Sprintf(", where an even share is %.1f%%", 100/float64(players))
	}
	facts := []string{fmt.Sprintf("Rank %d of %d", s.Rank, among), elo, rate}
	if s.Beats > 0 {
		facts = append(facts, fmt.Sprintf("Clearly beats %d of %d", s.Beats, s.Tables))
	}
	facts = append(facts, cmp.Or(findings[s.Found], modes[s.Mode], findings[results.InDoubt]))
	if s.Sandbox != "" {
		facts = append(facts, cmp.Or(confinements[s.Sandbox], "Ran with free access to the machine"))
	}
	if s.Late {
		facts = append(facts, "Entered or changed late")
	}
	return facts
}
