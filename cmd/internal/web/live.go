package web

// The server's side of the leaderboard.

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/pigarena/pigarena/arena"
)

const (
	shortestRefresh = time.Second
	// idleFactor keeps rereading a large record to a twentieth of one core, which the run would miss.
	idleFactor = 20
)

// A watcher rereads the record when somebody is looking, and shares the result between all viewers.
type watcher struct {
	load func() (Tournament, error)
	// heavy admits one request for a profile or a replay at a time.
	heavy chan struct{}

	mu         sync.Mutex
	current    *snapshot
	refreshing bool
	due        time.Time
}

type snapshot struct {
	*view
	tag        string
	page, data func() (packed, error)
	profiles   map[int]*profile // guarded by heavy
}

// packed is a response, compressed once for everybody.
type packed struct{ plain, zipped []byte }

func pack(body []byte, err error) (packed, error) {
	var zipped bytes.Buffer
	w, _ := gzip.NewWriterLevel(&zipped, gzip.BestSpeed) // neither the level nor a buffer can fail
	_, _ = w.Write(body)
	_ = w.Close()
	return packed{body, zipped.Bytes()}, err
}

func (w *watcher) read() (*snapshot, error) {
	t, err := w.load()
	if err != nil {
		return nil, err
	}
	s := &snapshot{view: newView(t), profiles: map[int]*profile{}}
	data := s.overview()
	s.page = sync.OnceValues(func() (packed, error) { return pack(s.view.page(data, true)) })
	board, err := execute("summary", s.summary())
	s.tag = fmt.Sprintf(`"%x"`, sha256.Sum256(board))
	s.data = sync.OnceValues(func() (packed, error) {
		update := data
		update.Board = string(board)
		return pack(json.Marshal(update))
	})
	if err == nil {
		_, err = s.data() // here, so that its cost counts towards the wait for the next
	}
	return s, err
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

func sendPacked(w http.ResponseWriter, r *http.Request, kind string, get func() (packed, error)) {
	body, err := get()
	if err != nil {
		fail(w, http.StatusInternalServerError, err)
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

func (w *watcher) servePage(out http.ResponseWriter, r *http.Request) {
	sendPacked(out, r, htmlType, w.latest().page)
}

func (w *watcher) serveUpdate(out http.ResponseWriter, r *http.Request) {
	s := w.latest()
	if out.Header().Set("ETag", s.tag); r.Header.Get("If-None-Match") == s.tag {
		out.WriteHeader(http.StatusNotModified)
		return
	}
	sendPacked(out, r, jsonType, s.data)
}

// A detail comes with the names that its places stand for, as the standings may have moved since the viewer's last update.
type detail[T any] struct {
	Names []string `json:"names"`
	Value T        `json:"value"`
}

// serveDetail answers a request about the bots that it names.
func serveDetail[T any](w *watcher, answer func(r *http.Request, s *snapshot, bots []string) (T, error)) http.HandlerFunc {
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
			fail(out, http.StatusInternalServerError, errors.New(`the record cannot be read; "pigarena verify" may say why`))
		default:
			sendJSON(out, reply)
		}
	}
}

func answerProfile(r *http.Request, s *snapshot, bots []string) (*profile, error) {
	place := s.places[bots[0]]
	if s.profiles[place] == nil {
		p, err := s.profile(r.Context(), place)
		if err != nil {
			return nil, err
		}
		s.profiles[place] = p
	}
	return s.profiles[place], nil
}

func answerReplay(r *http.Request, s *snapshot, bots []string) (*replay, error) {
	number, err := strconv.Atoi(r.URL.Query().Get("game"))
	if err != nil || s.HideStrategies {
		return nil, arena.ErrNoSuchGame
	}
	return s.replay(r.Context(), bots, number)
}
