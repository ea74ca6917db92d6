package arena_test

// These run on synctest's clock, so they time nothing real.

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/arena/solver"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

// A dawdler takes its time to start and over each request, and may then fault.
type dawdler struct {
	arena.Launcher
	start time.Duration
	each  func(protocol.Request) (time.Duration, error)
}

func dawdling(spec string, mode protocol.Mode, start time.Duration, each func(protocol.Request) (time.Duration, error)) arena.Entrant {
	return arena.Entrant{Name: "adams", Launcher: dawdler{inMode(spec, mode).Launcher, start, each}}
}

func taking(each time.Duration) func(protocol.Request) (time.Duration, error) {
	return func(protocol.Request) (time.Duration, error) { return each, nil }
}

func sleep(ctx context.Context, length time.Duration) error {
	select {
	case <-time.After(length):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

func (d dawdler) Launch(ctx context.Context, h protocol.Hello, limits results.Limits) (arena.Player, error) {
	if err := sleep(ctx, d.start); err != nil {
		return nil, err
	}
	player, err := d.Launcher.Launch(ctx, h, limits)
	return dawdlingPlayer{player, d, ctx}, err
}

type dawdlingPlayer struct {
	arena.Player
	dawdler dawdler
	ctx     context.Context
}

func (p dawdlingPlayer) Decide(requests []protocol.Request, actions []pig.Action) (fault error) {
	var all, one time.Duration
	for i := 0; i < len(requests) && fault == nil; i++ {
		one, fault = p.dawdler.each(requests[i])
		all += one
	}
	if err := sleep(p.ctx, all); err != nil || fault != nil {
		return cmp.Or(err, fault)
	}
	return p.Player.Decide(requests, actions)
}

// A logbook is a journal that notes when things happen.
type logbook struct {
	diary
	began          time.Time
	othersDone     time.Duration // when the last result without adams came
	named          time.Duration
	forecastAt     time.Duration
	forecast, took time.Duration
	notices        []results.Notice
}

func (l *logbook) note(table []string) {
	if !slices.Contains(table, "adams") {
		l.othersDone = time.Since(l.began)
	}
}

func (l *logbook) SaveBatch(batch *results.Batch, round *results.Round) error {
	l.note(batch.Table)
	return l.diary.SaveBatch(batch, round)
}

func (l *logbook) SaveSolved(table []string, _ results.Solved) error {
	l.note(table)
	return nil
}

func logged(t *testing.T, tournament arena.Tournament) (board *results.Leaderboard, l *logbook) {
	// The solver's cache is the process's, so it must not be filled in a bubble. Nor may a parallel test empty it.
	if _, err := solver.Optimal(t.Context(), tournament.Settings.Rules); err != nil {
		t.Fatal(err)
	}
	onSimulatedClock(t, func(t *testing.T) {
		l = &logbook{began: time.Now()}
		tournament.Journal, tournament.Workers = l, cmp.Or(tournament.Workers, 2)
		tournament.Notify = func(n results.Notice) { l.notices = append(l.notices, n) }
		tournament.Progress = func(p arena.Progress) {
			if p.Done < 0 || p.Done > p.Total {
				t.Errorf("the progress is %+v", p)
			}
			if p.Slowest == "adams" && l.named == 0 {
				l.named = time.Since(l.began)
			}
			if p.Left > 0 && l.forecast == 0 {
				l.forecastAt, l.forecast = time.Since(l.began), p.Left
			}
		}
		board = leaderboardOf(t, tournament)
		l.took = time.Since(l.began)
	})
	return board, l
}

func (l *logbook) said(kind results.NoticeKind, text string) bool {
	return slices.ContainsFunc(l.notices, func(n results.Notice) bool {
		return n.Kind == kind && n.Bot == "adams" && strings.Contains(n.Message, text)
	})
}

func classWith(adams arena.Entrant) []arena.Entrant {
	return append(houseEntrants("hold:8", "hold:10", "hold:12", "hold:15"), inMode("rolls:3", protocol.Sequential), adams)
}

func TestASlowBotComesLastAndIsNamedWithItsTime(t *testing.T) {
	for _, scoring := range []results.Scoring{results.Wins, results.Exact} {
		rules, mode := quickRules(2), protocol.Interleaved
		if scoring == results.Exact {
			rules.Target, mode = 40, protocol.Pure
		}
		tournament := latestOf(1, rules, 400, classWith(dawdling("hold:20", mode, 0, taking(18*time.Millisecond)))...)
		tournament.Settings.Scoring = scoring
		board, l := logged(t, tournament)
		if l.othersDone > 5*time.Second || l.named == 0 || l.named > 10*time.Second || l.took < time.Minute {
			t.Errorf("%s: the others were done after %v of %v, and it was named after %v", scoring, l.othersDone, l.took, l.named)
		}
		if !l.said(results.Slow, "will take about") || !l.said(results.Slow, "is slow, at 1") {
			t.Errorf("%s: the notices are %v", scoring, l.notices)
		}
		if scoring == results.Wins { // under exact scoring the test of its promise follows
			checkNear(t, "the forecast over the time left", l.forecast.Seconds()/(l.took-l.forecastAt).Seconds(), 1, 0.25)
		}
		tournament.Entrants = classWith(dawdling("hold:20", mode, 0, taking(0)))
		if quick, _ := logged(t, tournament); quick.Digest != board.Digest {
			t.Errorf("%s: its speed changes the digest", scoring)
		}
	}
}

func TestABotOutOfTimeLosesTheRestAndMovesNobody(t *testing.T) {
	adams := dawdling("optimal", protocol.Interleaved, 0, taking(5*time.Millisecond))
	tournament := latestOf(1, quickRules(2), 400, classWith(adams)...)
	tournament.Settings.Limits.Budget = 40 * time.Second
	board, l := logged(t, tournament)
	last := board.Standings[5]
	if l.took > 30*time.Second || !l.said(results.LostRest, "time budget of 40s") || board.Partial {
		t.Errorf("the run took %v, with the notices %v", l.took, l.notices)
	}
	if last.Name != "adams" || !last.OutOfTime || last.Games != 2000 || last.Wins == 0 || last.Beats != 0 {
		t.Errorf("the last is %+v", last)
	}
	tournament.Entrants = tournament.Entrants[:5]
	for _, alone := range leaderboardOf(t, tournament).Standings {
		with := standingOf(board, alone.Name)
		if checkNear(t, alone.Name, with.Elo, alone.Elo, 1e-6); with.Beats != alone.Beats+1 {
			t.Errorf("%s beats %d with it, and %d without", alone.Name, with.Beats, alone.Beats)
		}
	}
}

func TestAHopelessBotCostsSeconds(t *testing.T) {
	failing := func(kind results.FaultKind, wait time.Duration, when func(protocol.Request) bool) func(protocol.Request) (time.Duration, error) {
		return func(r protocol.Request) (time.Duration, error) {
			if when(r) {
				return wait, faultOf(kind)
			}
			return 0, nil
		}
	}
	afterTheTrial := func(r protocol.Request) bool { return r.Game > 1 }
	whenAhead := func(r protocol.Request) bool { return r.Game > 1 && r.Score > r.Opponents[0] }
	for name, adams := range map[string]arena.Entrant{
		"crashes":             dawdling("hold:10", protocol.Interleaved, 50*time.Millisecond, failing(results.Crash, 0, afterTheTrial)),
		"hangs":               dawdling("hold:10", protocol.Sequential, 0, failing(results.Timeout, time.Second, afterTheTrial)),
		"starts slowly":       dawdling("hold:10", protocol.Interleaved, 9*time.Second, failing(results.Crash, 0, afterTheTrial)),
		"hangs if it's ahead": dawdling("hold:10", protocol.Interleaved, 0, failing(results.Timeout, time.Second, whenAhead)),
	} {
		board, l := logged(t, latestOf(1, quickRules(2), 20_000, classWith(adams)...))
		if last := board.Standings[5]; l.took > 45*time.Second || last.Name != "adams" || !last.OutOfTime || last.Games != 100_000 {
			t.Errorf("a bot that %s took %v, and the last is %+v", name, l.took, last)
		}
	}
}

func TestABotThatWinsEarnsTimeForItsFaults(t *testing.T) {
	hangs := func(r protocol.Request) (time.Duration, error) {
		if r.Score > 20 && r.Score == r.Opponents[0] {
			return time.Second, faultOf(results.Timeout)
		}
		return 0, nil
	}
	board, l := logged(t, latestOf(1, quickRules(2), 8000, classWith(dawdling("hold:10", protocol.Interleaved, 0, hangs))...))
	if adams := standingOf(board, "adams"); adams.OutOfTime || adams.Faults < 50 || adams.Score < 0.4 {
		t.Errorf("after %v it stands at %+v", l.took, adams)
	}
}

func TestFewFaultsAreNeverHopelessHoweverDear(t *testing.T) {
	early := func(r protocol.Request) (time.Duration, error) {
		if r.Game%100 == 7 && r.Score == 0 {
			return time.Second, faultOf(results.Timeout)
		}
		return 0, nil
	}
	tournament := latestOf(1, quickRules(2), 1000, classWith(dawdling("hold:10", protocol.Interleaved, 4*time.Second, early))...)
	var digests []string
	for _, tournament.Workers = range []int{2, 10} {
		board, _ := logged(t, tournament)
		if adams := standingOf(board, "adams"); adams.OutOfTime || adams.Faults < 30 {
			t.Errorf("with %d workers it stands at %+v", tournament.Workers, adams)
		}
		digests = append(digests, board.Digest)
	}
	if digests[0] != digests[1] {
		t.Error("the workers change the digest")
	}
}

func TestASlowBotIsNamedEvenWithNobodyToGiveWayTo(t *testing.T) {
	adams := dawdling("hold:20", protocol.Interleaved, 0, taking(18*time.Millisecond))
	_, l := logged(t, computing(latestOf(1, pig.Rules{Target: 40, Players: 2}, 2, adams, houseEntrants("hold:10")[0])))
	if l.forecastAt > 10*time.Second || !l.said(results.Slow, "will take about") {
		t.Errorf("the forecast came after %v, with the notices %v", l.forecastAt, l.notices)
	}
	checkNear(t, "the forecast over the time left", l.forecast.Seconds()/(l.took-l.forecastAt).Seconds(), 1, 0.35)
}

func TestADuelPlaysASlowBotAndForetellsNothing(t *testing.T) {
	if _, err := solver.Optimal(t.Context(), pig.Standard()); err != nil {
		t.Fatal(err)
	}
	onSimulatedClock(t, func(t *testing.T) {
		adams := dawdling("hold:20", protocol.Interleaved, 0, taking(time.Millisecond))
		tournament, began := latestOf(1, pig.Standard(), 1_000_000, adams, houseEntrants("hold:10")[0]), time.Now()
		tournament.Warn = func(message string) { t.Error(message) }
		duel, err := tournament.Duel(t.Context(), arena.Hypotheses{Elo1: 2, Alpha: 0.05, Beta: 0.05})
		if err != nil || duel.Verdict != arena.Stronger || duel.Exact || time.Since(began) > time.Minute {
			t.Errorf("after %v: %+v, %v", time.Since(began), duel, err)
		}
	})
}
