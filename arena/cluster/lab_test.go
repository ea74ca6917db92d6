package cluster

// A lab is a hub, workers and organisers in this process.

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	gocmp "github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/testscript"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/bots"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
	"github.com/pigarena/pigarena/results/store"
)

const seed = "5f0c1d7e9a3b48c2a6e4d8f1b7039c55"

// TestMain puts the bot shaky on the PATH.
func TestMain(m *testing.M) {
	// The tests mostly wait, so more can run at once than there are cores. -parallel still overrides this.
	if err := errors.Join(flag.Set("test.parallel", "6"), os.Setenv("GORACE", "atexit_sleep_ms=0")); err != nil {
		panic(err)
	}
	testscript.Main(m, map[string]func(){"shaky": shaky})
}

// shaky crashes at a turn total of 7 on its first score. With an argument, it only creates that file.
func shaky() {
	if len(os.Args) > 1 {
		_ = os.WriteFile(os.Args[1], nil, 0o600)
		return
	}
	bot := protocol.PureBot(func(p pig.Position) pig.Action {
		if p.Score == 0 && p.TurnTotal == 7 {
			os.Exit(3)
		}
		return pig.HoldIf(p.TurnTotal >= 9)
	})
	bot.Mode = protocol.Interleaved
	if protocol.Serve(os.Stdin, os.Stdout, bot) != nil {
		os.Exit(1)
	}
}

type lab struct {
	network
	dir string
	// timers are for whoever joins next. If a busy machine misses one, work is only done twice.
	timers timers
}

func newLab(t *testing.T) *lab {
	t.Helper()
	l := &lab{network: network{t: t}, dir: t.TempDir()}
	l.timers = timers{heartbeat: 50 * time.Millisecond, ackWait: time.Second, declinedFor: time.Hour}
	l.startServer(l.dir)
	t.Cleanup(l.stopServer)
	return l
}

// A node is a worker or an organiser that runs in the background.
type node struct {
	*relay
	t      *testing.T
	cancel context.CancelFunc
	ended  chan struct{}
	err    error

	mu   sync.Mutex
	said []string
}

func (l *lab) newNode(user string) (*node, Hub) {
	n := &node{relay: l.newRelay(), t: l.t, ended: make(chan struct{})}
	return n, Hub{URL: fmt.Sprintf("nats://%s:%s@%s", user, password, n.address), Say: n.say, timers: l.timers}
}

func (n *node) start(work func(context.Context) error) {
	ctx, cancel := context.WithTimeout(n.t.Context(), patience)
	n.cancel = cancel
	go func() {
		defer close(n.ended)
		n.err = work(ctx)
	}()
	n.t.Cleanup(func() {
		err := n.stop()
		if n.t.Failed() {
			n.t.Logf("%s\nended with: %v", n.output(), err)
		}
	})
}

func (n *node) say(message string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.said = append(n.said, message)
}

func (n *node) output() string {
	n.mu.Lock()
	defer n.mu.Unlock()
	return strings.Join(n.said, "\n")
}

// says waits for a pattern in the node's messages, and returns its groups.
func (n *node) says(pattern string) (groups []string) {
	n.t.Helper()
	re := regexp.MustCompile(pattern)
	until(n.t, pattern, func() bool {
		groups = re.FindStringSubmatch(n.output())
		return groups != nil
	})
	return groups
}

func (n *node) wait() error {
	<-n.ended
	return n.err
}

func (n *node) stop() error {
	n.cancel()
	return n.wait()
}

// worker has one slot and a cache of its own, and runs any bot on any system.
func (l *lab) worker(changes ...func(*Worker)) *node {
	l.t.Helper()
	n, hub := l.newNode(WorkerUser)
	w := Worker{
		Hub: hub, Slots: 1, AllowCommands: true, Options: bots.Options{Cache: l.t.TempDir()},
		Discreet: func(launcher arena.Launcher) arena.Launcher { return launcher },
	}
	for _, change := range changes {
		change(&w)
	}
	n.start(w.Run)
	n.says("Joined the hub")
	return n
}

// A plan is a tournament with its record's path, and its leaderboard on one machine.
type plan struct {
	arena.Tournament
	// discreet names the bot that workers pass through Worker.Discreet.
	discreet string
	record   string
	local    *results.Leaderboard
}

// fourBatches gives each table that many batches.
func fourBatches() results.Settings {
	settings := results.NewSettings(pig.Rules{Target: 12, Players: 2}, seed)
	settings.Games, settings.Batching.First = 220, 100
	settings.Limits.StartTimeout, settings.Limits.MoveTimeout, settings.Limits.MoveAverage = patience, patience, patience
	return settings
}

func (l *lab) plan(settings results.Settings, texts ...string) *plan {
	l.t.Helper()
	var specs []bots.Spec
	for _, text := range texts {
		spec, err := bots.Parse(text, "")
		check(l.t, err)
		specs = append(specs, spec)
	}
	dir := l.t.TempDir()
	entrants, err := bots.Open(l.t.Context(), specs, bots.Options{Cache: dir})
	check(l.t, err)
	p := &plan{Tournament: arena.Tournament{Settings: settings, Entrants: entrants}, record: filepath.Join(dir, "t.db")}
	p.local, err = p.Run(l.t.Context())
	check(l.t, err)
	var entries []results.Entry
	for i := range entrants {
		entrants[i].Launcher = elsewhere{}
		entries = append(entries, results.Entry{Name: entrants[i].Name, Source: entrants[i].Source})
	}
	writer, err := store.Create(p.record, store.Header{Settings: settings}, entries)
	check(l.t, err)
	check(l.t, writer.Close())
	return p
}

// elsewhere stands for a bot that only workers may run.
type elsewhere struct{}

func (elsewhere) Launch(context.Context, protocol.Hello, results.Limits) (arena.Player, error) {
	return nil, errors.New("the organiser started a bot")
}

// A run is a plan being played through the hub.
type run struct {
	*node
	plan      *plan
	organiser *Organiser
	board     *results.Leaderboard
}

// organise plays what the plan's record still lacks.
func (l *lab) organise(p *plan) *run {
	l.t.Helper()
	n, hub := l.newNode(OrganiserUser)
	offer := Tournament{Identity: p.record + p.Settings.Seed, Bots: map[string]Bot{}}
	offer.Activity = func(a Activity) { n.say(fmt.Sprintf("%d workers, %d slots", a.Workers, a.Slots)) }
	for _, entrant := range p.Entrants {
		offer.Bots[entrant.Name] = Bot{Source: entrant.Source, Discreet: entrant.Name == p.discreet}
	}
	writer, err := store.Resume(p.record)
	check(l.t, err)
	r := &run{node: n, plan: p}
	r.organiser, err = Organise(context.Background(), hub, offer)
	check(l.t, err)
	tournament := p.Tournament
	tournament.Crew, tournament.Journal = r.organiser, writer
	n.start(func(ctx context.Context) (err error) {
		defer r.organiser.Close()
		if r.board, err = tournament.Run(ctx); err == nil {
			err = writer.Finish(r.board)
		}
		return cmp.Or(err, writer.Close())
	})
	return r
}

func (r *run) read(use func(*store.File)) {
	r.t.Helper()
	file, err := store.Open(r.plan.record)
	check(r.t, err)
	use(file)
	check(r.t, file.Close())
}

// stored counts the record's batches between the first two bots.
func (r *run) stored() (count int) {
	r.t.Helper()
	r.read(func(file *store.File) {
		table := []string{r.plan.Entrants[0].Name, r.plan.Entrants[1].Name}
		for _, firstDeal := range []int{0, r.plan.Settings.Batching.First} {
			batches, err := file.Batches(table, firstDeal)
			check(r.t, err)
			count += len(batches)
		}
	})
	return count
}

func (r *run) untilStored(batches int) {
	r.t.Helper()
	until(r.t, fmt.Sprint(batches, " batches"), func() bool { return r.stored() >= batches })
}

// finishes waits for the run, which must give the local leaderboard, and a record that verifies as that.
func (r *run) finishes() {
	r.t.Helper()
	check(r.t, r.wait())
	r.read(func(file *store.File) {
		verified, err := arena.Verify(r.t.Context(), file, true, nil)
		check(r.t, err)
		check(r.t, file.CheckDatabase(), file.Intact(verified))
		for _, board := range []*results.Leaderboard{r.board, verified} {
			if diff := gocmp.Diff(r.plan.local, board); diff != "" || board.Digest == "" {
				r.t.Errorf("the leaderboard with the digest %q (-local +cluster):\n%s", board.Digest, diff)
			}
		}
	})
}

// A gate holds up a bot from its fourth start on: after the admission, the worker's own trial and one batch.
type gate struct {
	arena.Launcher
	starts  atomic.Int32
	open    chan struct{}
	release func()
}

const heldStart = 4

func (g *gate) Launch(ctx context.Context, hello protocol.Hello, limits results.Limits) (arena.Player, error) {
	if g.starts.Add(1) >= heldStart {
		select {
		case <-g.open:
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
	}
	return g.Launcher.Launch(ctx, hello, limits)
}

// A stuckRun's only worker has played one batch of four, and waits for its bot in the second.
type stuckRun struct {
	*run
	first *node
	gate  *gate
}

func (l *lab) stuckRun() *stuckRun {
	l.t.Helper()
	p, g := l.plan(fourBatches(), "a=rolls:3", "b=random"), &gate{open: make(chan struct{})}
	p.discreet, g.release = "a", sync.OnceFunc(func() { close(g.open) })
	r := &stuckRun{run: l.organise(p), gate: g}
	r.first = l.worker(func(w *Worker) {
		w.Discreet = func(launcher arena.Launcher) arena.Launcher {
			g.Launcher = launcher
			return g
		}
	})
	until(l.t, "the second batch", func() bool { return g.starts.Load() >= heldStart })
	r.untilStored(1)
	return r
}

// finishes checks that nothing was lost or counted twice.
func (r *stuckRun) finishes() {
	r.t.Helper()
	r.gate.release()
	r.run.finishes()
	if got := r.stored(); got != 4 {
		r.t.Errorf("the record has %d batches, want 4", got)
	}
}
