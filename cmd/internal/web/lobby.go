package web

// The open games.

import (
	"cmp"
	"context"
	cryptorand "crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/arena/solver"
	"github.com/pigarena/pigarena/bots"
	"github.com/pigarena/pigarena/cmd/internal/livegame"
	"github.com/pigarena/pigarena/cmd/internal/rulebook"
	"github.com/pigarena/pigarena/results"
)

const (
	maxGames     = 500
	maxProcesses = 32
	// maxSolutions bounds the different rules that open games need the solver for: each can take 128 MB.
	maxSolutions  = 8
	maxPersonName = 30
)

type lobby struct {
	Server
	houses []house
	ctx    context.Context // outlives the requests, as the bots must

	mu    sync.Mutex
	rooms map[string]*room
}

// A room holds one game.
type room struct {
	rules     pig.Rules
	processes int
	solved    bool
	expiry    *time.Timer
	kill      context.CancelFunc

	mu    sync.Mutex // held while the game moves
	game  *livegame.Game
	guide *solver.Guide // nil unless hints were asked for
}

func newLobby(ctx context.Context, s Server) *lobby {
	return &lobby{Server: s, houses: housesOf(s.Rules), ctx: ctx, rooms: map[string]*room{}}
}

// A menu is what the form offers.
type menu struct {
	Guests []arena.Entrant
	Houses []house
}

// A house is house rules that a game can be played under. A request can bring none of its own.
type house struct {
	pig.Rules
	Key, Sentences string
	Chosen         bool
}

// housesOf offers the server's own rules, the first of them by default, and then the examples.
func housesOf(own []pig.Rules) (houses []house) {
	offer := func(key string, rules pig.Rules) {
		same := func(h house) bool { return h.House.Text() == rules.House.Text() }
		if rules.House != nil && !slices.ContainsFunc(houses, same) {
			houses = append(houses, house{rules, key, strings.Join(rulebook.Sentences(rules), "\n"), false})
		}
	}
	for i, rules := range own {
		offer(fmt.Sprint("own-", i+1), rules)
	}
	if len(houses) > 0 {
		houses[0].Chosen = true
	}
	for _, example := range rulebook.Examples() {
		offer(example.Name, example.Rules)
	}
	return houses
}

type seatRequest struct {
	// Exactly one is set: a person's name, a house bot, or the name of one of the server's bots.
	Person string `json:"person"`
	House  string `json:"house"`
	Guest  string `json:"guest"`
}

type rulesRequest struct {
	Variant    pig.Variant `json:"variant"`
	House      string      `json:"house"` // a house's Key, in place of a Variant
	Target     *int        `json:"target"`
	FinalRound *bool       `json:"final_round"`
}

func (l *lobby) rules(request gameRequest) (pig.Rules, error) {
	asked, rules := request.Rules, pig.Standard()
	rules.Variant = asked.Variant
	if i := slices.IndexFunc(l.houses, func(h house) bool { return h.Key == asked.House }); i >= 0 {
		rules = l.houses[i].Rules
	} else if asked.House != "" {
		return rules, fmt.Errorf("there are no house rules %.40q: choose from the list", asked.House)
	}
	rules.Target, rules.FinalRound = *cmp.Or(asked.Target, &rules.Target), *cmp.Or(asked.FinalRound, &rules.FinalRound)
	rules.Players = len(request.Seats)
	return rules, rules.Validate()
}

type gameRequest struct {
	Rules rulesRequest  `json:"rules"`
	Seats []seatRequest `json:"seats"`
	Hints bool          `json:"hints"`
}

// A gameReply says what has happened since the last one, and how the game stands.
type gameReply struct {
	ID      string             `json:"id"`
	Names   []string           `json:"names"`
	RollOff []livegame.RollOff `json:"roll_off"`
	Steps   []livegame.Step    `json:"steps"`
	Seat    int                `json:"seat"`
	Total   int                `json:"total"`
	Final   bool               `json:"final_round"`
	Over    bool               `json:"over"`
	Winner  int                `json:"winner"`
	Hint    *livegame.Hint     `json:"hint,omitempty"`
}

// seat turns a request into guests, and says what they need.
func (l *lobby) seat(request gameRequest) ([]livegame.Player, *room, error) {
	rules, err := l.rules(request)
	if err != nil {
		return nil, nil, err
	}
	uncovered := solver.Covers(rules)
	needs, people := &room{rules: rules, solved: request.Hints}, 0
	var guests []livegame.Player
	for _, seat := range request.Seats {
		guest := livegame.Player{Name: fmt.Sprintf("%.*s", maxPersonName, strings.TrimSpace(seat.Person))}
		switch i := slices.IndexFunc(l.Bots, func(e arena.Entrant) bool { return e.Name == seat.Guest }); {
		case i >= 0:
			guest, needs.processes = livegame.Player{Name: seat.Guest, Launcher: l.Bots[i].Launcher}, needs.processes+1
		case seat.House == "optimal" && uncovered != nil:
			return nil, nil, fmt.Errorf("optimal needs the solver, but %w: choose hard", uncovered)
		case seat.House != "":
			bot, err := bots.House(seat.House)
			if err != nil {
				return nil, nil, err
			}
			guest = livegame.Player{Name: seat.House, Launcher: arena.InProcess(seat.House, bot).Launcher}
			needs.solved = needs.solved || seat.House == "optimal" || seat.House == "hard"
		case guest.Name == "":
			return nil, nil, errors.New("each seat needs a person's name, or a bot from the list")
		default:
			people++
		}
		guest.Name = results.Printable(guest.Name)
		namesake := func(g livegame.Player) bool { return g.Name == guest.Name }
		for base, n := guest.Name, 2; slices.ContainsFunc(guests, namesake); n++ {
			guest.Name = fmt.Sprint(base, " ", n)
		}
		guests = append(guests, guest)
	}
	if people == 0 {
		return nil, nil, errNoPerson
	}
	return guests, needs, nil
}

var errNoPerson = errors.New(`at least one seat must be a person's; "pigarena run" plays bots against each other`)
var errFull = errors.New("too many games are open: try again in a few minutes")

// admit returns the room's id, and the context that its bots live in.
func (l *lobby) admit(r *room) (string, context.Context, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	processes, solutions := r.processes, map[pig.Rules]bool{}
	for _, other := range l.rooms {
		processes += other.processes
		if other.solved {
			solutions[other.rules] = true
		}
	}
	solverFull := r.solved && !solutions[r.rules] && len(solutions) >= maxSolutions
	if len(l.rooms) >= maxGames || processes > maxProcesses || solverFull || l.ctx.Err() != nil {
		return "", nil, errFull
	}
	id := cryptorand.Text()
	ctx, kill := context.WithCancel(l.ctx)
	l.rooms[id], r.kill, r.expiry = r, kill, time.AfterFunc(l.IdleGame, func() { l.evict(id) })
	return id, ctx, nil
}

// evict must not be called with the room locked.
func (l *lobby) evict(id string) {
	l.mu.Lock()
	r := l.rooms[id]
	delete(l.rooms, id)
	l.mu.Unlock()
	if r == nil {
		return
	}
	r.expiry.Stop()
	r.kill()
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.game != nil {
		r.game.Close()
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

func (l *lobby) serveNew(w http.ResponseWriter, r *http.Request) {
	var request gameRequest
	if err := json.NewDecoder(r.Body).Decode(&request); errors.As(err, new(*http.MaxBytesError)) {
		fail(w, http.StatusRequestEntityTooLarge, err)
		return
	} else if err != nil {
		fail(w, http.StatusBadRequest, err)
		return
	}
	guests, room, err := l.seat(request)
	if err != nil {
		fail(w, http.StatusBadRequest, err)
		return
	}
	id, ctx, err := l.admit(room)
	if err != nil {
		fail(w, http.StatusServiceUnavailable, err)
		return
	}
	l.move(w, id, room, func() (steps []livegame.Step, err error) {
		if room.solved {
			guide, err := solver.NewGuide(ctx, room.rules)
			if err != nil {
				return nil, err
			}
			if request.Hints {
				room.guide = guide
			}
		}
		var seed [32]byte
		_, _ = cryptorand.Read(seed[:]) // never fails
		settings := results.Settings{Rules: room.rules, Limits: l.Limits, Edition: results.LatestEdition}
		room.game, steps, err = livegame.New(ctx, settings, guests, rand.New(rand.NewChaCha8(seed)))
		return steps, err
	})
}

func (l *lobby) serveAction(w http.ResponseWriter, r *http.Request) {
	id, action := r.PathValue("id"), r.PathValue("action")
	l.mu.Lock()
	room := l.rooms[id]
	l.mu.Unlock()
	switch {
	case action == "quit":
		l.evict(id)
		w.WriteHeader(http.StatusNoContent)
	case action != "roll" && action != "hold":
		fail(w, http.StatusBadRequest, errors.New("the choices are roll, hold and quit"))
	case room == nil:
		fail(w, http.StatusNotFound, errors.New("this game has ended, or was left alone for too long: start a new one"))
	default:
		room.expiry.Reset(l.IdleGame)
		l.move(w, id, room, func() ([]livegame.Step, error) { return room.game.Choose(pig.HoldIf(action == "hold")) })
	}
}

// move plays with the room locked, replies, and frees the room if the game is over.
func (l *lobby) move(w http.ResponseWriter, id string, r *room, play func() ([]livegame.Step, error)) {
	r.mu.Lock()
	reply := gameReply{ID: id}
	var err error
	if reply.Steps, err = play(); err == nil {
		r.describe(&reply)
	}
	r.mu.Unlock()
	if err != nil || reply.Over {
		l.evict(id)
	}
	if err != nil {
		fail(w, http.StatusConflict, fmt.Errorf("this game cannot go on: %w", err))
		return
	}
	for i, step := range reply.Steps {
		if step.Message != "" {
			reply.Steps[i].Explain(Privacy{HideOutput: l.HideOutput}.filter(step.Fault))
		}
	}
	sendJSON(w, reply)
}

func (r *room) describe(reply *gameReply) {
	state := r.game.State()
	for _, guest := range r.game.Players {
		reply.Names = append(reply.Names, guest.Name)
	}
	reply.RollOff, reply.Seat, reply.Total = r.game.RollOff, state.Seat(), state.TurnTotal()
	reply.Over, reply.Winner = state.Over(), state.Winner()
	reply.Final = !reply.Over && state.Position().InFinalRound
	if !reply.Over && r.guide != nil {
		reply.Hint = r.game.Hint(r.guide)
	}
}
