package web

// The open games.

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/cmd/internal/livegame"
	"github.com/pigarena/pigarena/cmd/internal/rulebook"
	"github.com/pigarena/pigarena/cmd/internal/web/kit"
)

const (
	maxRequest   = 8 << 10
	maxGames     = 500
	maxProcesses = 32
	// maxSolutions bounds the different rules that open games need the solver for: each can take 128 MB.
	maxSolutions = 8
	// givesWayAfter is how long a game is idle before a full server may end it.
	// A closed page does not, as it may return.
	givesWayAfter = 2 * time.Minute
)

// A Lobby has the page on which people play, and their games.
type Lobby struct {
	offer     func(*http.Request) Offer
	processes int
	idle      time.Duration
	ctx       context.Context // outlives the requests, as the bots must

	mu    sync.Mutex
	rooms map[string]*room
}

// NewLobby takes the most bots that may run at once, and how long a game lasts untouched.
func NewLobby(ctx context.Context, processes int, idle time.Duration, offer func(*http.Request) Offer) *Lobby {
	return &Lobby{offer: offer, processes: processes, idle: idle, ctx: ctx, rooms: map[string]*room{}}
}

// Routes returns the lobby's, for a server to add to.
func (l *Lobby) Routes() kit.Routes {
	return kit.Routes{
		"GET /play":                     l.servePage,
		"POST /api/rules":               l.serveRules,
		"POST /api/games":               l.serveNew,
		"GET /api/games/{id}":           l.serveGame,
		"POST /api/games/{id}/{action}": l.serveAction,
	}
}

func (l *Lobby) servePage(w http.ResponseWriter, r *http.Request) {
	offer := l.offer(r)
	form := kit.Page[menu]{Title: "Play Pig", Served: true, Links: offer.Links, Content: offer.menu()}
	page, err := form.Render(assets, "play.html", "stage.css", "play.css", "stage.js", "setup.js", "play.js")
	kit.Pack(page, err).Send(w, r, kit.HTML)
}

var (
	errFull = errors.New("too many games are open: try again in a few minutes")
	errGone = errors.New("this game has ended, or was left alone for too long: start a new one")
)

// admit returns the context that the room's bots live in.
func (l *Lobby) admit(r *room) (context.Context, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for id, other := range l.rooms {
		if r.visitor != "" && other.visitor == r.visitor {
			delete(l.rooms, id)
			other.close()
		}
	}
	for inTheWay := l.inTheWayOf(r); inTheWay != nil; inTheWay = l.inTheWayOf(r) {
		var idlest *room
		for _, other := range l.rooms {
			mayGo := other.isOver || time.Since(other.touched) >= givesWayAfter
			if mayGo && inTheWay(other) && (idlest == nil || other.touched.Before(idlest.touched)) {
				idlest = other
			}
		}
		if idlest == nil {
			return nil, errFull
		}
		delete(l.rooms, idlest.id)
		idlest.close()
	}
	if l.ctx.Err() != nil {
		return nil, errFull
	}
	ctx, kill := context.WithCancel(l.ctx)
	r.id, r.kill, r.touched = rand.Text(), kill, time.Now()
	l.rooms[r.id], r.expiry = r, time.AfterFunc(l.idle, func() { l.evict(r.id) })
	return ctx, nil
}

// inTheWayOf returns a test for the rooms that have what a new one lacks, or nil if it lacks nothing.
func (l *Lobby) inTheWayOf(r *room) func(*room) bool {
	processes, solutions := r.processes, map[pig.Rules]bool{}
	for _, other := range l.rooms {
		if processes += other.processes; other.solved {
			solutions[other.rules] = true
		}
	}
	switch {
	case processes > l.processes:
		return func(other *room) bool { return other.processes > 0 }
	case r.solved && !solutions[r.rules] && len(solutions) >= maxSolutions:
		return func(other *room) bool { return other.solved }
	case len(l.rooms) >= maxGames:
		return func(*room) bool { return true }
	}
	return nil
}

// visit returns nil for a game that is gone, or somebody else's.
func (l *Lobby) visit(request *http.Request) *room {
	visitor := l.offer(request).Visitor
	l.mu.Lock()
	defer l.mu.Unlock()
	r := l.rooms[request.PathValue("id")]
	if r == nil || r.visitor != visitor {
		return nil
	}
	r.touched = time.Now()
	r.expiry.Reset(l.idle)
	return r
}

// evict must not be called with the room locked.
func (l *Lobby) evict(id string) {
	l.mu.Lock()
	r := l.rooms[id]
	delete(l.rooms, id)
	l.mu.Unlock()
	if r != nil {
		r.close()
	}
}

// Close ends every game.
func (l *Lobby) Close() {
	l.mu.Lock()
	ids := slices.Collect(maps.Keys(l.rooms))
	l.mu.Unlock()
	for _, id := range ids {
		l.evict(id)
	}
}

// readRequest has answered if it returns false.
func readRequest(w http.ResponseWriter, r *http.Request) (request gameRequest, isRead bool) {
	err := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxRequest)).Decode(&request)
	if errors.As(err, new(*http.MaxBytesError)) {
		kit.Fail(w, http.StatusRequestEntityTooLarge, err)
	} else if err != nil {
		kit.Fail(w, http.StatusBadRequest, err)
	}
	return request, err == nil
}

func (l *Lobby) serveRules(w http.ResponseWriter, r *http.Request) {
	request, isRead := readRequest(w, r)
	if !isRead {
		return
	}
	if rules, err := l.offer(r).rules(request); err != nil {
		kit.Fail(w, http.StatusBadRequest, err)
	} else {
		kit.SendJSON(w, rulebook.HowToPlay(rules))
	}
}

func (l *Lobby) serveNew(w http.ResponseWriter, r *http.Request) {
	request, isRead := readRequest(w, r)
	if !isRead {
		return
	}
	offer := l.offer(r)
	guests, room, err := offer.seat(request)
	if err != nil {
		kit.Fail(w, http.StatusBadRequest, err)
		return
	}
	ctx, err := l.admit(room)
	if err != nil {
		kit.Fail(w, http.StatusServiceUnavailable, err)
		return
	}
	reply, err := room.start(ctx, offer.Limits, guests)
	if err == nil {
		err = context.Cause(r.Context()) // nobody would ever learn the game's id
	}
	l.answer(w, room, reply, err)
}

func (l *Lobby) serveGame(w http.ResponseWriter, r *http.Request) {
	if room := l.visit(r); room == nil {
		kit.Fail(w, http.StatusNotFound, errGone)
	} else {
		kit.SendJSON(w, room.whole())
	}
}

func (l *Lobby) serveAction(w http.ResponseWriter, r *http.Request) {
	room, action := l.visit(r), r.PathValue("action")
	move, err := anyMove, error(nil)
	if r.URL.Query().Has("move") {
		move, err = strconv.Atoi(r.URL.Query().Get("move"))
	}
	switch {
	case action == "quit":
		if room != nil {
			l.evict(room.id)
		}
		w.WriteHeader(http.StatusNoContent)
	case action != "roll" && action != "hold":
		kit.Fail(w, http.StatusBadRequest, errors.New("the choices are roll, hold and quit"))
	case err != nil:
		kit.Fail(w, http.StatusBadRequest, errors.New("move must be the number in the last reply"))
	case room == nil:
		kit.Fail(w, http.StatusNotFound, errGone)
	default:
		reply, err := room.choose(pig.HoldIf(action == "hold"), move)
		l.answer(w, room, reply, err)
	}
}

// answer frees what a game that is over has held. Its result stays, for a page that is reloaded.
func (l *Lobby) answer(w http.ResponseWriter, r *room, reply gameReply, err error) {
	switch {
	case errors.Is(err, livegame.ErrNoChoice):
		kit.Fail(w, http.StatusNotFound, errGone)
		return
	case err != nil:
		l.evict(r.id)
		kit.Fail(w, http.StatusConflict, fmt.Errorf("this game cannot go on: %w", err))
		return
	case reply.Over:
		l.mu.Lock()
		r.processes, r.solved, r.isOver = 0, false, true
		l.mu.Unlock()
		r.kill()
	}
	kit.SendJSON(w, reply)
}
