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
)

const (
	maxGames     = 500
	maxProcesses = 32
	// maxSolutions bounds the different rules that open games need the solver for: each can take 128 MB.
	maxSolutions = 8
	// givesWayAfter is how long a game is idle before a full server may end it. A closed page does not, as it may return.
	givesWayAfter = 2 * time.Minute
)

type lobby struct {
	Server
	houses []house
	ctx    context.Context // outlives the requests, as the bots must

	mu    sync.Mutex
	rooms map[string]*room
}

func newLobby(ctx context.Context, s Server) *lobby {
	return &lobby{Server: s, houses: housesOf(s.Rules), ctx: ctx, rooms: map[string]*room{}}
}

var (
	errFull = errors.New("too many games are open: try again in a few minutes")
	errGone = errors.New("this game has ended, or was left alone for too long: start a new one")
)

// admit returns the context that the room's bots live in.
func (l *lobby) admit(r *room) (context.Context, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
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
	l.rooms[r.id], r.expiry = r, time.AfterFunc(l.IdleGame, func() { l.evict(r.id) })
	return ctx, nil
}

// inTheWayOf returns a test for the rooms that have what a new one lacks, or nil if it lacks nothing.
func (l *lobby) inTheWayOf(r *room) func(*room) bool {
	processes, solutions := r.processes, map[pig.Rules]bool{}
	for _, other := range l.rooms {
		if processes += other.processes; other.solved {
			solutions[other.rules] = true
		}
	}
	switch {
	case processes > maxProcesses:
		return func(other *room) bool { return other.processes > 0 }
	case r.solved && !solutions[r.rules] && len(solutions) >= maxSolutions:
		return func(other *room) bool { return other.solved }
	case len(l.rooms) >= maxGames:
		return func(*room) bool { return true }
	}
	return nil
}

// visit returns nil for a game that is gone.
func (l *lobby) visit(id string) *room {
	l.mu.Lock()
	defer l.mu.Unlock()
	r := l.rooms[id]
	if r != nil {
		r.touched = time.Now()
		r.expiry.Reset(l.IdleGame)
	}
	return r
}

// evict must not be called with the room locked.
func (l *lobby) evict(id string) {
	l.mu.Lock()
	r := l.rooms[id]
	delete(l.rooms, id)
	l.mu.Unlock()
	if r != nil {
		r.close()
	}
}

func (l *lobby) close() {
	l.mu.Lock()
	ids := slices.Collect(maps.Keys(l.rooms))
	l.mu.Unlock()
	for _, id := range ids {
		l.evict(id)
	}
}

// readRequest has answered if it returns false.
func readRequest(w http.ResponseWriter, r *http.Request) (request gameRequest, isRead bool) {
	err := json.NewDecoder(r.Body).Decode(&request)
	if errors.As(err, new(*http.MaxBytesError)) {
		fail(w, http.StatusRequestEntityTooLarge, err)
	} else if err != nil {
		fail(w, http.StatusBadRequest, err)
	}
	return request, err == nil
}

func (l *lobby) serveRules(w http.ResponseWriter, r *http.Request) {
	request, isRead := readRequest(w, r)
	if !isRead {
		return
	}
	if rules, err := l.rules(request); err != nil {
		fail(w, http.StatusBadRequest, err)
	} else {
		sendJSON(w, rulebook.HowToPlay(rules))
	}
}

func (l *lobby) serveNew(w http.ResponseWriter, r *http.Request) {
	request, isRead := readRequest(w, r)
	if !isRead {
		return
	}
	guests, room, err := l.seat(request)
	if err != nil {
		fail(w, http.StatusBadRequest, err)
		return
	}
	ctx, err := l.admit(room)
	if err != nil {
		fail(w, http.StatusServiceUnavailable, err)
		return
	}
	reply, err := room.start(ctx, l.Limits, guests)
	if err == nil {
		err = context.Cause(r.Context()) // nobody would ever learn the game's id
	}
	l.answer(w, room, reply, err)
}

func (l *lobby) serveGame(w http.ResponseWriter, r *http.Request) {
	if room := l.visit(r.PathValue("id")); room == nil {
		fail(w, http.StatusNotFound, errGone)
	} else {
		sendJSON(w, room.whole())
	}
}

func (l *lobby) serveAction(w http.ResponseWriter, r *http.Request) {
	room, action := l.visit(r.PathValue("id")), r.PathValue("action")
	move, err := anyMove, error(nil)
	if r.URL.Query().Has("move") {
		move, err = strconv.Atoi(r.URL.Query().Get("move"))
	}
	switch {
	case action == "quit":
		l.evict(r.PathValue("id"))
		w.WriteHeader(http.StatusNoContent)
	case action != "roll" && action != "hold":
		fail(w, http.StatusBadRequest, errors.New("the choices are roll, hold and quit"))
	case err != nil:
		fail(w, http.StatusBadRequest, errors.New("move must be the number in the last reply"))
	case room == nil:
		fail(w, http.StatusNotFound, errGone)
	default:
		reply, err := room.choose(pig.HoldIf(action == "hold"), move)
		l.answer(w, room, reply, err)
	}
}

// answer frees what a game that is over has held. Its result stays, for a page that is reloaded.
func (l *lobby) answer(w http.ResponseWriter, r *room, reply gameReply, err error) {
	switch {
	case errors.Is(err, livegame.ErrNoChoice):
		fail(w, http.StatusNotFound, errGone)
		return
	case err != nil:
		l.evict(r.id)
		fail(w, http.StatusConflict, fmt.Errorf("this game cannot go on: %w", err))
		return
	case reply.Over:
		l.mu.Lock()
		r.processes, r.solved, r.isOver = 0, false, true
		l.mu.Unlock()
		r.kill()
	}
	sendJSON(w, reply)
}
