package web

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"crypto/sha256"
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
	"sync"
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
	Load       func() (Tournament, error) // if set, reads the tournament as it stands now
	Bots       []arena.Entrant            // may be played besides the house bots; a request can name no other
	Rules      []pig.Rules                // the house rules among them are offered besides the examples
	Limits     results.Limits
	HideOutput bool          // of those bots, as Privacy does for a tournament's
	Hosts      []string      // the names that it answers to, besides localhost and bare addresses
	IdleGame   time.Duration // how long a game lasts untouched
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
		ReadTimeout: 10 * time.Second, WriteTimeout: 3 * time.Minute, IdleTimeout: 30 * time.Second,
		MaxHeaderBytes: 32 << 10,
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
		mux.HandleFunc("GET /{$}", func(out http.ResponseWriter, r *http.Request) {
			w.latest().page().send(out, r, htmlType)
		})
		mux.HandleFunc("GET /api/board", w.serveUpdate)
		mux.HandleFunc("GET /api/bot", serveDetail(w, answerProfile))
		mux.HandleFunc("GET /api/replay", serveDetail(w, answerReplay))
	}
	offer := menu{s.Bots, lobby.houses}
	form := page[menu]{Title: "Play Pig", Served: true, HasBoard: s.Load != nil, Content: offer}
	play := pack(form.render("play.html", "play.js"))
	mux.HandleFunc("GET /play", func(w http.ResponseWriter, r *http.Request) { play.send(w, r, htmlType) })
	mux.HandleFunc("GET /sheet", func(w http.ResponseWriter, r *http.Request) {
		players, _ := strconv.Atoi(r.URL.Query().Get("players")) // anything else means the default
		if players < pig.MinPlayers || players > pig.MaxPlayers {
			players = 4
		}
		sheet := page[int]{Title: "Pig score sheet", Served: true, HasBoard: s.Load != nil, Content: players}
		pack(sheet.render("sheet.html", "sheet.js")).send(w, r, htmlType)
	})
	mux.HandleFunc("POST /api/games", lobby.serveNew)
	mux.HandleFunc("POST /api/games/{id}/{action}", lobby.serveAction)
	return mux, play.err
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

const (
	shortestRefresh = time.Second
	// idleFactor keeps rereading a large record to a twentieth of one core, which the run would miss.
	idleFactor = 20
)

// A watcher rereads the record when somebody is looking, and shares the result between all viewers.
type watcher struct {
	load  func() (Tournament, error)
	heavy chan struct{} // admits one request for a profile or a replay at a time

	mu         sync.Mutex
	current    *snapshot
	refreshing bool
	due        time.Time
}

type snapshot struct {
	*view
	tag      string
	page     func() packed
	update   packed
	profiles map[int]*profile // guarded by heavy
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

func (w *watcher) read() (*snapshot, error) {
	t, err := w.load()
	if err != nil {
		return nil, err
	}
	s := &snapshot{view: newView(t), profiles: map[int]*profile{}}
	data := s.overview()
	s.page = sync.OnceValue(func() packed { return pack(s.view.page(data, true)) })
	board, err := execute("summary", s.summary())
	update := data
	update.Board = string(board)
	s.tag, s.update = fmt.Sprintf(`"%x"`, sha256.Sum256(board)), pack(json.Marshal(update))
	return s, cmp.Or(err, s.update.err)
}

// latest never waits for another viewer's refresh. If the record cannot be read just now, the last reading stands.
func (w *watcher) latest() *snapshot {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.refreshing || !w.current.Board.Partial || time.Now().Before(w.due) {
		return w.current
	}
	w.refreshing = true
	w.mu.Unlock()
	began := time.Now()
	fresh, err := w.read()
	w.mu.Lock()
	if err == nil && fresh.tag != w.current.tag {
		w.current = fresh
	}
	w.refreshing, w.due = false, time.Now().Add(max(shortestRefresh, idleFactor*time.Since(began)))
	return w.current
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

func (w *watcher) serveUpdate(out http.ResponseWriter, r *http.Request) {
	s := w.latest()
	out.Header().Set("ETag", s.tag)
	if r.Header.Get("If-None-Match") == s.tag {
		out.WriteHeader(http.StatusNotModified)
		return
	}
	s.update.send(out, r, jsonType)
}

// A detail comes with the names that its places stand for, as the standings may have moved since the last update.
type detail[T any] struct {
	Names []string `json:"names"`
	Value T        `json:"value"`
}

var errUnreadable = errors.New(`the record cannot be read; "pigarena verify" may say why`)

// serveDetail answers a request about the bots that it names.
func serveDetail[T any](w *watcher, answer func(*http.Request, *snapshot, []string) (T, error)) http.HandlerFunc {
	return func(out http.ResponseWriter, r *http.Request) {
		select {
		case w.heavy <- struct{}{}:
			defer func() { <-w.heavy }()
		case <-r.Context().Done():
			return
		}
		s := w.latest()
		var reply detail[T]
		var bots []string
		for _, standing := range s.Board.Standings {
			reply.Names = append(reply.Names, s.name(standing.Name))
			if slices.Contains(r.URL.Query()["bot"], s.name(standing.Name)) {
				bots = append(bots, standing.Name)
			}
		}
		var err error
		if len(bots) == 0 {
			err = fmt.Errorf("%w: no bot has that name", arena.ErrNoSuchGame)
		} else {
			reply.Value, err = answer(r, s, bots)
		}
		switch {
		case errors.Is(err, arena.ErrNoSuchGame) && s.Pseudonyms != nil:
			fail(out, http.StatusNotFound, arena.ErrNoSuchGame) // the rest has real names
		case errors.Is(err, arena.ErrNoSuchGame):
			fail(out, http.StatusNotFound, err)
		case err != nil:
			fail(out, http.StatusInternalServerError, errUnreadable)
		default:
			sendJSON(out, reply)
		}
	}
}

func answerProfile(r *http.Request, s *snapshot, bots []string) (_ *profile, err error) {
	place := s.places[bots[0]]
	if s.profiles[place] == nil {
		s.profiles[place], err = s.profile(r.Context(), place)
	}
	return s.profiles[place], err
}

func answerReplay(r *http.Request, s *snapshot, bots []string) (*replay, error) {
	number, err := strconv.Atoi(r.URL.Query().Get("game"))
	if err != nil || s.HideStrategies {
		return nil, arena.ErrNoSuchGame
	}
	return s.replay(r.Context(), bots, number)
}
