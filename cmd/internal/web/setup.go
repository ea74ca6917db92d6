package web

// What a new game may ask for.

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/arena/solver"
	"github.com/pigarena/pigarena/bots"
	"github.com/pigarena/pigarena/cmd/internal/livegame"
	"github.com/pigarena/pigarena/cmd/internal/rulebook"
	"github.com/pigarena/pigarena/cmd/internal/web/kit"
	"github.com/pigarena/pigarena/results"
)

const maxPersonName = 30

// An Offer is what one visitor may play.
type Offer struct {
	Visitor string          // if set, has one game at a time, which nobody else can reach
	Bots    []arena.Entrant // besides the house bots; a request can name no other
	Rules   []pig.Rules     // the house rules among them are offered besides the examples
	Only    *pig.Rules      // if set, takes the place of all others, for any number of players
	Limits  results.Limits
	Links   []kit.Link
}

// A menu is what the form shows of that.
type menu struct {
	Offer
	Houses []house
}

func (o Offer) menu() menu { return menu{o, housesOf(o.Rules)} }

// A house is house rules that a game can be played under. A request can bring none of its own.
type house struct {
	pig.Rules
	Key    string
	Chosen bool
}

// housesOf offers the server's own rules, the first of them by default, and then the examples.
func housesOf(own []pig.Rules) (houses []house) {
	offer := func(key string, rules pig.Rules) {
		same := func(h house) bool { return h.House.Text() == rules.House.Text() }
		if rules.House != nil && !slices.ContainsFunc(houses, same) {
			houses = append(houses, house{rules, key, false})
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
	Person string `json:"person,omitempty"`
	House  string `json:"house,omitempty"`
	Guest  string `json:"guest,omitempty"`
}

type rulesRequest struct {
	Variant    pig.Variant `json:"variant"`
	House      string      `json:"house"` // a house's Key, in place of a Variant
	Target     *int        `json:"target"`
	FinalRound *bool       `json:"final_round"`
}

func (o Offer) rules(request gameRequest) (pig.Rules, error) {
	if o.Only != nil {
		rules := *o.Only
		rules.Players = len(request.Seats)
		return rules, rules.Validate()
	}
	asked, rules, houses := request.Rules, pig.Standard(), housesOf(o.Rules)
	rules.Variant = asked.Variant
	if i := slices.IndexFunc(houses, func(h house) bool { return h.Key == asked.House }); i >= 0 {
		rules = houses[i].Rules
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

// seat turns a request into guests, and says what they need.
func (o Offer) seat(request gameRequest) ([]livegame.Player, *room, error) {
	rules, err := o.rules(request)
	if err != nil {
		return nil, nil, err
	}
	uncovered := solver.Covers(rules)
	needs, people := &room{visitor: o.Visitor, request: request, rules: rules, solved: request.Hints}, 0
	var guests []livegame.Player
	for _, seat := range request.Seats {
		guest := livegame.Player{Name: fmt.Sprintf("%.*s", maxPersonName, strings.TrimSpace(seat.Person))}
		switch i := slices.IndexFunc(o.Bots, func(e arena.Entrant) bool { return e.Name == seat.Guest }); {
		case i >= 0:
			guest, needs.processes = livegame.Player{Name: seat.Guest, Launcher: o.Bots[i].Launcher}, needs.processes+1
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
