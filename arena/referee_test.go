package arena_test

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

func TestATablePlaysAtThePaceOfItsMostDemandingBot(t *testing.T) {
	for _, opponent := range everyMode {
		tournament := tournamentOf(quickRules(2), 2000, inMode("hold:20", protocol.Interleaved), inMode("hold:10", opponent))
		admitFirst(t, &tournament)
		tap, widest := tapInto(&tournament.Entrants[0]), 0
		tap.onEvent = func(e protocol.Event) { t.Errorf("an interleaved bot got %+v", e) }
		tap.onDecide = func(requests []protocol.Request) error {
			games := map[int]bool{}
			for _, r := range requests {
				games[r.Game] = true
			}
			widest = max(widest, len(games))
			return nil
		}
		leaderboardOf(t, tournament)
		if opponent == protocol.Sequential && widest != 1 || opponent != protocol.Sequential && widest < 300 {
			t.Errorf("against a %s bot, up to %d games are asked at once", opponent, widest)
		}
	}
}

func TestAPureBotPlaysFromItsTable(t *testing.T) {
	tournament := tournamentOf(pig.Standard(), 200, houseEntrants("hold:20", "random")...)
	tap, asked := tapInto(&tournament.Entrants[0]), 0
	tap.onDecide = func(requests []protocol.Request) error {
		for _, r := range requests {
			if asked++; 0 < r.Score && r.Score < 20 || r.Opponents[0] == 1 || r.TurnTotal < 2*r.Rolls || r.TurnTotal > 25 || r.Score+r.TurnTotal >= 100 {
				t.Errorf("a bot that holds at 20 is asked about %+v", r)
			}
		}
		return nil
	}
	diary := admitFirst(t, &tournament)
	if asked == 0 || diary.entries[0].Policy == nil {
		t.Fatalf("no table after %d questions", asked)
	}
	tap.onLaunch = func(protocol.Hello) error { return faultOf(results.Crash) }
	if got := standingOf(leaderboardOf(t, tournament), "hold:20"); got.Faults != 0 || got.Wins < 150 {
		t.Errorf("the table did not stand in for the bot: %+v", got)
	}
}

// A follower rebuilds each game from the events alone, by the rules.
type follower struct {
	t     *testing.T
	rules pig.Rules
	game  pig.Game
	id    int
	seat  int
	// asked holds the requests since the last event.
	asked    []pig.Position
	wins     int64
	outcomes map[pig.Outcome]int
}

func (f *follower) decide(requests []protocol.Request) error {
	if len(requests) != 1 || requests[0].Game != f.id {
		f.t.Errorf("asked %+v during game %d", requests, f.id)
	}
	position := requests[0].Position
	position.Opponents = slices.Clone(position.Opponents)
	f.asked = append(f.asked, position)
	return nil
}

func (f *follower) observe(e protocol.Event) {
	switch e.Type {
	case protocol.GameStart:
		if e.Game <= f.id || f.id > 0 && !f.game.Over() {
			f.t.Errorf("%+v follows game %d", e, f.id)
		}
		f.game, f.id, f.seat = pig.NewGame(f.rules), e.Game, e.Seat
		return
	case protocol.TurnEnd:
		f.endTurn(e)
	case protocol.GameEnd:
		if !f.game.Over() || e.Winner != f.game.Winner() {
			f.t.Errorf("got %+v, but the winner is %d", e, f.game.Winner())
		}
		if e.Winner == f.seat {
			f.wins++
		}
	}
	if e.Game != f.id || !slices.Equal(e.Scores, f.game.Scores()) {
		f.t.Errorf("got %+v, but game %d stands at %v", e, f.id, f.game.Scores())
	}
}

func (f *follower) endTurn(e protocol.Event) {
	f.outcomes[e.Outcome]++
	if e.Seat != f.game.Seat() && e.Outcome != pig.Forfeited {
		f.t.Errorf("got %+v in the turn of seat %d", e, f.game.Seat())
	}
	var due []pig.Position
	outcome := pig.Asked
	for i, faces := range e.Dice {
		if outcome != pig.Asked || len(faces) != f.rules.Dice() {
			f.t.Errorf("roll %d of %+v should not have been made", i, e)
		}
		if outcome = f.game.Roll(f.rules.Points(faces)); outcome == pig.Asked && e.Seat == f.seat {
			due = append(due, f.game.Position())
		}
	}
	switch {
	case e.Outcome == pig.Forfeited:
		f.game.DropOut(e.Seat)
	case outcome == pig.Asked && e.Outcome == pig.Held && len(e.Dice) > 0:
		f.game.Hold()
	case outcome != e.Outcome:
		f.t.Errorf("got %+v, but the dice say %v", e, outcome)
	}
	if diff := cmp.Diff(due, f.asked); diff != "" {
		f.t.Errorf("the requests do not fit %+v: %s", e, diff)
	}
	f.asked = nil
}

func TestEventsTellTheWholeGame(t *testing.T) {
	for _, rules := range []pig.Rules{
		{Target: 40, Players: 2},
		{Variant: pig.BigPig, Target: 40, Players: 3, FinalRound: true},
		{Variant: pig.Hog, Target: 60, Players: 4},
	} {
		field := append(houseEntrants("random", "hold:12"), inMode("keep-pace", protocol.Sequential), erratic(protocol.Interleaved))[4-rules.Players:]
		tournament := tournamentOf(rules, 1500, field...)
		tournament.Workers, tournament.Settings.Limits.MaxFaults = 1, 2
		admitFirst(t, &tournament)
		f := &follower{t: t, rules: rules, outcomes: map[pig.Outcome]int{}}
		tap := tapInto(&field[len(field)-2])
		tap.onDecide, tap.onEvent = f.decide, f.observe
		tap.onLaunch = func(protocol.Hello) error {
			f.id = 0
			return nil
		}
		got := standingOf(leaderboardOf(t, tournament), "keep-pace")
		if got.Wins != f.wins || f.outcomes[pig.Held] == 0 || f.outcomes[pig.Forfeited] == 0 || (f.outcomes[pig.Wiped] > 0) != (rules.Variant == pig.BigPig) {
			t.Errorf("%v: the events hold %d wins and the outcomes %v, beside %+v", rules, f.wins, f.outcomes, got)
		}
	}
}

func TestDiceAreFair(t *testing.T) {
	// Hog throws five dice a roll, so that long turns use several blocks of the cipher.
	field := append(houseEntrants("hold:200", "hold:201", "hold:202", "hold:203", "hold:204"), inMode("hold:205", protocol.Sequential))
	tournament := tournamentOf(pig.Rules{Variant: pig.Hog, Target: 1000, Players: 6}, sampleSize(3600), field...)
	tournament.Workers = 1
	admitFirst(t, &tournament)
	var pairs [36]float64
	seat, total := 0, 0.0
	tapInto(&field[5]).onEvent = func(e protocol.Event) {
		if e.Type == protocol.GameStart {
			seat = e.Seat
		} else if seat == 0 { // the other legs repeat these dice
			for _, faces := range e.Dice {
				pairs[6*(faces[0]-1)+faces[1]-1]++
				pairs[6*(faces[2]-1)+faces[4]-1]++
				total += 2
			}
		}
	}
	leaderboardOf(t, tournament)
	misfit := 0.0
	for _, count := range pairs {
		misfit += (count - total/36) * (count - total/36) / (total / 36)
	}
	if fair := misfit < (distuv.ChiSquared{K: 35}).Quantile(0.999); !fair {
		t.Errorf("chi-squared is %.1f for the pairs %v", misfit, pairs)
	}
}

func TestStalledGamesAreVoid(t *testing.T) {
	board := leaderboardOf(t, tournamentOf(pig.Rules{Target: 10_000, Players: 2}, 4, houseEntrants("hold:10000", "hold:10001")...))
	if got := board.Matches[0]; got.Void != 4 || !slices.Equal(got.Score, []float64{0, 0}) || board.Standings[0].Faults != 0 {
		t.Errorf("got %+v and %+v", got, board.Standings)
	}
}
