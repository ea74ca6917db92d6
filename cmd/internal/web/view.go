package web

import (
	"math"
	"slices"
	"strconv"
	"sync"

	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/cmd/internal/public"
	"github.com/pigarena/pigarena/cmd/internal/web/kit"
	"github.com/pigarena/pigarena/results"
)

// A view derives what the pages show of a tournament. Bots are known by their place in the standings.
type view struct {
	*public.Tournament
	title            string
	isServed, isLost bool // isLost: the server can no longer read the record
	places           map[string]int
	tables           func() [][]int32 // by place, as indexes into the board's matches
	studies          *studies
}

func newView(t *public.Tournament, title string, known *studies) *view {
	v := &view{Tournament: t, title: title, places: map[string]int{}, studies: known}
	v.tables = sync.OnceValue(v.indexTables)
	for place, standing := range t.Board.Standings {
		v.places[standing.Name] = place
	}
	return v
}

func (v *view) names() []string {
	names := []string{}
	for _, standing := range v.Board.Standings {
		names = append(names, standing.Name)
	}
	return names
}

func (v *view) indexTables() [][]int32 {
	byPlace := make([][]int32, len(v.Board.Standings))
	for i, match := range v.Board.Matches {
		for _, bot := range match.Bots {
			place := v.places[bot]
			byPlace[place] = append(byPlace[place], int32(i))
		}
	}
	return byPlace
}

// tablesOf returns up to so many of the bot's tables that have a result, spread evenly from that with the
// strongest rivals on.
func (v *view) tablesOf(place, most int) (tables [][]string) {
	all := make([][pig.MaxPlayers]int, len(v.tables()[place]))
	for i, match := range v.tables()[place] {
		for seat, bot := range v.Board.Matches[match].Bots {
			all[i][seat] = v.places[bot]
		}
		slices.Sort(all[i][:v.Board.Rules.Players])
	}
	slices.SortFunc(all, func(a, b [pig.MaxPlayers]int) int { return slices.Compare(a[:], b[:]) })
	count := min(most, len(all))
	for i := range count {
		var table []string
		for _, place := range all[i*len(all)/count][:v.Board.Rules.Players] {
			table = append(table, v.Board.Standings[place].Name)
		}
		tables = append(tables, table)
	}
	return tables
}

func (v *view) placesOf(bots []string) (places []int) {
	for _, bot := range bots {
		places = append(places, v.places[bot])
	}
	return places
}

// StageRules are what a script must know of the rules to draw a game.
type StageRules struct {
	Players    int  `json:"players"`
	Target     int  `json:"target"`
	House      bool `json:"house,omitempty"`
	FinalRound bool `json:"final_round,omitempty"`
}

// StageRulesOf picks them out.
func StageRulesOf(rules pig.Rules) StageRules {
	return StageRules{rules.Players, rules.Target, rules.House != nil, rules.FinalRound}
}

// An overview is what the scripts know of a tournament.
type overview struct {
	StageRules
	Run   string   `json:"run"`
	Names []string `json:"names"`
	Ranks []int    `json:"ranks"` // 0 for a bot that has no games yet
	// Rates has each row's share against each column, in hundredths of a percent, or -1. With more than two players
	// it is the share of the wins that went to either. It is rounded to Decimals, as the terminal has it.
	Rates    [][]int `json:"rates"`
	Decimals int     `json:"decimals"`
	// Estimates has each row's columns that could not be computed, under exact scoring.
	Estimates  [][]int `json:"estimates,omitempty"`
	TableGames int     `json:"table_games"`
	Partial    bool    `json:"partial"`
	Strategies bool    `json:"strategies"`
	// Board is the summary, drawn, and Shares is Rates in thousandths. Only the server's updates have them.
	Board  string  `json:"board,omitempty"`
	Shares [][]int `json:"shares,omitempty"`
	// Bots and Replays are what a report has in place of a server to ask.
	Bots    []*profile `json:"bots,omitempty"`
	Replays []*replay  `json:"replays,omitempty"`
}

func (v *view) overview() overview {
	board := v.Board
	o := overview{StageRules: StageRulesOf(board.Rules), Run: v.Run, Names: v.names(), Ranks: []int{},
		Decimals: len(board.Percent(0)) - len("0."), TableGames: board.TableGames, Partial: board.Partial,
		Strategies: v.HasStrategies}
	for _, standing := range board.Standings {
		o.Ranks = append(o.Ranks, standing.Rank*min(standing.Tables, 1))
	}
	o.Rates = v.grid(func(share float64) int {
		percent, _ := strconv.ParseFloat(board.Percent(share), 64)
		return int(math.Round(100 * percent))
	})
	if board.Scoring == results.Exact {
		o.Estimates = make([][]int, len(o.Names))
	}
	for _, match := range board.Matches {
		if o.Estimates != nil && !match.Exact {
			a, b := v.places[match.Bots[0]], v.places[match.Bots[1]]
			o.Estimates[a], o.Estimates[b] = append(o.Estimates[a], b), append(o.Estimates[b], a)
		}
	}
	for _, columns := range o.Estimates {
		slices.Sort(columns)
	}
	return o
}

func (v *view) shares() [][]int {
	return v.grid(func(share float64) int { return int(math.Round(1000 * share)) })
}

func (v *view) grid(round func(share float64) int) [][]int {
	n := len(v.Board.Standings)
	won, met := make([]float64, n*n), make([]bool, n*n)
	for _, match := range v.Board.Matches {
		places := v.placesOf(match.Bots)
		for i, a := range places {
			for _, b := range places {
				won[a*n+b], met[a*n+b] = won[a*n+b]+min(max(match.Score[i], 0), 1), a != b
			}
		}
	}
	rows := make([][]int, n)
	for a := range rows {
		rows[a] = slices.Repeat([]int{-1}, n)
		for b := range rows {
			share, either := won[a*n+b], won[a*n+b]+won[b*n+a]
			if v.Board.Rules.Players > 2 && either > 0 {
				share /= either
			}
			if met[a*n+b] {
				rows[a][b] = round(min(share, 1))
			}
		}
	}
	return rows
}

func (v *view) page(data overview) ([]byte, error) {
	type content struct {
		Summary summary
		Data    overview
	}
	s := v.summary()
	p := kit.Page[content]{Title: s.Heading + ": leaderboard", Served: v.isServed, Content: content{s, data}}
	if v.isServed {
		p.Links = links(true)
	}
	return p.Render(assets, "board.html", "strategy.css", "board.css", "stage.css",
		"stage.js", "strategy.js", "place.js", "board.js", "heat.js", "profile.js", "replay.js", "live.js")
}
