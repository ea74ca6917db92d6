// Command bot is every bot of the tests on other systems.
package main

import (
	"log"
	"math/rand/v2"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/protocol"
)

// role is set by the linker for a bot that is entered as a file, and is otherwise the argument.
var role string

func main() {
	if len(os.Args) > 1 {
		role = os.Args[1]
	}
	var bot protocol.Bot
	switch role {
	case "pure":
		bot = protocol.PureBot(func(p pig.Position) pig.Action {
			return pig.HoldIf(p.TurnTotal >= 14+(p.BestOpponent()-p.Score)/4)
		})
	case "random":
		bot = protocol.Bot{Mode: protocol.Interleaved, New: newRandom}
	case "memory":
		startChild()
		bot = protocol.Bot{Mode: protocol.Sequential, New: newMemory}
	case "child":
		lockAndHang()
	default:
		log.Fatal("unknown role: ", strings.ReplaceAll(role, `\`, "/"))
	}
	if err := protocol.Serve(os.Stdin, os.Stdout, bot); err != nil {
		log.Fatal(err)
	}
}

func newRandom(hello protocol.Hello) (protocol.Strategy, error) {
	random := rand.NewPCG(uint64(hello.Seed), 0)
	return protocol.StrategyFunc(func(r protocol.Request) pig.Action {
		return pig.HoldIf(r.TurnTotal >= 10+int(random.Uint64()%10))
	}), nil
}

// A memory bot is bolder in every other game.
type memory struct{ games int }

func newMemory(protocol.Hello) (protocol.Strategy, error) { return &memory{}, nil }

func (m *memory) Observe(event protocol.Event) {
	if event.Type == protocol.GameStart {
		m.games++
	}
}

// Decide hangs if BOT_HANGS is set, but not in the first game, which is its trial.
func (m *memory) Decide(r protocol.Request) pig.Action {
	if m.games > 1 && os.Getenv("BOT_HANGS") != "" {
		log.Print("hanging")
		hang()
	}
	return pig.HoldIf(r.Rolls >= 3+m.games%2)
}

// startChild returns once the child holds the lock BOT_LOCK. So the bot
// gets ready only if the child of its previous process has been ended.
func startChild() {
	self, err := os.Executable()
	if err != nil {
		log.Fatal(err)
	}
	args := append(strings.Fields(os.Getenv("BOT_EMULATOR")), self, "child")
	child := exec.Command(args[0], args[1:]...)
	child.Stderr = os.Stderr
	out, err := child.StdoutPipe()
	if err != nil {
		log.Fatal(err)
	}
	if err := child.Start(); err != nil {
		log.Fatal(err)
	}
	if _, err := out.Read(make([]byte, 1)); err != nil {
		log.Fatal(err)
	}
}

func lockAndHang() {
	if path := os.Getenv("BOT_LOCK"); path != "" {
		lock := flock.New(path)
		if err := lock.Lock(); err != nil {
			log.Fatal(err)
		}
		defer lock.Close()
	}
	os.Stdout.WriteString("\n")
	hang()
}

func hang() {
	time.Sleep(10 * time.Minute)
	os.Exit(1)
}
