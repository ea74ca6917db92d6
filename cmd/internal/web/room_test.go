package web

import (
	"fmt"
	"net/http"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/pigarena/pigarena/cmd/internal/livegame"
)

func TestAChoiceThatIsSentTwiceIsMadeOnce(t *testing.T) {
	s := open(t, Server{})
	reply := s.start(`{"rules": {"target": 30}, "seats": [{"person": "Ann"}, {"house": "medium"}]}`)
	steps := reply.Steps
	for !reply.Over {
		choice := fmt.Sprint([]string{"hold", "roll"}[reply.Move%2], "?move=", reply.Move)
		reply = readReply(t, s.act(http.StatusOK, reply.ID, choice))
		steps = append(steps, reply.Steps...)
		last := steps[len(steps)-1]
		want := slices.DeleteFunc(slices.Clone(steps[:len(steps)-1]), func(step livegame.Step) bool { return step.Outcome == "" })
		for _, body := range []string{s.act(http.StatusOK, reply.ID, choice), s.want(http.StatusOK, http.MethodGet, "/api/games/"+reply.ID, "")} {
			again := readReply(t, body)
			if diff := cmp.Diff(append(want, last), again.Steps); diff != "" || again.Move != reply.Move || again.Game == nil || again.Over != reply.Over {
				t.Fatalf("after move %d the game is %s\n%s", reply.Move, body, diff)
			}
		}
	}
	s.act(http.StatusBadRequest, reply.ID, "roll?move=x")
	s.act(http.StatusNoContent, reply.ID, "quit")
	s.want(http.StatusNotFound, http.MethodGet, "/api/games/"+reply.ID, "")
}

func TestAFullServerEndsItsIdlestGame(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var k kennel
		post := inBubble(t, k.server())
		ids := []string{readReply(t, post("/api/games", twoPeople).Body.String()).ID}
		for range maxProcesses {
			time.Sleep(time.Second)
			ids = append(ids, readReply(t, post("/api/games", againstRex).Body.String()).ID)
		}
		codes := []int{post("/api/games", againstRex).Code}
		time.Sleep(givesWayAfter)
		codes = append(codes, post("/api/games", againstRex).Code)
		for _, id := range ids[:3] { // the first has no process to give up
			codes = append(codes, post("/api/games/"+id+"/hold", "").Code)
		}
		if !slices.Equal(codes, []int{503, 200, 200, 404, 200}) {
			t.Errorf("the statuses are %v", codes)
		}
		k.wantRunning(t, maxProcesses)
	})
}

func TestHowToPlayFollowsTheRules(t *testing.T) {
	s := open(t, Server{})
	for rules, says := range map[string]string{
		`"target": 55`: "first to bank 55 points", `"final_round": true`: "the one banked first wins", `"variant": "two-dice"`: "their total. One 1",
		`"variant": "big-pig"`: "twice that for a pair", `"variant": "hog"`: "You roll 2 dice", `"house": "piglet"`: "faces 0 and 1",
	} {
		wantText(t, s.want(http.StatusOK, http.MethodPost, "/api/rules", `{"rules": {`+rules+`}, "seats": [{}, {}, {}]}`), says)
	}
	s.want(http.StatusBadRequest, http.MethodPost, "/api/rules", `{"rules": {"target": 1}, "seats": [{}, {}]}`)
}
