package web

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/bots"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

// A kennel is a bot that holds at once, and counts its players.
type kennel struct {
	running atomic.Int64
	// stuck makes a decision last until the player's context ends.
	stuck bool
}

type kennelPlayer struct {
	*kennel
	ctx context.Context
}

func (k *kennel) server() Server {
	return Server{Bots: []arena.Entrant{{Name: "rex", Launcher: k}}}
}

func (k *kennel) Launch(ctx context.Context, _ protocol.Hello, _ results.Limits) (arena.Player, error) {
	k.running.Add(1)
	return kennelPlayer{k, ctx}, nil
}

func (k *kennel) wantRunning(t *testing.T, want int64) {
	t.Helper()
	if got := k.running.Load(); got != want {
		t.Fatalf("%d bots are running, want %d", got, want)
	}
}

func (kennelPlayer) Mode() protocol.Mode     { return protocol.Interleaved }
func (kennelPlayer) Observe(*protocol.Event) {}
func (p kennelPlayer) Close()                { p.running.Add(-1) }

func (p kennelPlayer) Decide(_ []protocol.Request, actions []pig.Action) error {
	if actions[0] = pig.Hold; p.stuck {
		<-p.ctx.Done()
	}
	return p.ctx.Err()
}

// againstRex is too long a game to end by itself.
const againstRex = `{"rules": {"target": 10000}, "seats": [{"person": "Ann"}, {"guest": "rex"}]}`

func readReply(t *testing.T, body string) (reply gameReply) {
	t.Helper()
	if err := json.Unmarshal([]byte(body), &reply); err != nil {
		t.Fatal(err, body)
	}
	return reply
}

func (s site) start(request string) gameReply {
	s.t.Helper()
	return readReply(s.t, s.want(http.StatusOK, http.MethodPost, "/api/games", request))
}

func (s site) act(status int, id, action string) string {
	s.t.Helper()
	return s.want(status, http.MethodPost, "/api/games/"+id+"/"+action, "")
}

// finish holds at 10 until the game is over. It returns the last reply, and whether any told of a final round.
func (s site) finish(reply gameReply) (last gameReply, final bool) {
	s.t.Helper()
	for !reply.Over {
		final = final || reply.Final
		reply = readReply(s.t, s.act(http.StatusOK, reply.ID, pig.HoldIf(reply.Total >= 10).String()))
	}
	return reply, final
}

func TestWholeGames(t *testing.T) {
	var k kennel
	s := open(t, k.server())
	seats := []string{`{"person": "Ann"}`, `{"guest": "rex"}`, `{"house": "hard"}`, `{"person": "Bo"}`, `{"house": "easy"}`, `{"house": "hold:5"}`}
	for _, variant := range []string{"classic", "two-dice", "big-pig", "hog"} {
		for _, players := range []int{2, 3, 6} {
			for _, final := range []bool{false, true} {
				request := fmt.Sprintf(`{"rules": {"variant": %q, "target": 20, "final_round": %v}, "seats": [%s]}`, variant, final, strings.Join(seats[:players], ","))
				end, sawFinal := s.finish(s.start(request))
				scores := end.Steps[len(end.Steps)-1].Scores
				if len(scores) != players || scores[end.Winner] < 20 || scores[end.Winner] != slices.Max(scores) || (sawFinal && !final) {
					t.Errorf("%s ended with %+v", request, end)
				}
				s.act(http.StatusNotFound, end.ID, "roll")
				k.wantRunning(t, 0)
			}
		}
	}
}

func TestFinalRoundIsAnnounced(t *testing.T) {
	s := open(t, Server{})
	for range 100 { // as a last turn may pig out before there is a choice
		if _, final := s.finish(s.start(`{"rules": {"target": 2, "final_round": true}, "seats": [{"person": "a"}, {"person": "b"}]}`)); final {
			return
		}
	}
	t.Error("no game had a final round")
}

func TestEveryHouseBotCanBePlayed(t *testing.T) {
	s := open(t, Server{})
	for _, bot := range bots.HouseBots() {
		name := strings.Replace(bot.Name, ":N", ":3", 1)
		if end, _ := s.finish(s.start(fmt.Sprintf(`{"rules": {"target": 20}, "seats": [{"person": "Ann"}, {"house": %q}]}`, name))); !slices.Contains(end.Names, name) {
			t.Errorf("%s is not among %q", name, end.Names)
		}
	}
}

func TestHintsComeWhereWantedAndSayIfTheyAreEstimates(t *testing.T) {
	s := open(t, Server{})
	if hint := s.start(`{"rules": {"target": 20}, "seats": [{"person": "a"}, {"house": "hard"}]}`).Hint; hint != nil {
		t.Errorf("an unwanted hint is %+v", hint)
	}
	for request, estimated := range map[string]bool{
		`{"hints": true, "rules": {"target": 20}, "seats": [{"person": "a"}, {"person": "b"}]}`:                  false,
		`{"hints": true, "rules": {"final_round": true}, "seats": [{"person": "a"}, {"person": "b"}]}`:           false,
		`{"hints": true, "rules": {"house": "loaded-die"}, "seats": [{"person": "a"}, {"person": "b"}]}`:         false,
		`{"hints": true, "rules": {"target": 20}, "seats": [{"person": "a"}, {"person": "b"}, {"person": "c"}]}`: true,
		`{"hints": true, "rules": {"target": 300}, "seats": [{"person": "a"}, {"person": "b"}]}`:                 true,
	} {
		// With 6 points or fewer at stake, it is right to roll.
		if hint := s.start(request).Hint; hint == nil || hint.Estimated != estimated || hint.Hold <= 0 || hint.Roll <= hint.Hold || hint.Roll >= 1 {
			t.Errorf("%s gives the hint %+v", request, hint)
		}
	}
}

func TestPeoplesNamesAreShortPrintableAndDistinct(t *testing.T) {
	names := open(t, Server{}).start(`{"seats": [{"person": " Ann "}, {"person": "Ann"}, {"person": "` + strings.Repeat("é", 99) + `"}, {"person": "b\u001b"}]}`).Names
	want := []string{"Ann", "Ann 2", results.Printable("b\x1b"), strings.Repeat("é", maxPersonName)}
	if slices.Sort(names); !slices.Equal(names, want) {
		t.Errorf("got %q, want %q", names, want)
	}
}

func TestBadGamesAreRefused(t *testing.T) {
	var k kennel
	s := open(t, k.server())
	against := func(seat string) string { return `{"seats": [{"person": "Ann"}, {"guest": "rex"}, ` + seat + `]}` }
	for request, says := range map[string]string{
		``:                             "EOF",
		`{"seats": 2}`:                 "seats",
		`{}`:                           "players",
		`{"seats": [{"person": "a"}]}`: "players",
		`{"rules": {"variant": "x"}}`:  "variant",
		`{"rules": {"target": 10001}, "seats": [{"person": "a"}, {"person": "b"}]}`:        "target",
		`{"seats": [{"guest": "rex"}, {"house": "easy"}]}`:                                 "must be a person",
		against(`{}, {}, {}, {}, {}`):                                                      "players",
		against(`{"person": "  "}`):                                                        "each seat needs",
		against(`{"house": "optimal"}`):                                                    "needs the solver",
		`{"rules": {"house": "./ours.toml"}, "seats": [{"person": "a"}, {"person": "b"}]}`: "choose from the list",
		`{"rules": {"variant": "house"}, "seats": [{"person": "a"}, {"person": "b"}]}`:     "rules file",
		against(`{"house": "hold:x"}`):                                                     "hold:",
		// What names a program on the command line names nothing here.
		against(`{"house": "cmd:go version"}`): "no house bot",
		against(`{"house": "./lobby.go"}`):     "no house bot",
		against(`{"guest": "cmd:go version"}`): "a bot from the list",
		against(`{"guest": "lobby.go"}`):       "a bot from the list",
	} {
		wantText(t, s.want(http.StatusBadRequest, http.MethodPost, "/api/games", request), says)
	}
	k.wantRunning(t, 0)
	s.act(http.StatusBadRequest, s.start(twoPeople).ID, "cheat")
	s.act(http.StatusNotFound, "guess", "roll")
}

// fill opens games until the server must be full, checks that it is, and that quitting one makes room.
func (s site) fill(games int, request func(n int) string) {
	s.t.Helper()
	var id string
	for n := range games {
		id = s.start(request(n)).ID
	}
	wantText(s.t, s.want(http.StatusServiceUnavailable, http.MethodPost, "/api/games", request(games)), "too many games")
	s.act(http.StatusNoContent, id, "quit")
	s.start(request(games))
}

func TestOpenGamesAreBounded(t *testing.T) {
	open(t, Server{}).fill(maxGames, func(int) string { return twoPeople })
}

func TestBotProcessesAreBoundedAndEndWithTheServer(t *testing.T) {
	var k kennel
	s := open(t, k.server())
	s.fill(maxProcesses/2, func(int) string { return `{"seats": [{"person": "Ann"}, {"guest": "rex"}, {"guest": "rex"}]}` })
	k.wantRunning(t, maxProcesses)
	s.start(twoPeople)
	s.stop()
	k.wantRunning(t, 0)
}

func TestSolutionsAreBounded(t *testing.T) {
	s := open(t, Server{})
	hinted := func(n int) string {
		return fmt.Sprintf(`{"hints": true, "rules": {"target": %d}, "seats": [{"person": "a"}, {"person": "b"}]}`, 10+n)
	}
	s.fill(maxSolutions, hinted)
	s.start(hinted(0)) // which shares a solution
}

// inBubble serves without a network, so that the clock can be synctest's.
func inBubble(t *testing.T, s Server) (post func(path, body string) *httptest.ResponseRecorder) {
	t.Helper()
	s.IdleGame = time.Hour
	lobby := s.newLobby(t.Context())
	t.Cleanup(lobby.Close)
	routes, err := s.routes(lobby)
	if err != nil {
		t.Fatal(err)
	}
	return func(path, body string) *httptest.ResponseRecorder {
		response := httptest.NewRecorder()
		routes.Handler().ServeHTTP(response, httptest.NewRequest(http.MethodPost, path, strings.NewReader(body)))
		return response
	}
}

func TestOnlyIdleGamesExpire(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var k kennel
		post := inBubble(t, k.server())
		hold := "/api/games/" + readReply(t, post("/api/games", againstRex).Body.String()).ID + "/hold"
		for range 3 {
			time.Sleep(59 * time.Minute)
			if got := post(hold, ""); got.Code != http.StatusOK {
				t.Fatal(got.Body)
			}
		}
		k.wantRunning(t, 1)
		time.Sleep(61 * time.Minute)
		k.wantRunning(t, 0)
		wantText(t, post(hold, "").Body.String(), "left alone for too long")
	})
}

func TestExpiryEndsAGameThatIsStuckOnABot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		k := kennel{stuck: true}
		post := inBubble(t, k.server())
		got := post("/api/games", againstRex)
		for got.Code == http.StatusOK {
			got = post("/api/games/"+readReply(t, got.Body.String()).ID+"/hold", "")
		}
		synctest.Wait()
		wantText(t, got.Body.String(), "this game cannot go on")
		k.wantRunning(t, 0)
	})
}
