package arena

import (
	"slices"

	"gonum.org/v1/gonum/stat/combin"
)

// gauntletTables seats each bot that is no opponent with each set of opponents that fills a table.
func gauntletTables(names []string, isOpponent map[string]bool, seats int) (tables [][]int) {
	sides := map[bool][]int{}
	for i, name := range names {
		sides[isOpponent[name]] = append(sides[isOpponent[name]], i)
	}
	bots, opponents := sides[false], sides[true]
	if len(opponents) < seats-1 {
		return nil
	}
	for _, picked := range combin.Combinations(len(opponents), seats-1) {
		for _, bot := range bots {
			table := []int{bot}
			for _, i := range picked {
				table = append(table, opponents[i])
			}
			slices.Sort(table)
			tables = append(tables, table)
		}
	}
	slices.SortFunc(tables, slices.Compare)
	return tables
}
