package web

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/cmd/internal/contest"
	"github.com/pigarena/pigarena/cmd/internal/public"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
	"github.com/pigarena/pigarena/results/store"
)

const secretSeed = "e2-5f0c1d7e9a3b48c2a6e4d8f1b7039c55"

// A faultyBot quotes its path as it fails: at the start, or at a turn total of 5.
type faultyBot struct{ atStart error }

var quotingFault = &results.Fault{Kind: results.Crash, Message: "stopped in /class/bot.py", Output: "KeyError: /class/bot.py", Advice: "mend /class/bot.py"}

func (b faultyBot) Launch(context.Context, protocol.Hello, results.Limits) (arena.Player, error) {
	return b, b.atStart
}
func (faultyBot) Mode() protocol.Mode     { return protocol.Sequential }
func (faultyBot) Observe(*protocol.Event) {}
func (faultyBot) Close()                  {}

func (faultyBot) Decide(requests []protocol.Request, actions []pig.Action) error {
	if actions[0] = pig.Hold; requests[0].TurnTotal == 5 {
		return quotingFault
	}
	return nil
}

func holdingAt(name string, total int) arena.Entrant {
	return arena.InProcess(name, protocol.PureBot(func(p pig.Position) pig.Action { return pig.HoldIf(p.TurnTotal >= total) }))
}

// The first three tie, and the last two are excluded.
func class() []arena.Entrant {
	return []arena.Entrant{holdingAt("pupil-a", 8), holdingAt("pupil-b", 8), holdingAt("pupil-c", 8), {Name: "pupil-d", Launcher: faultyBot{}},
		{Name: "pupil-e", Launcher: faultyBot{quotingFault}}, {Name: "pupil-f", Launcher: faultyBot{quotingFault}}}
}

// backwards gives pseudonyms whose order is the reverse of the names'.
func backwards(entries []results.Entry) (map[string]string, error) {
	pseudonyms := map[string]string{}
	for _, entry := range entries {
		pseudonyms[entry.Name] = fmt.Sprint("alias-", 'h'-entry.Name[len("pupil-")])
	}
	return pseudonyms, nil
}

// record writes a tournament, and plays it unless it is to stay unfinished.
func record(t *testing.T, settings results.Settings, entrants []arena.Entrant, isPlayed bool) *contest.Record {
	t.Helper()
	var entries []results.Entry
	for i := range entrants {
		entrants[i].Source = results.Source{Spec: "/class/" + entrants[i].Name, Hash: results.Commitment(entrants[i].Name)}
		entries = append(entries, results.Entry{Name: entrants[i].Name, Source: entrants[i].Source})
	}
	path := filepath.Join(t.TempDir(), "t.db")
	writer, err := store.Create(path, store.Header{Settings: settings, Created: time.Now(), Rerun: "pigarena run /class/"}, entries)
	if err == nil && isPlayed {
		var board *results.Leaderboard
		if board, err = (&arena.Tournament{Settings: settings, Entrants: entrants, Journal: writer}).Run(t.Context()); err == nil {
			err = writer.Finish(board)
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	unclosed := writer.Close()
	r, err := contest.OpenRecord(path)
	if err := errors.Join(unclosed, err); err != nil {
		t.Fatal(err)
	}
	r.Close()
	return r
}

func shortGames(scoring results.Scoring) results.Settings {
	rules := pig.Standard()
	rules.Target = 20
	settings := results.NewSettings(rules, secretSeed).InEdition(results.LatestEdition)
	settings.Games, settings.Scoring = 40, scoring
	return settings
}

// walk asks every route all that it can about the bots, under the names given. It fails on a route that it does not know.
func walk(t *testing.T, r *contest.Record, privacy public.Privacy, names []string) map[string]string {
	t.Helper()
	opponents, err := privacy.Opponents(append(class(), arena.Entrant{Name: "pupil-g", Launcher: faultyBot{errors.New("cannot open /class/bot.py")}}))
	s := Server{Load: privacy.Follow(r), Bots: opponents, IdleGame: time.Hour}
	lobby := s.newLobby(t.Context())
	defer lobby.Close()
	all, failed := s.routes(lobby)
	if err := errors.Join(err, failed); err != nil {
		t.Fatal(err)
	}
	said := map[string]string{}
	ask := func(method, path, body string) []byte {
		request, response := httptest.NewRequest(method, path, strings.NewReader(body)), httptest.NewRecorder()
		all.Handler().ServeHTTP(response, request)
		said[request.Pattern] += fmt.Sprintln(response.Header(), response.Body)
		return response.Body.Bytes()
	}
	for _, path := range []string{"/", "/play", "/sheet", "/api/board"} {
		ask(http.MethodGet, path, "")
	}
	ask(http.MethodPost, "/api/rules", twoPeople)
	for _, a := range names {
		ask(http.MethodGet, "/api/bot?bot="+a, "")
		for _, b := range names {
			for _, game := range []int{0, 1, 2, 3, 4, 5, 6, 99} {
				ask(http.MethodGet, fmt.Sprintf("/api/replay?bot=%s&bot=%s&game=%d", a, b, game), "")
			}
		}
		var game gameReply
		_ = json.Unmarshal(ask(http.MethodPost, "/api/games", `{"rules": {"target": 900}, "seats": [{"person": "Me"}, {"guest": "`+a+`"}]}`), &game)
		for id := game.ID; id != "" && !game.Over; {
			_ = json.Unmarshal(ask(http.MethodPost, "/api/games/"+id+"/hold", ""), &game)
		}
		ask(http.MethodGet, "/api/games/"+game.ID, "")
	}
	for pattern := range all {
		if said[pattern] == "" {
			t.Errorf("the walk misses %s", pattern)
		}
	}
	shown, _ := privacy.Tournament(r)
	report, err := Report(t.Context(), shown, "", func(arena.Progress) {})
	if err != nil {
		t.Fatal(err)
	}
	said["report"] = string(report)
	return said
}

func TestNoRouteShowsWhatIsHidden(t *testing.T) {
	r := record(t, shortGames(results.Exact), class(), true)
	names := strings.Fields("pupil-a pupil-b pupil-c pupil-d pupil-e pupil-f pupil-g alias-1 alias-2 alias-3 alias-4 alias-5 alias-6 alias-7")
	for _, c := range []struct {
		privacy public.Privacy
		secret  string
		in      []string // where it shows if it is not hidden
	}{
		{public.Privacy{HideSeed: new(true)}, secretSeed, []string{"GET /{$}", "GET /api/board", "report"}},
		{public.Privacy{HideOutput: true}, "/class/", []string{"GET /{$}", "GET /api/bot", "GET /api/replay", "POST /api/games", "GET /api/games/{id}", "report"}},
		{public.Privacy{HideStrategies: true}, `"holds":|"coach":|"chances":|"lost":`, []string{"GET /api/bot", "GET /api/replay", "report"}},
		{public.Privacy{Pseudonyms: backwards}, "pupil|/class/|" + secretSeed, []string{"GET /play", "GET /api/bot", "POST /api/games/{id}/{action}"}},
	} {
		secret, open := regexp.MustCompile(c.secret), walk(t, r, public.Privacy{}, names)
		for _, route := range c.in {
			if !secret.MatchString(open[route]) {
				t.Errorf("%s does not show %s even when it may", route, c.secret)
			}
		}
		for route, said := range walk(t, r, c.privacy, names) {
			if at := secret.FindStringIndex(said); at != nil {
				t.Errorf("%s shows %.200s", route, said[max(0, at[0]-80):])
			}
		}
	}
}

func TestNoOrderGivesTheNamesAway(t *testing.T) {
	privacy := public.Privacy{Pseudonyms: backwards}
	wantOrder := func(text, pattern, want string) {
		t.Helper()
		got := ""
		for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
			got += match[1]
		}
		if got != want {
			t.Errorf("%s comes in the order %s, want %s", pattern, got, want)
		}
	}
	wantOrder(walk(t, record(t, shortGames(results.Exact), class(), false), privacy, []string{"alias-7"})["GET /{$}"], `data-key="alias-(\d)`, "234567")
	r := record(t, shortGames(results.Exact), class(), true)
	said := walk(t, r, privacy, []string{"alias-7"})
	wantOrder(said["GET /{$}"], `data-key="alias-(\d)`, "567423")
	wantOrder(said["GET /play"], `data-name="alias-(\d)`, "1234567")

	shown, _ := privacy.Tournament(r)
	forfeits, _ := shown.Forfeits("alias-4")
	for _, forfeit := range forfeits {
		game, err := shown.Game(t.Context(), forfeit.Table, forfeit.Game)
		if err != nil || len(game.Forfeits) != 1 || game.Number != forfeit.Game || slices.IsSorted(game.Seats) != (game.Number%2 == 1) {
			t.Fatalf("%+v is in the game %+v, %v", forfeit, game, err)
		}
	}
	if forfeits == nil || forfeits[0].Table[1] != "alias-5" {
		t.Errorf("the forfeits are %+v", forfeits)
	}
	for i, match := range shown.Board.Matches {
		if (i > 0 && slices.Compare(shown.Board.Matches[i-1].Bots, match.Bots) > 0) || (match.Bots[0] == "alias-4") != (match.Score[0] < 0.45) {
			t.Errorf("match %d is %+v", i, match)
		}
	}
}
