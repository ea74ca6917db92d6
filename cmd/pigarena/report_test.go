package main

import (
	"math"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// wantReplaysOfRecord checks each of a report's replays.
func (w workspace) wantReplaysOfRecord(data pageData) {
	w.t.Helper()
	if len(data.Replays) < 2 {
		w.t.Errorf("only %d replays", len(data.Replays))
	}
	for _, game := range data.Replays {
		var table []string
		for _, place := range game.Seats {
			table = append(table, data.Names[place])
		}
		w.wantSameGame(data.Names, game, game.Number, table)
	}
}

func TestReportShowsTheRecord(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	board := w.smallRecord("hold:8", "optimal", "rolls:1")
	page := w.reportPage()
	data := dataOfPage(t, page)
	wantPhrases(t, page, longSeed, board.Digest, "pigarena verify t.db --commitment "+board.Commitment)
	wantShown(t, "names", rankedNames(board), data.Names)
	shares := w.startServer("t.db").finalBoard().Shares
	for _, match := range board.Matches {
		a, b := slices.Index(data.Names, match.Bots[0]), slices.Index(data.Names, match.Bots[1])
		want := []int{int(math.Round(1000 * match.Score[0])), int(math.Round(1000 * match.Score[1])), -1}
		wantShown(t, "shares", want, []int{shares[a][b], shares[b][a], shares[a][a]})
		wantShown(t, "rates", []int{10 * want[0], 10 * want[1], -1}, []int{data.Rates[a][b], data.Rates[b][a], data.Rates[a][a]})
	}

	timid, best := data.Bots[slices.Index(data.Names, "hold:8")], data.Bots[slices.Index(data.Names, "optimal")]
	if first := timid.Holds[0][0]; first < 8 || first > 13 || first >= timid.Optimal[0][0] || len(timid.Advice) == 0 || len(best.Advice) > 0 {
		t.Errorf("hold:8 has %+v, and optimal the advice %q", timid, best.Advice)
	}
	wantShown(t, "optimal's hold in so short a game", 30, best.Holds[0][0])

	w.wantReplaysOfRecord(data)
	for _, game := range data.Replays {
		if c := game.Chances; len(c) != len(game.Steps)+1 || c[0] <= 500 || c[len(c)-1] != 1000*(1-game.Winner) {
			t.Errorf("the chances of a game of %d steps, won by seat %d, are %v", len(game.Steps), game.Winner, c)
		}
	}
	if link := regexp.MustCompile(`(?i)\b(src|href|action)="[^d#]|@import|url\(["']?[^d#"']`).FindString(page); link != "" {
		t.Errorf("the page refers to something outside it: %s", link)
	}
}

func TestReportWithoutTheSolver(t *testing.T) {
	t.Parallel()
	const voidGames = "--target=2000 --variant=big-pig --games=2 --final-round"
	for _, rules := range firstOrAll("--players=3", "--target=251", "--players=4 --variant=hog", voidGames) {
		t.Run(rules, func(t *testing.T) {
			w := newWorkspace(t)
			w.smallRecord(append(strings.Fields(rules), "hold:8", "hold:15", "rolls:2", "random")...)
			data := dataOfPage(t, w.reportPage())
			for _, bot := range data.Bots {
				if bot.Coach != "" || bot.Optimal != nil || bot.Holds == nil {
					t.Errorf("got %+v", bot)
				}
			}
			if game := data.Replays[0]; !game.Estimated || len(game.Chances) != len(game.Steps)+1 {
				t.Errorf("the chances are %v, and estimated: %v", game.Chances, game.Estimated)
			}
			data.Replays = data.Replays[:2]
			w.wantReplaysOfRecord(data)
		})
	}
}

// troubledRecord has a bot that crashes in a game and one that cannot start. Both have "my last words".
func (w workspace) troubledRecord() {
	w.t.Helper()
	w.smallRecord("hold:8", "lovelace=cmd:testbot --act crash --in 40,41,42,43", "babbage=cmd:testbot --act crash --in start", "--games", "100")
}

func TestReportLeavesOutWhatItIsToldTo(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	w.troubledRecord()
	page := w.reportPage()
	data := dataOfPage(t, page)
	wantPhrases(t, strings.Join(data.Bots[slices.Index(data.Names, "lovelace")].Faults, " "), "my last words")
	wantPhrases(t, embeddedData.ReplaceAllString(page, ""), "babbage", "my last words", longSeed)
	if !slices.ContainsFunc(data.Replays, func(r pageReplay) bool { return r.Steps[len(r.Steps)-1].Outcome == "forfeit" }) {
		t.Error("no replay shows the forfeit")
	}

	wantUnshown(t, w.reportPage("--hide-seed"), longSeed)
	wantUnshown(t, w.reportPage("--hide-output"), "my last words")
	wantUnshown(t, embeddedData.FindString(w.reportPage("--hide-strategies")), `"holds"`, `"advice"`, `"coach"`, `"replays"`)

	page = w.reportPage("--anonymous")
	wantUnshown(t, page, "lovelace", "babbage", "testbot", "my last words")
	names := dataOfPage(t, page).Names
	wantPhrases(t, strings.Join(names, " "), "hold:8")
	wantShown(t, "pseudonyms the second time", names, dataOfPage(t, w.reportPage("--anonymous")).Names)
}

func TestReportKeepsTheRecordsOwnSecrets(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	board := w.smallRecord("hold:8", "lovelace=cmd:testbot --act crash --in 40,41,42,43", "--anonymous", "--hide-seed")
	page := w.reportPage()
	wantUnshown(t, page, "lovelace", "testbot", longSeed)
	wantShown(t, "names", rankedNames(board), dataOfPage(t, page).Names)
	wantPhrases(t, w.reportPage("--hide-seed=false"), longSeed)
	wantUnshown(t, w.reportPage("--hide-seed=false", "--anonymous"), longSeed)
}

func TestReportReplacesOnlyAReport(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	w.smallRecord("hold:8", "hold:15")
	w.write("index.html", "<!DOCTYPE html><title>My course</title>")
	for _, name := range []string{"index.html", "t.db"} {
		before := w.recordBytes(name)
		w.pigarena("report", "t.db", "--out", name).endsWith(t, 2, "is no report")
		wantShown(t, name, before, w.recordBytes(name))
	}
	w.pigarena("report", "t.db", "--out", ".").endsWith(t, 2, "is no report")
	for range 2 {
		w.pigarena("report", "t.db", "--out", "new/page.html").endsWith(t, 0)
	}
	wantShown(t, "a second report", w.reportPage(), w.recordBytes("new/page.html"))

	w.pigarena("report", "missing.db").endsWith(t, 2, "there is no record")
	w.pigarena("report", "index.html", "--out", "missing.html").endsWith(t, 2)
	if _, err := os.Stat(w.path("missing.html")); err == nil {
		t.Error("a failed report left a file")
	}
}
