package main

// The game in a browser. Its dice cannot be fixed, so these tests hold for any.

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

var atStake = regexp.MustCompile(`bank (\d+)\?`)

// playOut holds at 10 until the game ends, and returns the winner.
func (b tab) playOut(roll, hold func()) string {
	b.t.Helper()
	for {
		prompt := b.await("#prompt", "?", "wins!")
		if winner, over := strings.CutSuffix(prompt, " wins!"); over {
			return winner
		}
		if total, _ := strconv.Atoi(atStake.FindStringSubmatch(prompt)[1]); total < 10 {
			roll()
		} else {
			hold()
		}
	}
}

// wantWinner checks the stage and the score sheet against each other and against the target.
func (b tab) wantWinner(name string, target int) {
	b.t.Helper()
	seat := slices.Index(b.texts("#score-sheet .name"), name)
	wantPhrases(b.t, b.text("#game .winner .name"), name)
	sum := 0
	for _, cell := range b.texts("#score-sheet td:nth-child(" + strconv.Itoa(seat+1) + ") small") {
		points, _ := strconv.Atoi(strings.TrimSpace(cell)) // 0 for "pig out"
		sum += points
	}
	if shown := b.text("#game .winner .score"); sum < target || shown != strconv.Itoa(sum) {
		b.t.Errorf("%s wins with %s, and the sheet adds up to %d", name, shown, sum)
	}
}

func (b tab) discard() {
	b.t.Helper()
	b.click("#leave")
	b.click(`#discard [value="discard"]`)
	b.await("#setup", "Players")
}

func TestBrowserPlaysWholeGames(t *testing.T) {
	t.Parallel()
	b := newTab(t)
	s := newWorkspace(t).startServer()
	b.browse(s.url, func() {
		b.fill("#target", "30")
		b.fill(".seat:last-child select", "hold:")
		b.fill(`.seat:last-child [type="number"]`, "2")
		b.click("#hints")
		b.click("#quick")
		b.click("#start")
		b.await("#prompt", "?")
		wantPhrases(t, b.text("#roll-off"), "Player 1", "hold:2", "First to 30")
		wantPhrases(t, b.text("#roll"), "% to win")
		b.wantWinner(b.playOut(func() { b.click("#roll") }, func() { b.click("#hold") }), 30)

		b.click("#again")
		b.await("#prompt", "?")
		b.wantWinner(b.playOut(func() { b.press("r") }, func() { b.press("H") }), 30)

		b.click("#leave")
		b.click("#add-seat")
		b.fill("#variant", "hog")
		b.click("#final-round")
		b.click("#start")
		b.await("#prompt", "?")
		wantPhrases(t, b.text("#roll"), "% to win (estimate)")
		wantShown(t, "dice", 2, len(b.texts("#game .die")))
		b.wantWinner(b.playOut(func() { b.press("r") }, func() { b.press("h") }), 30)
		wantShown(t, "players", 3, len(b.texts("#score-sheet th")))
	})
	b.browse(s.url+"/sheet", func() { wantPhrases(t, b.text("h1"), "score sheet") })
}

func TestBrowserPlaysByHouseRules(t *testing.T) {
	long(t)
	t.Parallel()
	b, w := newTab(t), newWorkspace(t)
	w.write("ours.toml", `name = "<b>Big</b> & odd"
target = 500
faces = [0, 12]
weights = [1, 999]
roll = [{when = "total == 0", then = "pig-out"}, {name = "<i>Dozen", add = 10}]
hold = [{when = "score < 30", opponent = "opponent + 200"}]`)
	b.browse(w.startServer("--rules", "ours.toml").url, func() {
		wantPhrases(t, evaluate[string](b, `byId("variant").selectedOptions[0].text`), "<b>Big</b> & odd")
		wantPhrases(t, b.await("#rules", "500"), "faces 0 and 12", "the opponent gains 200")
		b.fill(".seat:last-child select", "person")
		b.click("#quick")
		b.click("#start")
		b.await("#prompt", "bank 10?")
		wantPhrases(t, b.text("#roll-off"), "First to 500")
		wantShown(t, "face", "12", b.text("#game .die text"))
		wantPhrases(t, b.text("#game .caption"), "Rule: <i>Dozen")
		b.press("h")
		b.await("#score-sheet", ": 200)")

		b.discard()
		b.fill("#variant", "house:piglet")
		wantShown(t, "target", "10", evaluate[string](b, `byId("target").value`))
		b.fill("#variant", "classic")
		wantShown(t, "target", "100", evaluate[string](b, `byId("target").value`))
	})
}

func TestBrowserTellsOfABotsCrash(t *testing.T) {
	long(t)
	t.Parallel()
	b := newTab(t)
	b.browse(newWorkspace(t).startServer("--bot", "rex=cmd:testbot --act crash --in all").url, func() {
		b.fill("#target", "10000")
		b.fill(".seat:last-child select", "guest")
		b.click("#quick")
		b.click("#start")
		hold := func() { b.press("h") }
		wantShown(t, "winner", "Player 1", b.playOut(hold, hold))
		wantPhrases(t, b.text("#faults"), "rex dropped out", "my last words")
		wantPhrases(t, b.text("#again"), "Play again")
	})
}

func TestBrowserLeavesAGameWhileABotThinks(t *testing.T) {
	long(t)
	t.Parallel()
	b := newTab(t)
	b.browse(newWorkspace(t).startServer().url, func() {
		b.click("#quick")
		b.click("#start")
		b.await("#prompt", "?")
		// The move is held back until the game has been left, and then fails as it would.
		evaluate[bool](b, `window.fetch = () => new Promise((_, fail) => (window.failMove = fail)), true`)
		b.press("h")
		b.discard()
		evaluate[bool](b, `failMove(), true`)
		wantShown(t, "complaint", "", b.text("#status"))
	})
}
