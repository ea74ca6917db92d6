package main

import (
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/pigarena/pigarena/protocol"
)

func replayPath(game int, bots ...string) string {
	return "/api/replay?" + url.Values{"bot": bots, "game": {strconv.Itoa(game)}}.Encode()
}

// pausedRun writes t.db until the bot pup's given start: 2 comes before any game, and 4 after 2000 of the 2200.
func (w workspace) pausedRun(start int) *liveRun {
	w.t.Helper()
	pup := w.puppet("pup", puppet{Mode: protocol.Interleaved})
	w.holdPuppet("pup", start)
	run := w.startLive(append([]string{"run", "random", pup, "--target", "12", "--games", "2200", "--seed", longSeed, "--workers", "1", "--out", "t.db"}, patientLimits...)...)
	run.untilStart("pup", start)
	run.untilBatches(start - 2)
	return run
}

// everything returns all that the server says about two bots, refusals included.
func (s webServer) everything(a, b string) string {
	s.t.Helper()
	var all strings.Builder
	for _, path := range []string{
		"/", "/play", "/sheet", "/t.db", "/api/board", "/api/bot?bot=" + url.QueryEscape(a), "/api/bot?bot=" + url.QueryEscape(b),
		replayPath(1, a), replayPath(0, a, b), replayPath(1, a, b), replayPath(80, a, b), replayPath(2200, a, b), replayPath(1e9, a, b),
	} {
		status, header, reply := s.send(http.MethodGet, path, "")
		if status != http.StatusOK && status != http.StatusNotFound {
			s.t.Errorf("%s: status %d: %s", path, status, reply)
		}
		fmt.Fprintln(&all, header, reply)
	}
	return all.String()
}

func TestServeFollowsARunAndKeepsItsSeedUntilTheEnd(t *testing.T) {
	t.Parallel()
	for stage, start := range map[string]int{"no games yet": 2, "most games": 4} {
		t.Run(stage, func(t *testing.T) {
			t.Parallel()
			w := newWorkspace(t)
			run := w.pausedRun(start)
			s := w.startServer("t.db", "--hide-seed=false")
			wantUnshown(t, s.everything("pup", "random"), longSeed)
			wantUnshown(t, w.reportPage("--hide-seed=false"), longSeed)
			wantPhrases(t, s.get(http.StatusOK, "/"), map[int]string{2: "0.0% played", 4: "90.9% played"}[start])
			wantPhrases(t, s.get(http.StatusNotFound, replayPath(2200, "pup", "random")), "not been played yet")

			_, header, _ := s.send(http.MethodGet, "/api/board", "")
			poll := func() int {
				status, _, _ := s.send(http.MethodGet, "/api/board", "", "If-None-Match", header.Get("ETag"))
				return status
			}
			wantShown(t, "status while nothing changes", http.StatusNotModified, poll())

			w.releasePuppet("pup")
			run.wait().endsWith(t, 0)
			board, _ := w.leaderboard("show", "t.db")
			wantPhrases(t, s.finalBoard().Board, longSeed, board.Digest)
			wantShown(t, "status after a change", http.StatusOK, poll())
			s.get(http.StatusOK, replayPath(2200, "pup", "random"))
		})
	}
}

func TestServeReplaysAnyGame(t *testing.T) {
	long(t)
	t.Parallel()
	for flag, table := range map[string][]string{"--scoring=wins": {"random", "hold:8"}, "--scoring=exact": {"hold:8", "a&b #1"}, "--players=3": {"random", "hold:8", "a&b #1"}} {
		t.Run(flag, func(t *testing.T) {
			w := newWorkspace(t)
			last := w.smallRecord(flag, "--games", "4200", "hold:8", "a&b #1=hold:15", "random").TableGames
			s := w.startServer("t.db")
			for _, game := range []int{1, 2002, last} {
				got := decodePage[pageDetail[pageReplay]](t, s.get(http.StatusOK, replayPath(game, table...)))
				w.wantSameGame(got.Names, got.Value, game, table)
			}
			for _, path := range []string{
				replayPath(0, table...), replayPath(-1, table...), replayPath(last+1, table...), replayPath(1, table[1:]...), replayPath(1),
				replayPath(1, "hold:8", "hold:8"), "/api/replay?bot=hold:8&bot=random&game=x", "/api/bot", "/api/bot?bot=t.db", "/t.db",
			} {
				s.get(http.StatusNotFound, path)
			}
			data := dataOfPage(t, w.reportPage())
			for place, name := range data.Names {
				wantShown(t, name, data.Bots[place], decodePage[pageDetail[pageProfile]](t, s.get(http.StatusOK, "/api/bot?bot="+url.QueryEscape(name))).Value)
			}
		})
	}
}

func TestServeLeavesOutWhatItIsToldTo(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	w.troubledRecord()
	wantPhrases(t, w.startServer("t.db").everything("lovelace", "hold:8"), longSeed, "my last words", `"holds":`, `"steps":`)
	hiding := w.startServer("t.db", "--hide-seed", "--hide-output", "--hide-strategies")
	wantUnshown(t, hiding.everything("lovelace", "hold:8"), longSeed, "my last words", `"holds":`, `"coach":`, `"steps":`)

	s := w.startServer("t.db", "--anonymous")
	pseudonym := slices.DeleteFunc(s.finalBoard().Names, func(name string) bool { return name == "hold:8" })[0]
	s.get(http.StatusOK, replayPath(1, pseudonym, "hold:8"))
	s.get(http.StatusNotFound, "/api/bot?bot=lovelace")
	wantUnshown(t, s.everything(pseudonym, "hold:8"), "lovelace", "babbage", "testbot", "my last words")
}

func TestServeListensOnLoopbackUnlessTold(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	var s webServer
	for _, args := range [][]string{nil, nil, {"--listen", "0"}} { // the second finds the usual port taken
		if s = w.startServerAsIs(args...); !regexp.MustCompile(`^http://127\.0\.0\.1:\d+$`).MatchString(s.url) {
			t.Fatalf("serve %q is at %s", args, s.url)
		}
		s.get(http.StatusOK, "/play")
	}
	w.pigarena("serve", "--listen", strings.TrimPrefix(s.url, "http://")).endsWith(t, 2, `cannot listen on "[^"]+": (another program is using that port|bind: )`)
	w.pigarena("serve", "missing.db").endsWith(t, 2, "there is no record")
	w.pigarena("serve", "a.db", "b.db").endsWith(t, 2, `does not expect "b.db"`)
	w.pigarena("serve", "--bot", "missing.py").endsWith(t, 2, "missing.py")
}
