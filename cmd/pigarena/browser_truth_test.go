package main

// Pages keep secrets, and say what really happened.

import (
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/pigarena/pigarena/protocol"
)

func TestBrowserShowsNoNameOrOutputWhenAnonymous(t *testing.T) {
	long(t)
	t.Parallel()
	b, w := newTab(t), newWorkspace(t)
	w.smallRecord("--scoring", "exact", "ann=hold:8", "bob=hold:8", "cyd=hold:8", "dot=hold:8", "eli=hold:8", "fay=hold:8")
	s := w.startServer("t.db", "--anonymous", "--bot", "ann=cmd:testbot --act crash --in all")
	var tied []string
	b.browse(s.url, func() {
		tied = b.texts(shownBots)
		wantShown(t, "tied bots", slices.Sorted(slices.Values(tied)), tied)
		wantUnshown(t, b.text("main"), "cyd", longSeed)
	})
	b.browse(s.url+"/play", func() {
		b.fill("#target", "5000")
		b.fill(".seat:last-child select", "guest")
		b.click("#quick")
		b.click("#start")
		hold := func() { b.press("h") }
		b.playOut(hold, hold)
		pseudonym, _, _ := strings.Cut(b.text("#faults"), " dropped out: it crashed")
		wantShown(t, pseudonym+" is on the leaderboard", true, slices.Contains(tied, pseudonym))
		wantUnshown(t, evaluate[string](b, `document.querySelector("main").innerHTML`), `"ann"`, "testbot", "my last words")
	})

	mustWork(t, os.Remove(w.path("t.db")))
	w.smallRecord("--anonymous", "ann=hold:8", "bob=hold:9")
	w.reportPage("--anonymous")
	b.browse(fileURL(w.path("t.html")), func() { wantPhrases(t, b.text("#proof"), "hidden") })
}

func TestBrowserLinksFaultsToTheGamesThatTheyCost(t *testing.T) {
	long(t)
	t.Parallel()
	b, w := newTab(t), newWorkspace(t)
	w.smallRecord("hold:8", "lovelace=cmd:testbot --mode sequential --act crash --in 30,31,32,33,34,35", "babbage=cmd:testbot --act crash --in start",
		"--games", "100", "--max-faults", "1", "--edition", "1")
	w.reportPage()
	toTheEnd := func(link string) {
		b.click(link)
		game, _, _ := strings.Cut(strings.TrimPrefix(b.text(link), "Game "), " ")
		wantPhrases(t, evaluate[string](b, "location.hash"), "game="+game)
		b.await("#viewer .caption", "to start")
		b.fill("#step", evaluate[string](b, `byId("step").max`))
		b.await("#ending", "hold:8 wins")
	}
	for _, address := range []string{fileURL(w.path("t.html")), w.startServer("t.db").url} {
		b.browse(address+"#bot=lovelace", func() {
			b.await("#lost", "lost through a fault in another game")
			toTheEnd("#lost li:nth-child(1) a")
			wantPhrases(t, b.text("#replay-faults"), "lovelace dropped out", "my last words")
			wantPhrases(t, b.text("#viewer .score"), "out")
			b.travel(-1, "#bot=lovelace")
			b.until(`watched.game && byId("lost").getBoundingClientRect().top > 0`)
			toTheEnd("#lost li:nth-child(2) a")
			wantPhrases(t, b.text("#replay-faults"), "made no error here")
			wantUnshown(t, b.text("#viewer"), "my last words", "exited")

			b.fill("#search", "babb")
			wantPhrases(t, b.text("#found")+b.text("#excluded li"), "excluded before play", "babbage is excluded")
		})
	}
	b.browse(fileURL(w.path("t.html"))+"#replay=hold:8&replay=lovelace&game=7", func() {
		b.await("#replay-note", "does not hold game 7")
		wantPhrases(t, b.text("#sample"), "holds a sample", "pigarena replay t.db --bots")
	})
}

func TestBrowserFollowsARunThatStopsAndIsReplaced(t *testing.T) {
	long(t)
	t.Parallel()
	b, w := newTab(t, "status of 404"), newWorkspace(t) // the new record lacks the replay
	run := w.pausedRun(2)
	b.browse(w.startServer("t.db").url+"#bot=pup", func() {
		b.await("#profile", "No games yet")
		wantShown(t, "leaders before any game", "", b.text(".leader"))
		w.write("pup.json.gate", "4")
		b.await("#done", "90.9% played")
		b.await("#profile", "In 2000 of its games")
		wantPhrases(t, b.text("#profile"), "Wins "+b.text(`[data-key="pup"] .rate`))
		wantShown(t, "leaders", 1, len(b.texts(".leader")))
		wantShown(t, "state", "", b.text("#state"))

		b.click("#watch a")
		b.await("#viewer .caption", "to start")
		evaluate[bool](b, `(window.held = document.querySelector('[data-key="pup"] a')).focus(), true`)
		run.stop(os.Kill)
		b.await("#state", "The run has stopped")
		wantShown(t, "the focus is kept", true, evaluate[bool](b, "document.activeElement === held"))

		w.releasePuppet("pup")
		w.pigarena("resume", "t.db").endsWith(t, 0)
		b.await("#proof", longSeed)
		board, _ := w.leaderboard("show", "t.db")
		b.await("#profile", "Wins "+board.Rate(board.Standings[slices.Index(rankedNames(board), "pup")]))

		mustWork(t, os.Remove(w.path("t.db")))
		b.await("#state", "cannot be read")
		w.smallRecord("pup=hold:9", "newcomer=hold:3", "--hide-seed")
		b.await("#board", "newcomer")
		b.await("#profile", "Rank 1 of 2")
		wantUnshown(t, b.text("main"), longSeed, "cannot be read")
	})
}

func TestBrowserExplainsAFinalRound(t *testing.T) {
	long(t)
	t.Parallel()
	b, w := newTab(t), newWorkspace(t)
	table, args := []string{"ann", "bob", "cyd"}, []string{"--players", "3", "--final-round", "--target", "4"}
	for _, name := range table { // unlike a house bot, these settle for a tie
		args = append(args, w.puppet(name, puppet{Mode: protocol.Interleaved, HoldAt: 4}))
	}
	w.smallRecord(args...)
	s := w.startServer("t.db")
	for number := 1; ; number++ {
		game := decodePage[pageDetail[pageReplay]](t, s.get(http.StatusOK, replayPath(number, table...)))
		scores, seats := game.Value.Steps[len(game.Value.Steps)-1].Scores, game.Value.Seats
		best, winner := slices.Max(scores), game.Names[seats[game.Value.Winner]]
		if slices.Sort(scores); scores[1] < best {
			continue
		}
		b.browse(fmt.Sprintf("%s#replay=%s&game=%d&step=9999", s.url, strings.Join(table, "&replay="), number), func() {
			b.await("#viewer .final", fmt.Sprintf("tie at %d: %s banked it first", best, winner))
			b.press(kb.ArrowLeft)
			wantPhrases(t, b.text("#viewer .final"), fmt.Sprintf("Final round! The score to beat is %d, by %s.", best, winner))
			wantPhrases(t, b.text("#even")+b.text("#curve"), "share of wins is 33.3%", "even share, 33.3%")
		})
		return
	}
}
