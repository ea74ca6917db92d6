package engine

// The order around a table matters, so a balanced schedule plays every order equally often. Where there are too few
// deals for that, it plays a design: a few orders in which each bot follows each other equally often.

import (
	"slices"
	"sync"

	"gonum.org/v1/gonum/stat/combin"

	"github.com/pigarena/pigarena/arena/pig"
)

// designs lists one direction of each order.
var designs = map[int][][]int{
	5: {{0, 1, 2, 3, 4}, {0, 2, 4, 1, 3}},
	6: {{0, 1, 4, 2, 3, 5}, {0, 3, 4, 5, 1, 2}, {0, 5, 2, 3, 1, 4}, {0, 1, 5, 3, 4, 2}, {0, 3, 1, 2, 5, 4}},
}

// allOrders has, by the number of players, each order followed by its reverse: first the design's, then the others.
var allOrders = sync.OnceValue(func() (byPlayers [pig.MaxPlayers + 1][][]int) {
	for players := pig.MinPlayers; players <= pig.MaxPlayers; players++ {
		candidates := combin.Permutations(players, players)
		slices.SortFunc(candidates, slices.Compare)
		for _, order := range slices.Concat(designs[players], candidates) {
			reverse := slices.Clone(order)
			slices.Reverse(reverse[1:])
			for _, order := range [][]int{order, reverse} {
				same := func(other []int) bool { return slices.Equal(other, order) }
				if order[0] == 0 && !slices.ContainsFunc(byPlayers[players], same) {
					byPlayers[players] = append(byPlayers[players], order)
				}
			}
		}
	}
	return byPlayers
})

// Orders returns how many orders a table of so many deals is balanced over.
func Orders(players, deals int) int {
	const leastDeals = 16 // for each order, as each costs every seat a round of process starts
	all := len(allOrders()[players])
	if design := designs[players]; design != nil && deals < leastDeals*all {
		return 2 * len(design)
	}
	return all
}

// BalancedSeating returns each seat's bot in one leg of one of the Orders. The key says which bot takes which place.
func BalancedSeating(key Key, bots, order, leg int) []int {
	drawn, seats := Seating(key, bots, 0, 0), make([]int, bots)
	for seat := range seats {
		seats[seat] = drawn[allOrders()[bots][order][(seat+leg)%bots]]
	}
	return seats
}
