package measure

import (
	"cmp"
	"slices"

	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/protocol"
)

// A Neighbour is the bot that plays most like another.
type Neighbour struct {
	Bot     string  `json:"bot"`
	Nearest string  `json:"nearest"`
	Alike   float64 `json:"alike"` // the share of their choices that agree, from 0 to 1
}

// choices are a bot's in each of the likeness games.
type choices struct {
	games    [][]pig.Action
	game     int // the session's number for the last of them
	isInGame bool
}

func (c *choices) add(requests []protocol.Request, actions []pig.Action) {
	const mostKept = 100 // of a game, which may be very long
	for i, request := range requests {
		if !c.isInGame || request.Game != c.game {
			c.games, c.game, c.isInGame = append(c.games, nil), request.Game, true
		}
		if last := &c.games[len(c.games)-1]; len(*last) < mostKept {
			*last = append(*last, actions[i])
		}
	}
}

// alike compares each game up to the first difference. So far the dice have put both bots in the same positions.
func (c *choices) alike(other *choices) float64 {
	same, differing := 0, 0
	for n, ours := range c.games[:min(len(c.games), len(other.games))] {
		theirs := other.games[n]
		for i := range min(len(ours), len(theirs)) {
			if ours[i] != theirs[i] {
				differing++
				break
			}
			same++
		}
	}
	return float64(same) / float64(max(same+differing, 1))
}

// neighbours returns one for each bot that made choices, the closest first.
func neighbours(field []Bot, made []choices) []Neighbour {
	found := make([]Neighbour, len(field))
	meet := func(i, j int, alike float64) {
		best, name := found[i], field[j].Entry.Name
		if best.Nearest == "" || alike > best.Alike || (alike == best.Alike && name < best.Nearest) {
			found[i] = Neighbour{field[i].Entry.Name, name, alike}
		}
	}
	for i := range field {
		for j := range i {
			if made[i].games != nil && made[j].games != nil {
				alike := made[i].alike(&made[j])
				meet(i, j, alike)
				meet(j, i, alike)
			}
		}
	}
	found = slices.DeleteFunc(found, func(n Neighbour) bool { return n.Nearest == "" })
	slices.SortFunc(found,
		func(a, b Neighbour) int { return cmp.Or(cmp.Compare(b.Alike, a.Alike), cmp.Compare(a.Bot, b.Bot)) })
	return found
}
