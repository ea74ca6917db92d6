package main

// Pages on a projector and on a phone.

import (
	"fmt"
	"slices"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
)

func (b tab) resize(width, height int64) {
	b.t.Helper()
	size := emulation.SetDeviceMetricsOverrideParams{Width: width, Height: height, DeviceScaleFactor: 1}
	if _, err := chromedp.Call(b.ctx, emulation.SetDeviceMetricsOverride, size); err != nil {
		b.t.Fatal(err)
	}
}

// where returns the text of the visible elements whose box, r, meets a condition.
func (b tab) where(selector, condition string) []string {
	b.t.Helper()
	return evaluate[[]string](b, `[...document.querySelectorAll(%q)]
		.filter((e) => { const r = e.getBoundingClientRect(); return e.checkVisibility() && (%s); }).map((e) => e.outerHTML.slice(0, 80))`, selector, condition)
}

const (
	targets   = `a, button, select, summary, input:not([type="checkbox"]), fieldset label`
	tooSmall  = "Math.min(r.width, r.height) < 43.5"
	offScreen = "r.top < 0 || r.bottom > innerHeight || r.right > innerWidth"
)

func TestBrowserFitsAClassOnAProjectorAndAPhone(t *testing.T) {
	long(t)
	t.Parallel()
	b, w := newTab(t), newWorkspace(t)
	args := []string{"--games", "100", "lovelace=cmd:testbot --act crash --in 40,41,42,43"}
	for n := range 39 {
		args = append(args, fmt.Sprintf("student-with-a-long-name-%d=hold:%d", 100+n, 2+n))
	}
	ranked := rankedNames(w.smallRecord(args...))
	w.reportPage("--title", "CS 101 <final>")
	b.resize(1920, 1080)
	b.browse(fileURL(w.path("t.html")), func() {
		for _, axis := range []string{"#heat .across", "#heat .down"} {
			names := b.texts(axis + " span")
			for i, name := range ranked {
				wantPhrases(t, names[i], name[:4], name[len(name)-8:])
			}
		}
		b.click("#project")
		wantShown(t, "title", "CS 101 <final>", b.text("h1"))
		wantShown(t, "rows", 40, len(b.texts("#projector li")))
		wantShown(t, "cut off", []string{}, b.where("#projector .name, h1, #updated time", offScreen+" || e.scrollWidth > e.clientWidth + 1"))
		b.click("#unproject")

		b.resize(360, 640)
		b.click(`[data-key="lovelace"] a`)
		wantPhrases(t, b.text(`[data-key="lovelace"] .narrow`), "fault")
		wantShown(t, "small targets", []string{}, b.where(targets, tooSmall))
		wantShown(t, "sideways scrolling", []string{}, b.where("html, #board-box", "e.scrollWidth > e.clientWidth"))
	})
}

func TestBrowserGivesALongNameNoWiderColumn(t *testing.T) {
	long(t)
	t.Parallel()
	b, w := newTab(t), newWorkspace(t)
	w.smallRecord("--games", "100", "a-very-long-name-for-a-bot=hold:5", "x=hold:6", "y=hold:7", "z=hold:8")
	w.reportPage()
	b.resize(1200, 800)
	b.browse(fileURL(w.path("t.html")), func() {
		const columns = `#heat [scope="col"]`
		wantShown(t, "columns", 4, len(b.texts(columns)))
		wantShown(t, "uneven columns", []string{}, b.where(columns, "Math.abs(r.width - e.parentNode.lastChild.offsetWidth) > 2"))
	})
}

func TestBrowserKeepsTheButtonsStillOnAPhone(t *testing.T) {
	long(t)
	t.Parallel()
	b := newTab(t)
	b.resize(360, 640)
	b.browse(newWorkspace(t).startServer("--bot", "a-student-with-a-long-name=cmd:testbot --act shout --in all").url, func() {
		for range 4 {
			b.click("#add-seat")
		}
		b.click(".seat:first-child button")
		b.click("#add-seat")
		names := evaluate[[]string](b, `[...document.querySelectorAll('.seat [type="text"]:enabled')].map((field) => field.value)`)
		wantShown(t, "different names", 5, len(slices.Compact(slices.Sorted(slices.Values(names)))))
		for seat, kind := range []string{"guest", "easy", "medium", "random", "keep-pace"} {
			b.fill(fmt.Sprintf(".seat:nth-child(%d) select", seat+1), kind)
		}
		b.fill("#target", "60")
		for _, id := range []string{"#quick", "#final-round", "#hints"} {
			b.click(id)
		}
		wantShown(t, "small targets", []string{}, b.where(targets, tooSmall))
		b.click("#start")
		var tops []float64
		press := func(key string) func() {
			return func() {
				tops = append(tops, evaluate[float64](b, `byId("roll").getBoundingClientRect().top`))
				wantShown(t, "off the screen", []string{}, b.where("#roll, #hold, .player", offScreen))
				b.press(key)
			}
		}
		b.playOut(press("r"), press("h"))
		press("h")()
		wantShown(t, "places of the button", 1, len(slices.Compact(tops)))
		wantShown(t, "small targets", []string{}, b.where(targets, tooSmall))
		wantShown(t, "unfolded", "", b.text("#faults code"))
	})
}

func TestBrowserShowsYourOwnPigOutInQuickPlay(t *testing.T) {
	long(t)
	t.Parallel()
	b := newTab(t)
	b.browse(newWorkspace(t).startServer().url, func() {
		b.fill("#target", "5000")
		b.click("#quick")
		b.click("#start")
		for b.await("#prompt", "?"); b.text("#recap") == ""; b.await("#prompt", "?") {
			b.press("r")
		}
		wantPhrases(t, b.text("#recap"), "Player 1 rolled 1 and pigged out")
	})
}
