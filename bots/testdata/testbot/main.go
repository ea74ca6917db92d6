// Command testbot is a bot for tests. It holds at 20, and its flags make it misbehave.
// It shares no code with the protocol package, so that the two check each other.
package main

import (
	"bufio"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/gofrs/flock"
)

// A message is what the bot reads of a line.
type message struct {
	Type            string
	Seed            int64
	ID, Game, Rolls int
	TurnTotal       int `json:"turn_total"`
}

type testbot struct {
	mode, style, reads        string
	act, games, once          string
	pids, slots, transcripts  string
	startDelay, decisionDelay time.Duration
	linger                    bool

	seed    int64
	answers int
}

func main() {
	var b testbot
	flags := flag.NewFlagSet("testbot", flag.ExitOnError)
	flags.StringVar(&b.mode, "mode", "interleaved", "the promise")
	flags.StringVar(&b.style, "style", "", "a harmless oddity of every reply")
	flags.StringVar(&b.reads, "reads", "", "something that sways it, though a pure bot must ignore it")
	flags.StringVar(&b.act, "act", "", "what it does wrong")
	flags.StringVar(&b.games, "in", "", `when: in these games, as in "3,5", in "all", or at the "start"`)
	flags.StringVar(&b.once, "once", "", "act only if this file does not exist, and create it")
	flags.StringVar(&b.pids, "pids", "", "a folder in which to create a file named after its process id")
	flags.StringVar(&b.slots, "slots", "", "a folder in which to lock the first free file, to count processes")
	flags.StringVar(&b.transcripts, "transcripts", "", "a folder in which to save its input")
	flags.DurationVar(&b.startDelay, "start-delay", 0, "sleep before ready")
	flags.DurationVar(&b.decisionDelay, "delay", 0, "sleep before each reply")
	flags.BoolVar(&b.linger, "linger", false, "ignore signals and the end of input")
	orCrash(flags.Parse(os.Args[1:]))
	if b.linger {
		signal.Ignore(os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGPIPE)
	}
	if b.pids != "" {
		orCrash(os.WriteFile(filepath.Join(b.pids, strconv.Itoa(os.Getpid())), nil, 0o600))
	}
	if b.slots != "" {
		slot := takeSlot(b.slots)
		defer func() { orCrash(slot.Unlock()) }()
	}
	b.serve()
	if b.linger {
		time.Sleep(longSleep)
	}
}

// longSleep outlasts any test's patience, but not a failed test by much.
const longSleep = 10 * time.Minute

func orCrash(err error) {
	if err != nil {
		panic(err)
	}
}

func takeSlot(dir string) *flock.Flock {
	for n := 0; ; n++ {
		slot := flock.New(filepath.Join(dir, strconv.Itoa(n)))
		free, err := slot.TryLock()
		orCrash(err)
		if free {
			return slot
		}
	}
}

func (b *testbot) serve() {
	var transcript *os.File
	if b.transcripts != "" {
		var err error
		transcript, err = os.Create(filepath.Join(b.transcripts, fmt.Sprintf("%020d-%d", time.Now().UnixNano(), os.Getpid())))
		orCrash(err)
	}
	for in := bufio.NewScanner(os.Stdin); in.Scan(); {
		if transcript != nil {
			fmt.Fprintln(transcript, in.Text())
		}
		var m message
		orCrash(json.Unmarshal(in.Bytes(), &m))
		switch m.Type {
		case "hello":
			b.seed = m.Seed
			time.Sleep(b.startDelay)
			if b.isDue("start") {
				b.misbehave(m)
			}
			b.write(fmt.Sprintf(`{"type":"ready","mode":%q}`, b.mode))
		case "decide":
			time.Sleep(b.decisionDelay)
			if b.isDue(strconv.Itoa(m.Game)) || b.isDue("all") {
				b.misbehave(m)
			}
			b.answer(m)
		}
	}
}

func (b *testbot) isDue(moment string) bool {
	if !slices.Contains(strings.Split(b.games, ","), moment) {
		return false
	}
	if b.once == "" {
		return true
	}
	return os.Mkdir(b.once, 0o700) == nil
}

func (b *testbot) misbehave(m message) {
	switch b.act {
	case "crash":
		fmt.Fprintln(os.Stderr, "my last words")
		os.Exit(3)
	case "quit":
		os.Exit(0)
	case "shout":
		fmt.Println("\x1b]0;title\a\x1b[31mchatter\u009b2J")
		fmt.Fprintln(os.Stderr, "\x1b[2J\r<script>*last* \u202ewords\xff")
		os.Exit(3)
	case "close":
		orCrash(os.Stdout.Close())
		time.Sleep(longSleep)
	case "hang":
		time.Sleep(longSleep)
	case "dawdle":
		time.Sleep(500 * time.Millisecond)
	case "think":
		if b.answers == 0 {
			b.seed = think(b.seed)
		}
	case "wrong-id":
		fmt.Printf(`{"id":%d,"action":"roll"}`+"\n", m.ID+1)
	case "no-id":
		fmt.Println(`{"action":"roll"}`)
	case "unknown-action":
		fmt.Printf(`{"id":%d,"action":"pass"}`+"\n", m.ID)
	case "long-line":
		fmt.Println(strings.Repeat("x", 64<<10+1))
	case "endless-line":
		for {
			fmt.Print(strings.Repeat("x", 4096))
		}
	case "flood":
		for {
			fmt.Println(strings.Repeat("spam ", 4000))
		}
	case "spill":
		fmt.Fprintln(os.Stderr, strings.Repeat("debug ", 50_000))
	default:
		panic("unknown act " + b.act)
	}
}

// think is a fixed amount of work, of some tens of milliseconds.
func think(x int64) int64 {
	for range 30_000_000 {
		x = x*6364136223846793005 + x>>33
	}
	return x
}

func (b *testbot) answer(m message) {
	b.answers++
	threshold := 20
	switch b.reads {
	case "rolls":
		threshold += m.Rolls % 5
	case "game":
		threshold += m.Game % 5
	case "seed":
		threshold += int(b.seed % 17)
	case "memory":
		threshold += b.answers % 5
	}
	action := "roll"
	if m.TurnTotal >= threshold {
		action = "hold"
	}
	if b.style == "loose" {
		b.write(fmt.Sprintf(` { "why": [1, {}], "action" : " %s ", "id": %d.0 } `, strings.ToUpper(action), m.ID))
		return
	}
	b.write(fmt.Sprintf(`{"id":%d,"action":%q}`, m.ID, action))
}

func (b *testbot) write(line string) {
	switch b.style {
	case "windows":
		fmt.Print("\uFEFF" + line + "\r\n\r\n")
	case "chatter":
		fmt.Print("thinking hard\n{\"note\":1}\n[1]\n" + line + "\n")
	case "stderr":
		fmt.Fprintln(os.Stderr, `{"id":1,"action":"hold"}`)
		fmt.Println(line)
	case "split":
		fmt.Print(line[:9])
		fmt.Println(line[9:])
	default:
		fmt.Println(line)
	}
}
