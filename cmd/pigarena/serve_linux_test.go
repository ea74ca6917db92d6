package main

import (
	"net/http"
	"os"
	"testing"
)

func TestServedBotsEndWithTheirGamesAndWithTheServer(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	w.mkdir("pids")
	s := w.startServer("--bot", "rex=cmd:testbot --linger --pids pids")
	defer w.wantNoSurvivors()
	var reply string
	for range 2 {
		_, _, reply = s.send(http.MethodPost, "/api/games", `{"seats": [{"person": "Ann"}, {"guest": "rex"}]}`)
	}
	wantShown(t, "bots of two games", 2, len(w.survivors()))
	s.send(http.MethodPost, "/api/games/"+decodePage[struct{ ID string }](t, reply).ID+"/quit", "")
	waitUntil(t, "one bot is left", func() bool { return len(w.survivors()) == 1 })
	mustWork(t, s.cmd.Process.Signal(os.Interrupt))
	wantShown(t, "exit status", 130, statusOf(s.cmd.Wait()))
}
