package site

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"mime/multipart"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/cmd/internal/contest"
	"github.com/pigarena/pigarena/cmd/internal/course"
	"github.com/pigarena/pigarena/cmd/internal/host"
	"github.com/pigarena/pigarena/cmd/internal/host/ledger"
	"github.com/pigarena/pigarena/cmd/internal/web"
	"github.com/pigarena/pigarena/results"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// A lab is a site whose deadline has passed, with two students.
type lab struct {
	*testing.T
	*Site
	lobby      *web.Lobby
	handler    http.Handler
	ada, other ledger.Student
}

func newLab(t *testing.T) *lab {
	t.Helper()
	if _, err := exec.LookPath("python3"); err != nil {
		t.Skip("needs python3")
	}
	t.Setenv("PIGARENA_CACHE", t.TempDir())
	rules := pig.Standard()
	rules.Target = 20
	settings := results.NewSettings(rules, contest.NewSeed())
	settings.Seed, settings.Limits.MoveTimeout = "", time.Minute
	config := host.DefaultConfig(settings)
	config.Deadline = time.Now()
	c := must(host.Open(t.Context(), host.Options{Dir: t.TempDir(), ReadConfig: func(string) (host.Config, error) { return config, nil }}))
	t.Cleanup(func() { _ = c.Close() })
	if c.Unconfined() != nil {
		t.Skip(c.Unconfined())
	}
	l := &lab{T: t, Site: &Site{Contest: c, URL: must(ParseURL("https://Pig.example.edu:443"))}}
	l.Events.OnNotice = func(n results.Notice) { t.Error(n) }
	l.lobby = web.NewLobby(t.Context(), 4, time.Hour, l.offer)
	t.Cleanup(l.lobby.Close)
	l.handler = l.Site.handler(l.lobby)
	l.ada, l.other = must(c.Join(c.Facts().ClassCode, "Ada Lovell", "id-of-ada")), must(c.Join(c.Facts().ClassCode, "Bo Chen", ""))
	return l
}

func (l *lab) cookie(who role, session string) string { return l.cookieName(who) + "=" + session }

// send takes headers as names and values.
func (l *lab) send(method, path, body string, headers ...string) *httptest.ResponseRecorder {
	request, response := httptest.NewRequest(method, l.URL.String()+path[1:], strings.NewReader(body)), httptest.NewRecorder()
	for i := 0; i < len(headers); i += 2 {
		request.Header.Add(headers[i], headers[i+1])
	}
	l.handler.ServeHTTP(response, request)
	return response
}

func (l *lab) until(holds func() bool) {
	l.Helper()
	for deadline := time.Now().Add(3 * time.Minute); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			l.Fatalf("waited in vain: %+v", must(l.Class()))
		}
	}
}

func (l *lab) finish(err error) {
	l.Helper()
	must(0, err)
	l.until(func() bool { return !must(l.Class()).Task.IsRunning })
}

// fill gives Ada something private wherever that can be, and returns the id of her game.
func (l *lab) fill() string {
	const code = "print('her output')\ndef should_hold(a, b, t): # her code\n    return t >= 5 if a != 7 else her_mistake\n"
	upload := func(int64) ([]course.File, error) {
		return []course.File{{Name: "her_file.py", Content: []byte(code)}}, nil
	}
	must(0, l.Accept(must(l.Submit(l.ada, upload)).Version, true))
	must(l.Try(l.ada, upload))
	must(l.SaveDraft(l.ada, ledger.Draft{File: "bot.py", Text: "private draft"}))
	must(0, l.Edit(host.Form{Announcement: new("<script>alert(1)</script>\n\n[a](javascript:alert(1)) **bold**")}))
	l.until(func() bool { return l.Front().Pending == 0 && must(l.Desk(l.ada)).Try.State == host.Done })
	l.finish(l.RunFinal())
	l.finish(l.Publish())
	must(0, l.ShowFeedback(true))
	var game struct{ ID string }
	started := l.send("POST", "/api/games", `{"seats": [{"person": "Ada Lovell"}, {"guest": "your bot"}]}`, "Cookie", l.cookie(student, l.ada.Session))
	must(0, json.Unmarshal(started.Body.Bytes(), &game))
	return game.ID
}

// The only routes that a stranger may use, and that a student may besides. A new one is closed until it is listed here.
var (
	forAnybody = strings.Split("GET /{$},GET /enter,GET /join,GET /final/{file},POST /api/enter,POST /api/join,POST /api/leave,"+
		"GET /api/front,GET /api/ladder,GET /api/chart", ",")
	forStudents = []string{"GET /me", "GET /play", "POST /api/rules"}
)

func TestEveryRouteAsAStrangerAnotherStudentAndTheInstructor(t *testing.T) {
	l := newLab(t)
	game, facts := l.fill(), l.Facts()
	secrets := []string{"Lovell", "id-of-ada", "her output", "her code", "her_mistake", "her_file", "private draft", "Feedback for",
		l.ada.Link, l.ada.Session, facts.InstructorLink, facts.InstructorSession, facts.LadderSeed, facts.ClassCode, facts.AliasSecret}
	patterns := slices.Sorted(maps.Keys(l.routes(l.lobby)))
	walk := func(cookie string, mayUse func(pattern string) bool) (said string) {
		for _, pattern := range patterns {
			method, path, _ := strings.Cut(pattern, " ")
			id := map[bool]string{true: game, false: "1"}[strings.Contains(path, "games")]
			for _, file := range []string{"final.db", "report.html", "grades.csv", "anonymous.key", "..%2fcontest.db"} {
				filled := strings.NewReplacer("{$}", "", "{id}", id, "{action}", "quit", "{file}", file).Replace(path)
				got := l.send(method, filled, "{}", "Cookie", cookie)
				if isLetIn := got.Code != http.StatusUnauthorized; isLetIn != mayUse(pattern) || got.Code >= 500 {
					t.Errorf("%s with %.20q: %d %.200s", pattern, cookie, got.Code, got.Body)
				}
				if said += fmt.Sprintln(got.Header(), got.Body); !strings.Contains(path, "{file}") {
					break
				}
			}
		}
		return said
	}
	isOpen := func(pattern string) bool { return slices.Contains(forAnybody, pattern) }
	isStudents := func(pattern string) bool {
		return slices.Contains(forStudents, pattern) || strings.Contains(pattern, " /api/me") || strings.Contains(pattern, " /api/games")
	}
	orStudents := func(pattern string) bool { return isOpen(pattern) || isStudents(pattern) }
	outside := walk("", isOpen) + walk(l.cookie(student, "")+"; "+l.cookie(instructor, ""), isOpen) +
		walk(l.cookie(student, l.ada.Link)+"; "+l.cookie(instructor, l.ada.Session), isOpen) +
		walk(l.cookie(student, l.other.Session), orStudents)
	if l.send("GET", "/api/games/"+game, "", "Cookie", l.cookie(student, l.ada.Session)).Code != http.StatusOK {
		t.Error("another student has ended her game")
	}
	inside := walk(l.cookie(student, l.ada.Session), orStudents)
	// Resetting the instructor's link would end that walk.
	patterns = slices.DeleteFunc(patterns, func(pattern string) bool { return pattern == "POST /api/class/link" })
	inside += walk(l.cookie(instructor, facts.InstructorSession), func(pattern string) bool { return !isStudents(pattern) })
	for i, secret := range secrets {
		if at := strings.Index(outside, secret); at >= 0 {
			t.Errorf("%q is shown: %.300s", secret, outside[max(0, at-150):])
		}
		if i < 9 && !strings.Contains(inside, secret) {
			t.Errorf("%q is shown to nobody, so its absence shows nothing", secret)
		}
	}
	front := l.send("GET", "/api/front", "").Body.String()
	if strings.Contains(front, "alert") || !strings.Contains(front, "strong") {
		t.Errorf("the announcement is in %s", front)
	}
	l.send("POST", "/api/class/link", "", "Cookie", l.cookie(instructor, facts.InstructorSession))
	if got := l.send("GET", "/api/class", "", "Cookie", l.cookie(instructor, facts.InstructorSession)); got.Code != http.StatusUnauthorized {
		t.Errorf("after a reset, the old session gets %d", got.Code)
	}
}

func TestALinkIsTradedForACookieThatOtherSitesCannotUse(t *testing.T) {
	l := newLab(t)
	for range 2 { // the first is a mail scanner
		got := l.send("POST", "/api/enter", `{"secret": "`+l.ada.Link+`"}`, "Origin", "https://pig.example.edu")
		want := l.cookie(student, l.ada.Session) + "; Path=/; Max-Age=15552000; HttpOnly; Secure; SameSite=Lax"
		if got.Header().Get("Set-Cookie") != want || got.Header().Get("Referrer-Policy") != "same-origin" {
			t.Errorf("the answer is %d %v", got.Code, got.Header())
		}
	}
	for _, header := range [][2]string{{"Origin", "https://other.example.edu"}, {"Origin", "null"}, {"Sec-Fetch-Site", "same-site"}} {
		got := l.send("POST", "/api/me/name", `{"name": "Forged"}`, "Cookie", l.cookie(student, l.ada.Session), header[0], header[1])
		if got.Code != http.StatusForbidden {
			t.Errorf("with %v the answer is %d", header, got.Code)
		}
	}
}

func TestTheInstructorsLinkIsNoStudentsInATerminal(t *testing.T) {
	l := newLab(t)
	got := l.send("GET", "/api/me", "", "Authorization", "Bearer "+l.Facts().InstructorLink)
	if got.Code != http.StatusUnauthorized || !strings.Contains(got.Body.String(), "pigarena links") {
		t.Errorf("got %d: %s", got.Code, got.Body)
	}
}

func TestAPageThatWasLeftOpenCannotActAsTheNextStudent(t *testing.T) {
	l := newLab(t)
	for meant, want := range map[int64]int{l.ada.ID: http.StatusUnauthorized, l.other.ID: http.StatusOK} {
		got := l.send("POST", fmt.Sprint("/api/me/drafts?as=", meant), `{"file": "bot.py"}`, "Cookie", l.cookie(student, l.other.Session))
		if got.Code != want {
			t.Errorf("a page of the student %d gets %d", meant, got.Code)
		}
	}
}

func TestGuessingIsSlowedAndKeepsNoLinkOut(t *testing.T) {
	l := newLab(t)
	join := func(code string, headers ...string) int {
		return l.send("POST", "/api/join", `{"code": "`+code+`", "name": "Eve"}`, headers...).Code
	}
	guessed := 0
	for guessed < 1000 && join("AAAA-AAAA", "X-Forwarded-For", fmt.Sprint("10.0.0.", guessed%250)) == http.StatusNotFound {
		guessed++
	}
	if guessed < 50 || guessed == 1000 {
		t.Errorf("%d guesses were answered", guessed)
	}
	if got := l.send("POST", "/api/enter", `{"secret": "`+l.ada.Link+`"}`); got.Code != http.StatusOK {
		t.Errorf("a good link from the same address gets %d", got.Code)
	}
}

func TestAnUploadIsReadWholeOrRefused(t *testing.T) {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	must(must(form.CreateFormFile("file", "bot.py")).Write(make([]byte, 100<<10)))
	must(0, form.Close())
	for _, c := range []struct {
		sent  int
		limit int64
		want  string
	}{{body.Len(), 100 << 10, "<nil>"}, {body.Len(), 1 << 10, "too large"}, {body.Len() - 10, 100 << 10, "not arrive whole"}, {0, 100 << 10, "not arrive whole"}} {
		request := httptest.NewRequest(http.MethodPost, "/", io.LimitReader(bytes.NewReader(body.Bytes()), int64(c.sent))) // of no stated length
		request.Header.Set("Content-Type", form.FormDataContentType())
		if _, _, err := readFiles(request, c.limit); !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("%+v: %v", c, err)
		}
	}
}
