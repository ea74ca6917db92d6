package main

// The leaderboard in a browser, from a report and from the server.

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"testing"

	"github.com/chromedp/chromedp/kb"
)

const shownBots = "#board tbody a"

// stepThrough checks the viewer against the game that it should have loaded.
func (b tab) stepThrough(names []string, game pageReplay) {
	b.t.Helper()
	first, last := names[game.Seats[0]], game.Steps[len(game.Steps)-1]
	b.await("#viewer .caption", first+" to start")
	b.click("#step-next")
	wantPhrases(b.t, b.text("#viewer .caption"), fmt.Sprint(first, " rolled ", game.Steps[0].Dice[0]))
	wantShown(b.t, "pips", game.Steps[0].Dice[0], len(b.texts("#viewer .die circle")))
	if game.Chances != nil {
		wantPhrases(b.t, b.text("#curve figcaption"), fmt.Sprintf("%.1f%%", float64(game.Chances[1])/10))
	} else {
		wantShown(b.t, "curves", 0, len(b.texts("#curve")))
	}
	b.press(kb.ArrowLeft + kb.ArrowLeft)
	wantPhrases(b.t, b.text("#viewer .caption"), first+" to start")
	b.fill("#step", strconv.Itoa(len(game.Steps)-1))
	b.press(kb.ArrowRight)
	wantPhrases(b.t, b.text("#ending"), names[game.Seats[game.Winner]]+" wins")
	for seat, score := range b.texts("#viewer .score") {
		wantShown(b.t, "final score", strconv.Itoa(last.Scores[seat]), score)
	}
}

func TestBrowserSortsSearchesAndReplaysAReport(t *testing.T) {
	t.Parallel()
	b, w := newTab(t), newWorkspace(t)
	ranked := rankedNames(w.smallRecord("hold:2", "hold:10", "hold:25", "Zoë=rolls:2"))
	data := dataOfPage(t, w.reportPage())
	b.browse(fileURL(w.path("t.html")), func() {
		wantShown(t, "at first", ranked, b.texts(shownBots))
		b.click(`[data-sort="name"] button`)
		wantShown(t, "by name", []string{"hold:2", "hold:10", "hold:25", "Zoë"}, b.texts(shownBots))
		b.press(kb.Enter)
		wantShown(t, "by name, backwards", []string{"Zoë", "hold:25", "hold:10", "hold:2"}, b.texts(shownBots))
		b.click(`[data-sort="elo"] button`)
		wantShown(t, "by Elo", ranked, b.texts(shownBots))
		b.click("#search")
		b.press("ZOE")
		wantShown(t, "found", []string{"Zoë"}, b.texts(shownBots))

		b.stepThrough(data.Names, data.Replays[0])
		b.click("#board tbody tr:not([hidden]) a")
		wantPhrases(t, b.text("#profile"), data.Bots[slices.Index(ranked, "Zoë")].Facts[1], "Where optimal play holds")
		b.click("#watch a")
		wantPhrases(t, b.text("#viewer .name"), "Zoë")
		b.click("#theme")
		wantPhrases(t, b.text("#heat"), fmt.Sprintf("%.1f", float64(data.Rates[0][1])/100))
		wantShown(t, "requests", 0, evaluate[int](b, `performance.getEntriesByType("resource").length`))
	})

	w.reportPage("--hide-strategies")
	b.browse(fileURL(w.path("t.html")), func() {
		wantPhrases(t, b.text("#profile"), "Rank 1 of 4")
		wantUnshown(t, b.text("h2, h3"), "Replay", "holds", "advice")
	})
}

func TestBrowserShowsMarkupAsText(t *testing.T) {
	long(t)
	t.Parallel()
	b, w := newTab(t), newWorkspace(t)
	names := []string{`</script><script>console.error(1)</script>`, `"'><marquee>&amp;`, `<!--<script></title></svg></template><marquee>`}
	ranked := rankedNames(w.smallRecord(names[0]+"=hold:8", names[1]+"=cmd:testbot --act shout --in 40,41,42,43", names[2]+"=hold:15",
		"<marquee>out=cmd:testbot --act shout --in start", "--games", "100", "--seed", "</code><marquee>"))
	wantShown(t, "names", slices.Sorted(slices.Values(names)), slices.Sorted(slices.Values(ranked)))
	w.reportPage()
	s := w.startServer("t.db", "--bot", names[1]+"=hold:2")
	wantNoMarkup := func() {
		t.Helper()
		wantShown(t, "elements from users' text", 0, evaluate[int](b, `document.querySelectorAll("marquee, section script").length`))
	}
	for _, address := range []string{fileURL(w.path("t.html")), s.url} {
		b.browse(address, func() {
			wantShown(t, "table", ranked, b.texts(shownBots))
			wantPhrases(t, b.text("#heat"), "</script><…(1)</script>", names[1], "<!--<scrip…te><marquee>")
			wantShown(t, "heat map", ranked, evaluate[[]string](b, `[...document.querySelectorAll("#heat [scope=row]")].map((th) => th.title)`))
			wantPhrases(t, b.text("#proof"), "</code><marquee>")
			wantPhrases(t, b.text("#excluded"), "<marquee>out", "<script>*last*")
			b.fill("#bot-choice", names[1])
			b.await("#profile", "<script>*last*")
			b.click("#watch a")
			b.await("#viewer .name", names[1])
			wantNoMarkup()
		})
	}
	b.browse(s.url+"/play", func() {
		b.fill(".seat:first-child input", "<marquee>")
		b.fill(".seat:last-child select", "guest")
		b.click("#quick")
		b.click("#start")
		b.await("#prompt", "<marquee>: roll again")
		wantPhrases(t, b.text("#score-sheet"), names[1])
		wantNoMarkup()
	})
}

func TestBrowserFollowsARun(t *testing.T) {
	long(t)
	t.Parallel()
	b, w := newTab(t), newWorkspace(t)
	run := w.pausedRun(2)
	s := w.startServer("t.db")
	b.browse(s.url, func() {
		b.await("#profile", "No games yet")
		wantPhrases(t, b.text("#done"), "0.0% played")
		b.click("#search")
		b.press("pu")

		w.write("pup.json.gate", "4")
		b.await("#done", "90.9% played")
		b.press("p") // into the box, which has kept the focus
		wantShown(t, "search", "pup", evaluate[string](b, `document.getElementById("search").value`))
		wantShown(t, "found", []string{"pup"}, b.texts(shownBots))
		wantPhrases(t, b.text("#board tbody tr"), "2,000")
		wantUnshown(t, b.text("body"), longSeed)
		b.await("#profile", "Rank")

		w.releasePuppet("pup")
		run.wait().endsWith(t, 0)
		b.await("#proof", longSeed)
		wantShown(t, "progress", "", b.text("#done"))
		b.fill("#replay-choice input", "2200")
		b.click("#replay-choice button")
		b.until(`location.hash.includes("game=2200") && watched.game?.number === 2200`)
		game := decodePage[pageDetail[pageReplay]](t, s.get(http.StatusOK, replayPath(2200, "pup", "random")))
		b.stepThrough(game.Names, game.Value)
	})
}

func TestBrowserShowsALargeFieldAtTablesOfThree(t *testing.T) {
	long(t)
	t.Parallel()
	b, w := newTab(t), newWorkspace(t)
	args := []string{"--players", "3", "--tables", "60", "--games", "6"}
	for total := range 20 {
		args = append(args, fmt.Sprint("hold:", total+2))
	}
	ranked := rankedNames(w.smallRecord(args...))
	data := dataOfPage(t, w.reportPage())
	b.browse(fileURL(w.path("t.html")), func() { b.stepThrough(data.Names, data.Replays[0]) })
	b.browse(w.startServer("t.db").url, func() {
		evaluate[bool](b, `document.querySelector("#heat canvas").focus(), true`)
		b.press(kb.ArrowRight)
		wantPhrases(t, b.text("#heat-readout"), "#1 "+ranked[0]+" against #3 "+ranked[2])
		b.await("#watch", "Watch")
		b.click("#watch a")
		b.await("#viewer .name", ranked[0])
		wantShown(t, "players", 3, len(b.texts("#viewer .name")))
	})
}
