package web

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/net/netutil"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/cmd/internal/public"
	"github.com/pigarena/pigarena/results"
)

const (
	htmlType = "text/html; charset=utf-8"
	jsonType = "application/json"

	maxRequest     = 8 << 10
	maxConnections = 2000
)

// A Server shows a tournament, if it has one, and offers the game itself.
type Server struct {
	// Load, if set, reads the tournament as it stands now, and returns the same one for as long as nothing has changed.
	Load     func() (*public.Tournament, error)
	Title    string          // heads the tournament in place of its rules
	Bots     []arena.Entrant // may be played besides the house bots; a request can name no other
	Rules    []pig.Rules     // the house rules among them are offered besides the examples
	Limits   results.Limits
	Hosts    []string      // the names that it answers to, besides localhost and bare addresses
	IdleGame time.Duration // how long a game lasts untouched
}

// Serve answers until ctx ends, and then ends every game.
func (s Server) Serve(ctx context.Context, listener net.Listener) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	lobby := newLobby(ctx, s)
	defer lobby.close()
	routes, err := s.routes(lobby)
	if err != nil {
		return errors.Join(err, listener.Close())
	}
	server := &http.Server{
		Handler: s.guard(routes.handler()), BaseContext: func(net.Listener) context.Context { return ctx },
		ReadTimeout: 10 * time.Second, WriteTimeout: 3 * time.Minute, IdleTimeout: 30 * time.Second,
		MaxHeaderBytes: 32 << 10,
	}
	context.AfterFunc(ctx, func() { _ = server.Close() }) // Serve reports any trouble
	if err := server.Serve(netutil.LimitListener(listener, maxConnections)); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// routes are by their patterns.
type routes map[string]http.HandlerFunc

func (all routes) handler() http.Handler {
	mux := http.NewServeMux()
	for pattern, handler := range all {
		mux.Handle(pattern, handler)
	}
	return mux
}

func (s Server) routes(lobby *lobby) (routes, error) {
	form := page[menu]{Title: "Play Pig", Served: true, HasBoard: s.Load != nil, Content: menu{s.Bots, lobby.houses}}
	play := pack(form.render("play.html", "stage.css", "play.css", "stage.js", "setup.js", "play.js"))
	all := routes{
		"GET /{$}":                      http.RedirectHandler("/play", http.StatusFound).ServeHTTP,
		"GET /play":                     func(w http.ResponseWriter, r *http.Request) { play.send(w, r, htmlType) },
		"GET /sheet":                    s.serveSheet,
		"POST /api/rules":               lobby.serveRules,
		"POST /api/games":               lobby.serveNew,
		"GET /api/games/{id}":           lobby.serveGame,
		"POST /api/games/{id}/{action}": lobby.serveAction,
	}
	if s.Load == nil {
		return all, play.err
	}
	w, err := newWatcher(s)
	all["GET /{$}"], all["GET /api/board"] = w.servePage, w.serveUpdate
	all["GET /api/bot"], all["GET /api/replay"] = serveDetail(w, answerProfile), serveDetail(w, answerReplay)
	return all, cmp.Or(err, play.err)
}

func (s Server) serveSheet(w http.ResponseWriter, r *http.Request) {
	players, _ := strconv.Atoi(r.URL.Query().Get("players")) // anything else means the default
	if players < pig.MinPlayers || players > pig.MaxPlayers {
		players = 4
	}
	sheet := page[int]{Title: "Pig score sheet", Served: true, HasBoard: s.Load != nil, Content: players}
	pack(sheet.render("sheet.html", "sheet.css", "sheet.js")).send(w, r, htmlType)
}

// guard keeps other sites out: by a name of theirs that points here, or by a page of theirs that sends requests.
func (s Server) guard(next http.Handler) http.Handler {
	return http.NewCrossOriginProtection().Handler(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		host := strings.ToLower((&url.URL{Host: r.Host}).Hostname())
		_, notAddress := netip.ParseAddr(host)
		switch origin := r.Header.Get("Origin"); {
		case notAddress != nil && host != "localhost" && !slices.Contains(s.Hosts, host):
			fail(w, http.StatusForbidden,
				errors.New("this server does not answer to that name: use the address that it printed"))
		case origin != "" && !strings.EqualFold(origin, "http://"+r.Host):
			fail(w, http.StatusForbidden, errors.New("requests from other sites are refused"))
		default:
			w.Header().Set("X-Content-Type-Options", "nosniff")
			w.Header().Set("X-Frame-Options", "DENY")
			w.Header().Set("Cache-Control", "no-cache")
			r.Body = http.MaxBytesReader(w, r.Body, maxRequest)
			next.ServeHTTP(w, r)
		}
	}))
}

func sendJSON[T any](w http.ResponseWriter, value T) {
	w.Header().Set("Content-Type", jsonType)
	_ = json.NewEncoder(w).Encode(value) // the viewer may have left
}

func fail(w http.ResponseWriter, status int, err error) {
	w.Header().Set("Content-Type", jsonType)
	w.WriteHeader(status)
	sendJSON(w, struct {
		Error string `json:"error"`
	}{fmt.Sprint(err)})
}

// Listen returns a listener and its URL, and makes the names in that the server's own.
func (s *Server) Listen(address string) (net.Listener, string, error) {
	listener, err := net.Listen("tcp", address)
	if failed, ok := errors.AsType[*net.OpError](err); ok {
		err = failed.Err // without the address again
	}
	if err != nil {
		return nil, "", err
	}
	host, _, _ := net.SplitHostPort(address) // Listen has read it
	bound := listener.Addr().(*net.TCPAddr)
	if machine, err := os.Hostname(); err == nil && !bound.IP.IsLoopback() {
		s.Hosts = []string{strings.ToLower(machine), strings.ToLower(machine) + ".local"}
		if bound.IP.IsUnspecified() {
			host = machine
		}
	}
	s.Hosts = append(s.Hosts, strings.ToLower(host))
	return listener, "http://" + net.JoinHostPort(cmp.Or(host, "localhost"), strconv.Itoa(bound.Port)) + "/", nil
}

// packed is a response, compressed once for everybody, or the error that there is none.
type packed struct {
	plain, zipped []byte
	err           error
}

func pack(body []byte, err error) packed {
	var zipped bytes.Buffer
	w, _ := gzip.NewWriterLevel(&zipped, gzip.BestSpeed) // neither the level nor a buffer can fail
	_, _ = w.Write(body)
	_ = w.Close()
	return packed{body, zipped.Bytes(), err}
}

func (body packed) send(w http.ResponseWriter, r *http.Request, kind string) {
	if body.err != nil {
		fail(w, http.StatusInternalServerError, body.err)
		return
	}
	w.Header().Set("Content-Type", kind)
	w.Header().Set("Vary", "Accept-Encoding")
	if strings.Contains(r.Header.Get("Accept-Encoding"), "gzip") {
		w.Header().Set("Content-Encoding", "gzip")
		body.plain = body.zipped
	}
	_, _ = w.Write(body.plain) // the viewer may have left
}
