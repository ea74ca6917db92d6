package describe

import (
	"context"
	"crypto/sha256"
	"math/rand/v2"
	"slices"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/cmd/internal/contest"
	"github.com/pigarena/pigarena/cmd/internal/measure"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

// A loss is a roll that ends a turn: one that pigs out, if the rules have any.
type loss struct {
	faces []int
	wipes bool
}

func losingFaces(rules pig.Rules) loss {
	throws := rules.Throws()
	t := slices.IndexFunc(throws, func(t pig.Throw) bool { return t.Points == pig.LoseTurn })
	l := loss{faces: make([]int, rules.Dice()), wipes: t < 0}
	if l.wipes {
		t = slices.IndexFunc(throws, func(t pig.Throw) bool { return t.Points == pig.LoseScore })
	}
	for i, faces := len(l.faces)-1, rules.Faces(); i >= 0; i-- {
		l.faces[i], t = faces[t%len(faces)], t/len(faces)
	}
	return l
}

// A solo is a game in which the bot moves first, and the other seats lose every turn.
type solo struct {
	*arena.Dealer
	id, turns int
	isOwnTurn bool
}

// soloist plays solos, and counts how they go.
type soloist struct {
	*Description
	player    arena.Player
	isWatched bool
	dice      *rand.Rand
	loss      loss
	sides     []int
}

func (d *Description) playAlone(ctx context.Context, settings results.Settings, bot arena.Entrant,
	events contest.Events) error {
	dice := rand.New(rand.NewChaCha8(sha256.Sum256([]byte("pigarena alone " + settings.Seed))))
	player, err := bot.Launcher.Launch(ctx, settings.Hello(int(dice.Int32())), settings.Limits)
	if err != nil {
		return err
	}
	defer player.Close()
	d.AloneGames, d.FirstTurn, d.Turns = settings.Games, Chances{}, Chances{}
	s := soloist{d, player, bot.Known.Mode == protocol.Sequential, dice, losingFaces(d.Rules), d.Rules.Sides()}
	window, done := settings.Batching.Window, events.Counter("playing alone", d.AloneGames)
	if s.isWatched {
		window = 1
	}
	var games []*solo
	for begun := 0; err == nil && (begun < d.AloneGames || len(games) > 0); {
		for ; len(games) < window && begun < d.AloneGames; begun++ {
			games = append(games, s.begin(begun+1))
		}
		games = slices.DeleteFunc(games, func(g *solo) bool {
			if g.Game().Over() {
				s.tell(g, &protocol.Event{Type: protocol.GameEnd, Winner: g.Game().Winner(), Scores: g.Game().Scores()})
				done()
			}
			return g.Game().Over()
		})
		if games, err = s.advance(games, done); ctx.Err() != nil {
			return context.Cause(ctx)
		}
	}
	for _, counts := range []Chances{d.FirstTurn, d.Turns} {
		for n := range counts {
			counts[n] /= float64(d.AloneGames)
		}
	}
	return err
}

func (s soloist) begin(id int) *solo {
	g := &solo{id: id, isOwnTurn: true}
	roll := func(faces []int) {
		copy(faces, s.loss.faces)
		for i := 0; g.isOwnTurn && i < len(faces); i++ {
			faces[i] = s.sides[s.dice.IntN(len(s.sides))]
		}
	}
	g.Dealer = arena.NewDealer(s.Rules, roll, func(turn *protocol.Event) {
		g.isOwnTurn = turn.Seat == s.Rules.Players-1
		if s.tell(g, turn); turn.Seat != 0 {
			return
		}
		if g.turns++; g.turns == 1 && turn.Outcome == pig.Held {
			s.FirstTurn[measure.Stake(s.Rules, turn.Dice)]++
		} else if g.turns == 1 {
			s.FirstTurn[0]++
		}
		if turn.Scores[0] >= s.Rules.Target {
			s.Turns[g.turns]++
		}
	})
	s.tell(g, &protocol.Event{Type: protocol.GameStart})
	g.Open()
	return g
}

// advance plays a decision in each game, and returns those in which the bot did not err.
func (s soloist) advance(games []*solo, done func()) ([]*solo, error) {
	if len(games) == 0 {
		return nil, nil
	}
	requests, actions := make([]protocol.Request, len(games)), make([]pig.Action, len(games))
	for i, g := range games {
		requests[i] = protocol.Request{Game: g.id, Position: g.Game().Position()}
	}
	slips, err := decide(s.player, requests, actions)
	for _, slip := range slices.Backward(slips) {
		games = slices.Delete(games, slip.Request, slip.Request+1)
		actions = slices.Delete(actions, slip.Request, slip.Request+1)
		done()
	}
	for i := 0; err == nil && i < len(games); i++ {
		games[i].Act(actions[i])
	}
	return games, err
}

func (s soloist) tell(g *solo, event *protocol.Event) {
	if event.Game = g.id; s.isWatched {
		s.player.Observe(event)
	}
}
