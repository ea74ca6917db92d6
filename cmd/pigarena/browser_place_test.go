package main

// Pages keep the viewer's place, and a game.

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

func (b tab) value(selector string) string {
	b.t.Helper()
	return evaluate[string](b, `document.querySelector(%q).value`, selector)
}

func TestBrowserKeepsABotASearchAndAReplayInTheAddress(t *testing.T) {
	long(t)
	t.Parallel()
	b, w := newTab(t), newWorkspace(t)
	const odd = "a&b #1+ü"
	ranked := rankedNames(w.smallRecord("hold:2", "hold:10", "hold:25", odd+"=rolls:1"))
	data := dataOfPage(t, w.reportPage())
	wantBot := func(name string) {
		t.Helper()
		b.await("#profile", data.Bots[slices.Index(ranked, name)].Facts[1])
		wantShown(t, "the chosen bot", name, b.value("#bot-choice"))
	}
	for _, address := range []string{fileURL(w.path("t.html")), w.startServer("t.db").url} {
		b.browse(address, func() {
			b.click("#search")
			b.press("a&b")
			b.click("#board tbody tr:not([hidden]) a")
			wantBot(odd)
			b.click("#watch a")
			b.await("#viewer .name", odd)
			b.press(kb.ArrowRight + kb.ArrowRight + kb.ArrowRight) // with no click in the viewer first
			caption := b.await("#viewer .caption", "rolled", "banked")
			wantShown(t, "step", "3", b.value("#step"))

			link := evaluate[string](b, "location.href")
			for _, comeBack := range []func(){
				func() { b.do(chromedp.Reload()) },
				func() { b.do(chromedp.Navigate("about:blank")); b.travel(-1, link) },
			} {
				comeBack()
				wantBot(odd)
				b.await("#viewer .caption", caption)
				wantShown(t, "found", []string{odd}, b.texts(shownBots))
				wantShown(t, "search", "a&b", b.value("#search"))
			}
			b.travel(-2, "#find=a%26b")
			wantBot(ranked[0])
			b.travel(-1, "")
			wantShown(t, "before the search", ranked, b.texts(shownBots))
			b.travel(2, "%C3%BC")
			wantBot(odd)
		})
		b.browse(address+"#bot=nobody", func() { b.await("#profile", "No bot here is called nobody") })
	}
}

// seatTwoPeople starts a game that is too long to end by itself.
func (b tab) seatTwoPeople() {
	b.t.Helper()
	b.fill("#target", "5000")
	b.fill(".seat:last-child select", "person")
	b.click("#quick")
	b.click("#start")
	b.await("#prompt", "?")
}

func (b tab) moves() int {
	b.t.Helper()
	return evaluate[int](b, "game.asked.move")
}

func TestBrowserTakesUpAGameAgain(t *testing.T) {
	long(t)
	t.Parallel()
	b, s := newTab(t, "Failed to load resource"), newWorkspace(t).startServer()
	target, err := url.Parse(s.url)
	if err != nil {
		t.Fatal(err)
	}
	forward, mishaps := httputil.NewSingleHostReverseProxy(target), make(chan http.HandlerFunc, 1)
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		select {
		case mishap := <-mishaps:
			mishap(w, r)
		default:
			forward.ServeHTTP(w, r)
		}
	}))
	defer proxy.Close()
	b.browse(proxy.URL+"/play", func() {
		b.seatTwoPeople()
		for name, mishap := range map[string]http.HandlerFunc{
			"a lost request": func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) },
			"a lost reply": func(w http.ResponseWriter, r *http.Request) {
				forward.ServeHTTP(httptest.NewRecorder(), r)
				w.WriteHeader(http.StatusBadGateway)
			},
			"a hanging request": func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() },
		} {
			before := b.moves()
			mishaps <- mishap
			b.press("h")
			b.await("#prompt", "?")
			wantShown(t, "moves after "+name, before+1, b.moves())
		}

		const table = "#game .player, #game .caption, #prompt, #score-sheet, #rules"
		before := b.text(table)
		b.do(chromedp.Reload())
		b.await("#prompt", "?")
		wantShown(t, "after a reload", before, b.text(table))
		b.click(`nav a[href="/sheet"]`)
		b.await("h1", "score sheet")
		b.click(`nav a[href="/play"]`)
		b.await("#prompt", "?")
		wantShown(t, "after another page", before, b.text(table))

		b.do(chromedp.Evaluate[chromedp.Void](`location.hash = "game=gone"`))
		b.await("#status", "has ended")
		wantShown(t, "after a dead link", before, b.text(table))

		b.click("#leave")
		b.press("h" + kb.Enter) // which keeps playing
		wantShown(t, "after keeping it", before, b.text(table))
		b.discard()
		wantShown(t, "the form", "5000", b.value("#target"))
		b.do(chromedp.Reload())
		b.await("#rules", "first to bank 100 points")
	})
	b.browse(s.url+"/play#game=gone", func() { b.await("#status", "has ended") })
}

// doubleTap has the second tap come just after the next turn is on the page, whose clock stands still until then.
func (b tab) doubleTap(first, second string) {
	b.t.Helper()
	evaluate[bool](b, `{
		const [now, clock] = [Date.now(), Date.now];
		Date.now = () => now;
		new MutationObserver((_, observer) => {
			observer.disconnect();
			setTimeout(() => { byId(%q).click(); Date.now = clock; }, 50);
		}).observe(byId("score-sheet"), { childList: true, subtree: true });
		byId(%q).click();
	} true`, second, first)
	b.await("#prompt", "?")
}

func TestBrowserLetsNoTapOrEnterGoTooFar(t *testing.T) {
	long(t)
	t.Parallel()
	b := newTab(t)
	b.browse(newWorkspace(t).startServer().url, func() {
		b.seatTwoPeople()
		b.doubleTap("hold", "hold")
		wantShown(t, "moves", 1, b.moves())

		b.discard()
		b.fill("#target", "40")
		b.doubleTap("start", "roll")
		wantShown(t, "moves after the start", 0, b.moves())
		enter := func() { b.press(kb.Enter) }
		winner := b.playOut(enter, enter)
		b.press(kb.Enter + kb.Enter)
		b.do(chromedp.Reload())
		b.await("#prompt", winner+" wins!")
	})
}

func TestBrowserPlaysAnEditedBotsNewCode(t *testing.T) {
	long(t)
	t.Parallel()
	need(t, "python3")
	b, w := newTab(t), newWorkspace(t)
	w.write("mine.py", "def choose(:")
	b.browse(w.startServer("--bot", "mine.py").url, func() {
		b.fill(".seat:last-child select", "guest")
		b.fill("#target", "5000")
		b.click("#quick")
		b.click("#start")
		hold := func() { b.press("h") }
		b.playOut(hold, hold)
		wantPhrases(t, b.text("#faults"), "SyntaxError")
		for _, version := range []string{"second", "third"} {
			w.write("mine.py", "def choose():\n    raise KeyError('"+version+" version')\n")
			b.click("#again")
			for !strings.Contains(b.text("#faults"), version+" version") {
				if strings.Contains(b.await("#prompt, #faults", "?", version+" version"), "?") {
					hold()
				}
			}
			b.await("#prompt", "wins!")
		}
	})
}
