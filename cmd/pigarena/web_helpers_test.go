package main

// Helpers for the tests of the report and the server.

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/pigarena/pigarena/cmd/internal/livegame"
	"github.com/pigarena/pigarena/results"
)

// pageData is what a page's script is given.
type pageData struct {
	Names   []string
	Rates   [][]int
	Shares  [][]int
	Partial bool
	Board   string
	Bots    []pageProfile
	Replays []pageReplay
}

type pageProfile struct {
	Facts, Faults  []string
	Coach          string
	Advice         [][2]string
	Holds, Optimal [][]int
}

type pageReplay struct {
	Seats, Chances []int
	Estimated      bool
	Number, Winner int
	Steps          []livegame.Step
}

// A pageDetail is the server's answer about a bot or a game.
type pageDetail[T any] struct {
	Names []string
	Value T
}

func decodePage[T any](t testing.TB, text string) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatalf("%v in %.300s", err, text)
	}
	return value
}

var embeddedData = regexp.MustCompile(`(?s)<script type="application/json" id="data">(.*?)</script>`)

func dataOfPage(t testing.TB, page string) pageData {
	t.Helper()
	found := embeddedData.FindStringSubmatch(page)
	if found == nil {
		t.Fatal("the page has no data")
	}
	return decodePage[pageData](t, found[1])
}

func wantShown[T any](t testing.TB, what string, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func wantUnshown(t testing.TB, text string, secrets ...string) {
	t.Helper()
	for _, secret := range secrets {
		if at := strings.Index(text, secret); at >= 0 {
			t.Errorf("%q is shown: %.200s", secret, text[max(0, at-80):])
		}
	}
}

func rankedNames(board results.Leaderboard) (names []string) {
	for _, standing := range board.Standings {
		names = append(names, standing.Name)
	}
	return names
}

// smallRecord plays a quick tournament into t.db.
func (w workspace) smallRecord(args ...string) results.Leaderboard {
	w.t.Helper()
	board, _ := w.leaderboard(slices.Concat([]string{"run", "--out", "t.db", "--seed", longSeed, "--target", "30", "--games", "60"}, patient, args)...)
	return board
}

// reportPage writes t.html from t.db, and returns it.
func (w workspace) reportPage(flags ...string) string {
	w.t.Helper()
	w.pigarena(append([]string{"report", "t.db"}, flags...)...).endsWith(w.t, 0, `Wrote t\.html`)
	return w.recordBytes("t.html")
}

// wantSameGame checks a page's replay against the replay command's.
func (w workspace) wantSameGame(names []string, got pageReplay, number int, table []string) {
	w.t.Helper()
	want := w.replayedGame("--game", strconv.Itoa(number), "--bots", strings.Join(table, ","))
	seen := gameJSON{Game: got.Number, Forfeits: want.Forfeits, Unplayed: want.Unplayed}
	if got.Winner >= 0 {
		seen.Winner = &got.Winner
	}
	for _, place := range got.Seats {
		seen.Seats = append(seen.Seats, names[place])
	}
	var dice [][]int
	for _, step := range got.Steps {
		if step.Dice != nil {
			dice = append(dice, step.Dice)
		}
		if step.Outcome != "" {
			seen.Turns, seen.Scores, dice = append(seen.Turns, turnJSON{step.Seat, dice, step.Outcome, step.Scores}), step.Scores, nil
		}
	}
	wantShown(w.t, "game", want, seen)
}

// A webServer is "pigarena serve" on loopback.
type webServer struct {
	t   testing.TB
	cmd *exec.Cmd
	// url has no slash at the end.
	url string
}

func (w workspace) startServer(args ...string) webServer {
	w.t.Helper()
	return w.startServerAsIs(slices.Concat([]string{"--listen", "127.0.0.1:0"}, patient, args)...)
}

func (w workspace) startServerAsIs(args ...string) webServer {
	w.t.Helper()
	var stderr bytes.Buffer
	cmd := w.command("pigarena", append([]string{"serve"}, args...)...)
	cmd.Stderr = &stderr
	stdout, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		w.t.Fatal(err)
	}
	w.t.Cleanup(func() { _ = cmd.Wait() }) // the test's end has killed it
	line, err := bufio.NewReader(stdout).ReadString('\n')
	if err != nil {
		w.t.Fatalf("serve: %v\n%s", cmd.Wait(), &stderr)
	}
	return webServer{w.t, cmd, strings.TrimSuffix(strings.TrimPrefix(line, "Serving at "), "/\n")}
}

// send takes headers as names and values.
func (s webServer) send(method, path, body string, headers ...string) (status int, header http.Header, reply string) {
	s.t.Helper()
	request, err := http.NewRequestWithContext(s.t.Context(), method, s.url+path, strings.NewReader(body))
	if err != nil {
		s.t.Fatal(err)
	}
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		s.t.Fatal(err)
	}
	defer func() { _ = response.Body.Close() }()
	content, err := io.ReadAll(response.Body)
	if err != nil {
		s.t.Fatal(err)
	}
	return response.StatusCode, response.Header, string(content)
}

func (s webServer) get(want int, path string) string {
	s.t.Helper()
	status, _, reply := s.send(http.MethodGet, path, "")
	if status != want {
		s.t.Fatalf("%s: status %d, want %d: %.300s", path, status, want, reply)
	}
	return reply
}

// finalBoard waits for the server to notice that the run has ended.
func (s webServer) finalBoard() pageData {
	s.t.Helper()
	for { // until the server is killed for taking too long
		if data := decodePage[pageData](s.t, s.get(http.StatusOK, "/api/board")); !data.Partial {
			return data
		}
		time.Sleep(50 * time.Millisecond)
	}
}
