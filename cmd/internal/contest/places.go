package contest

import (
	"slices"

	"github.com/pigarena/pigarena/results"
)

// Places ranks the bots that compete among themselves alone, by name. Tied ones share a place.
func Places(board *results.Leaderboard, competes func(results.Standing) bool) map[string]int {
	places, ranks := map[string]int{}, []int(nil)
	for _, s := range board.Standings {
		if competes(s) {
			ranks = append(ranks, s.Rank)
			places[s.Name] = 1 + slices.Index(ranks, s.Rank)
		}
	}
	return places
}
