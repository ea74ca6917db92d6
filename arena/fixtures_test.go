package arena_test

import (
	"cmp"
	"context"
	"flag"
	"math"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/bots"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

// The same cases run every time, unless -rapid.seed asks for others.
func init() { _ = flag.Set("rapid.seed", "1") }

var everyMode = []protocol.Mode{protocol.Sequential, protocol.Interleaved, protocol.Pure}

// quickRules make games short and tables small.
func quickRules(players int) pig.Rules { return pig.Rules{Target: 30, Players: players} }

// sampleSize shrinks a simulation under -short.
func sampleSize(full int) int {
	if testing.Short() {
		return full / 20
	}
	return full
}

// onSimulatedClock is left out of the short run, which is the race detector's:
// Go 1.26's has crashed now and then while it fired a simulated timer.
func onSimulatedClock(t *testing.T, test func(*testing.T)) {
	t.Helper()
	if testing.Short() {
		t.Skip("can crash the race detector")
	}
	synctest.Test(t, test)
}

func houseBot(spec string) protocol.Bot {
	bot, err := bots.House(spec)
	if err != nil {
		panic(err)
	}
	return bot
}

func houseEntrants(specs ...string) []arena.Entrant {
	var entrants []arena.Entrant
	for _, spec := range specs {
		entrants = append(entrants, arena.InProcess(spec, houseBot(spec)))
	}
	return entrants
}

// inMode enters a house bot with another promise than its own.
func inMode(spec string, mode protocol.Mode) arena.Entrant {
	bot := houseBot(spec)
	bot.Mode = mode
	return arena.InProcess(spec, bot)
}

func funcEntrant(name string, mode protocol.Mode, start func(protocol.Hello) protocol.StrategyFunc) arena.Entrant {
	return arena.InProcess(name, protocol.Bot{Mode: mode, New: func(h protocol.Hello) (protocol.Strategy, error) { return start(h), nil }})
}

func tournamentOf(rules pig.Rules, games int, entrants ...arena.Entrant) arena.Tournament {
	settings := results.NewSettings(rules, "42")
	settings.Games = games
	return arena.Tournament{Settings: settings, Entrants: entrants}
}

func leaderboardOf(t *testing.T, tournament arena.Tournament) *results.Leaderboard {
	t.Helper()
	board, err := tournament.Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return board
}

func standingOf(board *results.Leaderboard, name string) results.Standing {
	return board.Standings[slices.IndexFunc(board.Standings, func(s results.Standing) bool { return s.Name == name })]
}

// shareOf returns a bot's score at the first table, and its error.
func shareOf(board *results.Leaderboard, name string) (score, margin float64) {
	match := board.Matches[0]
	i := slices.Index(match.Bots, name)
	return match.Score[i], match.Error[i]
}

func checkNear(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if within := math.Abs(got-want) <= tolerance; !within {
		t.Errorf("%s is %.7f, want %.7f ± %.2g", what, got, want, tolerance)
	}
}

// A diary is a Journal that keeps what is saved, and offers only the entries again.
type diary struct {
	entries []results.Entry
	batches []results.Batch
}

func (d *diary) Record() (*results.Record, error) { return &results.Record{Entries: d.entries}, nil }

func (d *diary) Batches([]string, int) ([]results.Batch, error) { return nil, nil }

func (d *diary) SaveEntry(results.Entry) error { return nil }

func (d *diary) Sync() error { return nil }

func (d *diary) SaveSolved([]string, results.Solved) error { return nil }

func (d *diary) SaveBatch(batch *results.Batch, _ *results.Round) error {
	d.batches = append(d.batches, *batch)
	slices.SortFunc(d.batches, func(a, b results.Batch) int {
		return cmp.Or(slices.Compare(a.Table, b.Table), a.FirstDeal-b.FirstDeal, a.Leg-b.Leg)
	})
	return nil
}

func entriesOf(t *testing.T, tournament arena.Tournament) []results.Entry {
	t.Helper()
	entries, err := tournament.Admit(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return entries
}

// admitFirst settles the entries now, so that any later launch is for a real batch.
func admitFirst(t *testing.T, tournament *arena.Tournament) *diary {
	t.Helper()
	d := &diary{entries: entriesOf(t, *tournament)}
	tournament.Journal = d
	return d
}

// A wiretap stands between the arena and a bot. Its hooks never overlap, and an
// error from one takes the place of the bot's answer.
type wiretap struct {
	onLaunch func(protocol.Hello) error
	onDecide func([]protocol.Request) error
	onEvent  func(protocol.Event)
	// running counts the players that have not been closed.
	running atomic.Int64

	bot arena.Launcher
	mu  sync.Mutex
}

func tapInto(entrant *arena.Entrant) *wiretap {
	w := &wiretap{
		bot:      entrant.Launcher,
		onLaunch: func(protocol.Hello) error { return nil },
		onDecide: func([]protocol.Request) error { return nil },
		onEvent:  func(protocol.Event) {},
	}
	entrant.Launcher = w
	return w
}

func (w *wiretap) Launch(ctx context.Context, hello protocol.Hello, limits results.Limits) (arena.Player, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if err := w.onLaunch(hello); err != nil {
		return nil, err
	}
	player, err := w.bot.Launch(ctx, hello, limits)
	if err != nil {
		return nil, err
	}
	w.running.Add(1)
	return &tappedPlayer{Player: player, tap: w}, nil
}

type tappedPlayer struct {
	arena.Player
	tap    *wiretap
	closed bool
}

func (p *tappedPlayer) Decide(requests []protocol.Request, actions []pig.Action) error {
	p.tap.mu.Lock()
	defer p.tap.mu.Unlock()
	if err := p.tap.onDecide(requests); err != nil {
		return err
	}
	return p.Player.Decide(requests, actions)
}

func (p *tappedPlayer) Observe(event *protocol.Event) {
	p.tap.mu.Lock()
	defer p.tap.mu.Unlock()
	p.tap.onEvent(*event)
	p.Player.Observe(event)
}

func (p *tappedPlayer) Close() {
	if !p.closed {
		p.closed = true
		p.tap.running.Add(-1)
	}
	p.Player.Close()
}

func faultOf(kind results.FaultKind) error {
	return &results.Fault{Kind: kind, Message: "went wrong on purpose"}
}

// exhaustive is set by the build tag of that name.
var exhaustive bool

// long leaves a test that takes many seconds to the exhaustive run.
func long(t *testing.T) {
	t.Helper()
	if !exhaustive {
		t.Skip("needs -tags exhaustive")
	}
}

// firstOrAll returns the cases of a matrix, which is cut to its first unless the run is exhaustive.
func firstOrAll[T any](cases ...T) []T {
	if exhaustive {
		return cases
	}
	return cases[:1]
}
