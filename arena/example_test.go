package arena_test

import (
	"context"
	"fmt"
	"log"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

// A tournament between Go functions, with no process or file.
func Example() {
	holdAt := func(total int) protocol.Bot {
		return protocol.PureBot(func(p pig.Position) pig.Action { return pig.HoldIf(p.TurnTotal >= total) })
	}
	board, err := arena.Tournament{
		Settings: results.NewSettings(pig.Standard(), "42"),
		Entrants: []arena.Entrant{
			arena.InProcess("timid", holdAt(8)),
			arena.InProcess("steady", holdAt(20)),
			arena.InProcess("reckless", holdAt(70)),
		},
	}.Run(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	for _, s := range board.Standings {
		fmt.Printf("%d. %s: Elo %.0f, %d wins in %d games\n", s.Rank, s.Name, s.Elo, s.Wins, s.Games)
	}
	// Output:
	// 1. steady: Elo 1634, 3039 wins in 4000 games
	// 2. timid: Elo 1456, 1661 wins in 4000 games
	// 3. reckless: Elo 1410, 1300 wins in 4000 games
}
