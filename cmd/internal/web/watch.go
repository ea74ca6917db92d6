package web

// Following a record, for all viewers at once.

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/cmd/internal/public"
	"github.com/pigarena/pigarena/cmd/internal/web/kit"
)

const (
	shortestRefresh = time.Second
	// idleFactor keeps rereading a large record to a twentieth of one core, which the run would miss.
	idleFactor = 20
)

// A watcher rereads the record when somebody is looking, and shares the result between all viewers.
type watcher struct {
	load  func() (*public.Tournament, error)
	title string
	heavy chan struct{} // admits one request for a profile or a replay at a time

	mu         sync.Mutex
	current    *snapshot
	refreshing bool
	due        time.Time
}

type snapshot struct {
	*view
	tag    string
	page   func() kit.Packed
	update kit.Packed
}

func newWatcher(s Server) (*watcher, error) {
	w := &watcher{load: s.Load, title: s.Title, heavy: make(chan struct{}, 1)}
	t, err := w.load()
	if err == nil {
		w.current, err = w.snap(t, false, new(studies))
	}
	return w, err
}

func (w *watcher) snap(t *public.Tournament, isLost bool, known *studies) (*snapshot, error) {
	s := &snapshot{view: newView(t, w.title, known)}
	s.isServed, s.isLost = true, isLost
	data := s.overview()
	s.page = sync.OnceValue(func() kit.Packed { return kit.Pack(s.view.page(data)) })
	board, err := kit.Execute(assets, "summary", s.summary())
	update := data
	update.Board, update.Shares = string(board), s.shares()
	s.tag, s.update = fmt.Sprintf("%s-%x", t.Run, sha256.Sum256(board)), kit.Pack(json.Marshal(update))
	return s, cmp.Or(err, s.update.Err)
}

// refresh lets the last reading stand, and say so, if the record cannot be read just now.
func (w *watcher) refresh(last *snapshot) *snapshot {
	t, err := w.load()
	known, isLost := last.studies, err != nil
	if isLost {
		t = last.Tournament
	} else if t.Run != last.Run {
		known = new(studies)
	}
	if t == last.Tournament && isLost == last.isLost {
		return last
	}
	if fresh, err := w.snap(t, isLost, known); err == nil {
		return fresh
	}
	return last
}

// latest never waits for another viewer's refresh.
func (w *watcher) latest() *snapshot {
	w.mu.Lock()
	defer w.mu.Unlock()
	if last := w.current; !w.refreshing && !time.Now().Before(w.due) {
		w.refreshing = true
		w.mu.Unlock()
		began := time.Now()
		fresh := w.refresh(last)
		w.mu.Lock()
		w.current, w.refreshing = fresh, false
		w.due = time.Now().Add(max(shortestRefresh, idleFactor*time.Since(began)))
	}
	return w.current
}

func (w *watcher) servePage(out http.ResponseWriter, r *http.Request) {
	w.latest().page().Send(out, r, kit.HTML)
}

func (w *watcher) serveUpdate(out http.ResponseWriter, r *http.Request) {
	if s := w.latest(); !kit.IsKnown(out, r, s.tag) {
		s.update.Send(out, r, kit.JSON)
	}
}

// A detail comes with the names that its places stand for, as the standings may have moved since the last update.
type detail[T any] struct {
	Names []string `json:"names"`
	Value T        `json:"value"`
}

// serveDetail answers a request about the bots that it names.
func serveDetail[T any](w *watcher, answer func(*http.Request, *view, []string) (T, error)) http.HandlerFunc {
	return func(out http.ResponseWriter, r *http.Request) {
		select {
		case w.heavy <- struct{}{}:
			defer func() { <-w.heavy }()
		case <-r.Context().Done():
			return
		}
		v, asked := w.latest().view, r.URL.Query()["bot"]
		reply := detail[T]{Names: v.names()}
		bots := slices.DeleteFunc(v.names(), func(name string) bool { return !slices.Contains(asked, name) })
		err := fmt.Errorf("%w: no bot has that name", arena.ErrNoSuchGame)
		if len(bots) > 0 {
			reply.Value, err = answer(r, v, bots)
		}
		switch {
		case errors.Is(err, arena.ErrNoSuchGame):
			kit.Fail(out, http.StatusNotFound, err)
		case err != nil:
			kit.Fail(out, http.StatusInternalServerError, err)
		default:
			kit.SendJSON(out, reply)
		}
	}
}

func answerProfile(r *http.Request, v *view, bots []string) (*profile, error) {
	return v.profile(r.Context(), v.places[bots[0]])
}

func answerReplay(r *http.Request, v *view, bots []string) (*replay, error) {
	number, err := strconv.Atoi(r.URL.Query().Get("game"))
	if err != nil {
		return nil, arena.ErrNoSuchGame
	}
	return v.replay(r.Context(), bots, number)
}
