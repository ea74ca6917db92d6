package web

import (
	"cmp"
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
	// Load, if set, reads the tournament as it stands now.
	Load func() (Tournament, error)
	// Bots may be played besides the house bots. A request can only choose among them.
	Bots   []arena.Entrant
	Limits results.Limits
	// Hosts are the names that the server answers to, besides localhost and bare addresses.
	Hosts []string
	// IdleGame is how long a game lasts untouched.
	IdleGame time.Duration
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
		Handler: s.guard(routes), BaseContext: func(net.Listener) context.Context { return ctx },
		ReadTimeout: 10 * time.Second, WriteTimeout: 3 * time.Minute, IdleTimeout: 30 * time.Second, MaxHeaderBytes: 32 << 10,
	}
	context.AfterFunc(ctx, func() { _ = server.Close() }) // Serve reports any trouble
	if err := server.Serve(netutil.LimitListener(listener, maxConnections)); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

func (s Server) routes(lobby *lobby) (*http.ServeMux, error) {
	mux := http.NewServeMux()
	if s.Load == nil {
		mux.Handle("GET /{$}", http.RedirectHandler("/play", http.StatusFound))
	} else {
		w := &watcher{load: s.Load, heavy: make(chan struct{}, 1)}
		var err error
		if w.current, err = w.read(); err != nil {
			return nil, err
		}
		mux.HandleFunc("GET /{$}", w.servePage)
		mux.HandleFunc("GET /api/board", w.serveUpdate)
		mux.HandleFunc("GET /api/bot", serveDetail(w, answerProfile))
		mux.HandleFunc("GET /api/replay", serveDetail(w, answerReplay))
	}
	play, err := pack(page[menu]{Title: "Play Pig", Served: true, HasBoard: s.Load != nil, Content: lobby.menu()}.render("play.html", "play.js"))
	mux.HandleFunc("GET /play", func(w http.ResponseWriter, r *http.Request) {
		sendPacked(w, r, htmlType, func() (packed, error) { return play, nil })
	})
	mux.HandleFunc("GET /sheet", func(w http.ResponseWriter, r *http.Request) {
		players, _ := strconv.Atoi(r.URL.Query().Get("players")) // anything else means the default
		if players < pig.MinPlayers || players > pig.MaxPlayers {
			players = 4
		}
		sheet := page[int]{Title: "Pig score sheet", Served: true, HasBoard: s.Load != nil, Content: players}
		sendPacked(w, r, htmlType, func() (packed, error) { return pack(sheet.render("sheet.html", "sheet.js")) })
	})
	mux.HandleFunc("POST /api/games", lobby.serveNew)
	mux.HandleFunc("POST /api/games/{id}/{action}", lobby.serveAction)
	return mux, err
}

// guard keeps other sites out: by a name of theirs that points here, or by a page of theirs that sends requests.
func (s Server) guard(next http.Handler) http.Handler {
	return http.NewCrossOriginProtection().Handler(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		host := strings.ToLower((&url.URL{Host: r.Host}).Hostname())
		_, notAddress := netip.ParseAddr(host)
		switch origin := r.Header.Get("Origin"); {
		case notAddress != nil && host != "localhost" && !slices.Contains(s.Hosts, host):
			fail(w, http.StatusForbidden, errors.New("this server does not answer to that name: use the address that it printed"))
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
