package main

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/pigarena/pigarena/results"
)

func (b tab) upload(selector, path string) {
	b.t.Helper()
	b.do(chromedp.SetUploadFiles(chromedp.CSS(selector), []string{path}))
}

// tap clicks what may be drawn anew, or lie under a message.
func (b tab) tap(selector string) {
	b.t.Helper()
	b.until(fmt.Sprintf(`{ const it = document.querySelector(%q); Boolean(it?.checkVisibility() && !it.disabled && !it.closest("[inert]") && (it.click(), true)) }`, selector))
}

func (b tab) confirm() { b.tap(`#confirm [value="yes"]`) }

// download returns the bytes behind a link.
func (b tab) download(selector string) string {
	b.t.Helper()
	b.until(fmt.Sprintf(`Boolean(document.querySelector(%q))`, selector))
	evaluate[bool](b, `window.got = null, fetch(document.querySelector(%q).href).then((r) => r.bytes()).then((bytes) => (got = [...bytes])), true`, selector)
	b.until(`got !== null`)
	var content []byte
	for _, value := range evaluate[[]int](b, `got`) {
		content = append(content, byte(value))
	}
	return string(content)
}

func TestBrowserTakesAClassFromTheFirstDayToItsGrades(t *testing.T) {
	long(t)
	l := newHostLab(t)
	h := l.host()
	teacher, pupil := newTab(t), newTab(t, "409 (Conflict)")
	const markup = `<marquee>Ham & "Eggs"`

	teacher.do(chromedp.Navigate(h.instructorLink))
	classCode := teacher.await(".class-code", "-")
	teacher.tap(`a[href="#settings"]`)
	teacher.until(`Boolean(shown)`)
	for name, value := range map[string]string{"title": "CS 101", "deadline": "2099-01-01T12:00", "announcement": "Be **bold**", "late-penalty": "10", "bonus": "0"} {
		teacher.fill(fmt.Sprintf("#settings [name=%s]", name), value)
	}
	teacher.fill("[name=final_rules]", "piglet")
	teacher.fill("[name=move-average]", "30ms")
	teacher.tap("#save-bar button")
	teacher.await("#title", "CS 101")
	wantPhrases(t, l.recordBytes("cs/contest.toml"), smallContest, "final-rules = 'piglet'", "bonus = 0.0")

	// Ada joins by the code, and works in the editor.
	pupil.do(chromedp.Navigate(h.url + "/"))
	wantShown(t, "the announcement", "bold", pupil.await("#announcement strong", "bold"))
	hashes := pupil.texts("#hashes code")
	pupil.do(chromedp.Navigate(h.url + "/join#" + classCode))
	pupil.fill("[name=name]", "Ada Lovell")
	pupil.fill("[name=id]", "1")
	pupil.tap("#join button")
	pupil.await("#rules", "first to bank 20")
	pupil.fill("#name input", markup)
	pupil.tap("#name button")
	pupil.await("#team", markup)
	pupil.until(`!code.disabled`)
	pupil.fill("#code", "")
	pupil.click("#code")
	typed := func(keys string) { pupil.press(strings.ReplaceAll(keys, "\n", kb.Enter)) }
	typed("def should_hold(a, b, t):\nif a == 0:\nprint('<b>at', t)\n" + kb.Backspace + "return t >= limit")
	const written = "def should_hold(a, b, t):\n    if a == 0:\n        print('<b>at', t)\n    return t >= "
	wantShown(t, "the indented program", written+"limit", pupil.value("#code"))
	pupil.tap("#try")
	pupil.await("#verdict", "Line 4 of bot.py")
	wantShown(t, "the marked line", "4\n", pupil.text(".gutter b"))
	teacher.tap(`a[href="#class"]`)
	teacher.await("#students", "NameError")

	pupil.fill("#code", written+"2")
	pupil.await("#saved", "Draft saved")
	pupil.do(chromedp.Reload())
	pupil.until(fmt.Sprintf(`code.value === %q`, written+"2"))
	pupil.await("#verdict", "cannot play yet")
	evaluate[bool](pupil, `post("api/me/drafts", { file: "bot.py", text: "from her phone", revision: revisions.get(".py") }).then(() => (window.isSent = true)), true`)
	pupil.until(`window.isSent === true`)
	pupil.fill("#code", written+"2 ")
	pupil.await("#confirm", "another tab or browser")
	pupil.confirm()
	pupil.await("#saved", "Draft saved")
	pupil.tap("#try")
	wantPhrases(t, pupil.await("#verdict", "share of wins"), "<b>at", "hold:20")
	wantPhrases(t, pupil.await("#strategy", "Where it holds"), "hold too early")
	pupil.tap("#submit")
	pupil.await("#standing", "with version 1")
	l.write("better.py", holdsAt(15))
	pupil.upload("#files", l.path("better.py"))
	pupil.await("#chosen", "better.py")
	pupil.tap("#submit")
	pupil.await("#standing", "with version 2")
	pupil.until(`byId("verdict").classList.contains("stale")`)
	pupil.tap(`[data-action="restore"]`)
	pupil.await("#standing", "with version 3")
	pupil.until(`!byId("editor").hidden && !byId("verdict").classList.contains("stale")`)
	wantShown(t, "versions with a rating", 3, strings.Count(pupil.text("#versions"), "rated"))
	pupil.tap(`#verdict a[href="play"]`)
	pupil.until(`typeof resume === "function"`)
	pupil.click("#quick")
	pupil.click("#start")
	pupil.playOut(func() { pupil.press("r") }, func() { pupil.press("h") })

	// The others come by the roster. Di is Bo's partner, Cy is late, and Eve hands in nothing.
	l.write("class.csv", "name,id\nAda Lovell,1\nBo Chen,2\nCy Okafor,3\nDi Rossi,4\nEve Novak,5\n")
	teacher.upload("#roster input", l.path("class.csv"))
	teacher.tap("#roster button")
	teacher.await("#roster-notes", "4 are new")
	links := regexp.MustCompile(`http\S+`).FindAllString(teacher.download("#links"), -1)
	pupil.do(chromedp.Navigate(h.url + "/"))
	pupil.await("#rows .own", markup)
	l.write("same.py", holdsAt(2))
	l.pigarena("submit", "same.py", "--link", links[1]).endsWith(t, 0)
	pupil.until(`document.querySelectorAll("#rows tbody tr").length === 6 && Boolean(document.querySelector("#chart .own path"))`)
	teacher.until(`teamOf(course.students.find((student) => student.id === 2)).versions[0]?.state === "ranked"`)
	teacher.tap(`[data-action="student"][data-id="4"]`)
	teacher.await("#student-title", "Di Rossi")
	teacher.fill("[name=partner]", "2")
	teacher.tap("#person button")
	teacher.await("body", "Now that is the one that Bo Chen submitted")
	teacher.confirm()
	teacher.await("#students", "with Di Rossi")
	teacher.tap(`a[href="#alike"]`)
	teacher.tap(`[data-action="compare"]`)
	wantPhrases(t, teacher.await("#alike-found", "hold:1"), "Bo Chen and Di Rossi", "Ada Lovell")

	teacher.tap(`a[href="#final"]`)
	teacher.tap(`[data-action="close"]`)
	teacher.confirm()
	teacher.await("#run", "The deadline was")
	l.write("late.py", holdsAt(1))
	wantPhrases(t, l.pigarena("submit", "late.py", "--link", links[2]).endsWith(t, 0).stdout, "after the deadline")
	teacher.tap(`a[href="#class=late"]`)
	wantUnshown(t, teacher.await("#students", "is late"), "Ada")
	teacher.tap(`#students [data-action="student"]`)
	teacher.tap(`[data-action="source"]`)
	teacher.await("#source", "t >= 1")
	teacher.tap("#source button")
	teacher.tap(`[data-action="accept"]`)
	teacher.await("#student-versions", "Late, accepted")
	teacher.tap("#student .headline button")
	teacher.tap(`a[href="#final"]`)
	teacher.tap(`[data-action="final"]`)
	teacher.await("#results", markup)
	teacher.until(`!course.task.is_running`)

	const heading = "Student,ID,SIS User ID,Pig (9)\nPoints Possible,,,20\n"
	l.write("export.csv", heading+"Eve,1,5,\nDi,2,4,\nCy,3,3,\nBo,4,2,\nAda,5,1,\n")
	teacher.upload("#grades [name=file]", l.path("export.csv"))
	teacher.tap("#grades button")
	wantPhrases(t, teacher.await("#task", "Grading: done"), "left as they were: Eve")
	filled := teacher.download(`a[download="gradebook.csv"]`)
	l.pigarena("grades", "cs/final-1/final.db", "--config", "cs/contest.toml", "--gradebook", "export.csv", "--out", "same.csv").endsWith(t, 0, "Cy Okafor.* -2.00")
	wantShown(t, "the gradebook", l.recordBytes("same.csv"), filled)
	if !regexp.MustCompile(`Eve,1,5,\n(\w+,\d,\d,\d+\.\d\d\n){4}$`).MatchString(filled) {
		t.Errorf("the gradebook is:\n%s", filled)
	}
	wantPhrases(t, teacher.download(`a[download="feedback.zip"]`), "di-rossi-4.txt")

	teacher.tap(`a[href="finale"]`)
	teacher.await("#about", "3 teams")
	for shown := range 4 {
		teacher.tap("#next")
		wantShown(t, "places revealed", shown, len(teacher.texts("#podium .name")))
	}
	teacher.tap("#next")
	teacher.await("#exhibition", "Exhibition")
	teacher.until(`(byId("outcome").textContent ? true : (step(1), false))`)
	wantShown(t, "the final, before it is published", "", pupil.text("#final"))
	teacher.browse(h.url+"/instructor#final", func() {
		teacher.tap(`[data-action="publish"]`)
		teacher.confirm()
		teacher.tap(`[data-action="feedback"]`)
		teacher.await("#publishing", "Hide")
		wantShown(t, "elements from a name", 0, evaluate[int](teacher, `document.querySelectorAll("marquee").length`))
	})

	pupil.await("#final-rows", markup)
	l.write("final.db", pupil.download(`a[href="final/final.db"]`))
	wantPhrases(t, l.pigarena("verify", "final.db", "--commitment", hashes[0]).endsWith(t, 0).stdout, "Piglet")
	wantShown(t, "the rules' hash", hashes[1], results.Commitment(pupil.download(`a[href="final/rules.toml"]`)))
	pupil.tap(`a[href="final/report.html"]`)
	pupil.await("#board", markup)
	pupil.browse(h.url+"/me", func() {
		pupil.await("#feedback", "Feedback for Ada Lovell")
		pupil.tap(`[data-action="leave"]`)
		pupil.await("#way-in", "open your private link")
	})
}
