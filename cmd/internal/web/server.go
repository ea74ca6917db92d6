package web

import (
	"context"
	"errors"
	"net"
	"net/http"
	"strconv"
	"time"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/cmd/internal/public"
	"github.com/pigarena/pigarena/cmd/internal/web/kit"
	"github.com/pigarena/pigarena/results"
)

// A Server shows a tournament, if it has one, and offers the game itself.
type Server struct {
	kit.Guard
	// Load, if set, reads the tournament as it stands now, and returns the same one for as long as nothing has changed.
	Load     func() (*public.Tournament, error)
	Title    string          // heads the tournament in place of its rules
	Bots     []arena.Entrant // may be played besides the house bots; a request can name no other
	Rules    []pig.Rules     // the house rules among them are offered besides the examples
	Limits   results.Limits
	IdleGame time.Duration // how long a game lasts untouched
}

// Serve answers until ctx ends, and then ends every game.
func (s Server) Serve(ctx context.Context, listener net.Listener) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	lobby := s.newLobby(ctx)
	defer lobby.Close()
	routes, err := s.routes(lobby)
	if err != nil {
		return errors.Join(err, listener.Close())
	}
	return kit.Serve(ctx, listener, s.Around(routes.Handler()), 10*time.Second)
}

func (s Server) newLobby(ctx context.Context) *Lobby {
	offer := Offer{Bots: s.Bots, Rules: s.Rules, Limits: s.Limits, Links: links(s.Load != nil)}
	return NewLobby(ctx, maxProcesses, s.IdleGame, func(*http.Request) Offer { return offer })
}

func links(hasBoard bool) []kit.Link {
	all := []kit.Link{{Text: "Leaderboard", Href: "/"}, {Text: "Play", Href: "/play"},
		{Text: "Score sheet", Href: "/sheet"}}
	if hasBoard {
		return all
	}
	return all[1:]
}

func (s Server) routes(lobby *Lobby) (kit.Routes, error) {
	all := lobby.Routes()
	all["GET /{$}"], all["GET /sheet"] = http.RedirectHandler("/play", http.StatusFound).ServeHTTP, s.serveSheet
	if s.Load == nil {
		return all, nil
	}
	w, err := newWatcher(s)
	all["GET /{$}"], all["GET /api/board"] = w.servePage, w.serveUpdate
	all["GET /api/bot"], all["GET /api/replay"] = serveDetail(w, answerProfile), serveDetail(w, answerReplay)
	return all, err
}

func (s Server) serveSheet(w http.ResponseWriter, r *http.Request) {
	players, _ := strconv.Atoi(r.URL.Query().Get("players")) // anything else means the default
	if players < pig.MinPlayers || players > pig.MaxPlayers {
		players = 4
	}
	sheet := kit.Page[int]{Title: "Pig score sheet", Served: true, Links: links(s.Load != nil), Content: players}
	kit.Pack(sheet.Render(assets, "sheet.html", "sheet.css", "sheet.js")).Send(w, r, kit.HTML)
}
