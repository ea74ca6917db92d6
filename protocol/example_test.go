package protocol_test

import (
	"log"
	"os"
	"strings"

	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/protocol"
)

// A whole bot. A real one reads os.Stdin.
func ExampleServe() {
	input := strings.NewReader(`{"type":"hello","protocol":1,"rules":{"variant":"classic","target":100,"players":2,"final_round":false},"seed":1}
{"type":"decide","id":1,"game":1,"score":42,"opponents":[61],"turn_total":13,"rolls":3}
{"type":"decide","id":2,"game":1,"score":42,"opponents":[61],"turn_total":23,"rolls":5}
`)
	bot := protocol.PureBot(func(p pig.Position) pig.Action { return pig.HoldIf(p.TurnTotal >= 20) })
	if err := protocol.Serve(input, os.Stdout, bot); err != nil {
		log.Fatal(err)
	}
	// Output:
	// {"type":"ready","mode":"pure"}
	// {"id":1,"action":"roll"}
	// {"id":2,"action":"hold"}
}
