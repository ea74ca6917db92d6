package bots_test

// What a bot's process is really sent.

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/pigarena/pigarena/arena/pig"
)

// A wireMessage is any line that the arena sends. It shares no code with the protocol package.
type wireMessage struct {
	Type, Outcome string
	Protocol      int
	Rules         struct {
		Variant         string
		Target, Players int
	}
	Seed              int64
	Game, Score, Seat int
	Opponents, Scores []int
	TurnTotal         int  `json:"turn_total"`
	TurnsAfter        *int `json:"turns_after"`
	Winner            *int
	Dice              [][]int
}

// transcripts returns what each process saved in the folder "sent", in the order of their starts.
func (w workspace) transcripts() [][]wireMessage {
	w.t.Helper()
	var all [][]wireMessage
	for _, content := range w.contentsOf("sent") {
		var messages []wireMessage
		for line := range strings.Lines(content) {
			var m wireMessage
			if err := json.Unmarshal([]byte(line), &m); err != nil {
				w.t.Fatalf("%q: %v", line, err)
			}
			messages = append(messages, m)
		}
		all = append(all, messages)
	}
	return all
}

// A spectator follows two-dice games from the events alone.
type spectator struct {
	t          *testing.T
	game, seat int
	scores     []int // nil between games
	games      map[int]bool
	wins       int64
	outcomes   map[string]bool
}

func (s *spectator) see(m wireMessage) {
	if starts := m.Type == "game_start"; starts != (s.scores == nil) || (starts && s.games[m.Game]) || (!starts && m.Game != s.game) {
		s.t.Fatalf("%+v is out of place in game %d", m, s.game)
	}
	switch m.Type {
	case "game_start":
		s.game, s.seat, s.scores, s.games[m.Game] = m.Game, m.Seat, make([]int, 3), true
	case "decide":
		if next := []int{s.scores[(s.seat+1)%3], s.scores[(s.seat+2)%3]}; m.Score != s.scores[s.seat] || !slices.Equal(m.Opponents, next) {
			s.t.Fatalf("seat %d is asked %+v when the scores are %v", s.seat, m, s.scores)
		}
	case "turn_end":
		s.seeTurn(m)
	case "game_end":
		if m.Winner == nil || !slices.Equal(m.Scores, s.scores) || s.scores[*m.Winner] < 100 {
			s.t.Fatalf("%+v ends a game whose scores are %v", m, s.scores)
		}
		if s.scores = nil; *m.Winner == s.seat {
			s.wins++
		}
	default:
		s.t.Fatalf("unknown message %+v", m)
	}
}

func (s *spectator) seeTurn(m wireMessage) {
	outcome := "hold"
	switch last := m.Dice[len(m.Dice)-1]; {
	case slices.Equal(last, []int{1, 1}):
		outcome, s.scores[m.Seat] = "wipe", 0
	case slices.Contains(last, 1):
		outcome = "pig_out"
	default:
		for _, roll := range m.Dice {
			s.scores[m.Seat] += roll[0] + roll[1]
		}
	}
	if s.outcomes[outcome] = true; m.Outcome != outcome || !slices.Equal(m.Scores, s.scores) {
		s.t.Fatalf("got %+v, want the outcome %s and the scores %v", m, outcome, s.scores)
	}
}

func TestASequentialBotCanFollowEveryGame(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	w.mkdir("sent")
	c := contest{Rules: pig.Rules{Players: 3, Variant: pig.TwoDice}, Games: 30, Workers: 1}
	tested := w.trounce(c, "-mode sequential -transcripts sent", "rival=hold:25").standing("tested")
	var games, wins int64
	seeds, seats := map[int64]bool{}, map[int]bool{}
	for _, sent := range w.transcripts()[1:] { // the first process played the trial
		hello := sent[0]
		if r := hello.Rules; hello.Type != "hello" || hello.Protocol != 1 || r.Variant != "two-dice" || r.Target != 100 || r.Players != 3 || hello.Seed < 0 || hello.Seed >= 1<<31 {
			t.Errorf("wrong hello %+v", hello)
		}
		s := spectator{t: t, games: map[int]bool{}, outcomes: map[string]bool{}}
		for _, m := range sent[1:] {
			s.see(m)
		}
		if s.scores != nil || len(s.outcomes) != 3 {
			t.Errorf("the last game's end is missing (scores %v), or an outcome (%v)", s.scores, s.outcomes)
		}
		games, wins, seeds[hello.Seed], seats[s.seat] = games+int64(len(s.games)), wins+s.wins, true, true
	}
	if games != 30 || wins != tested.Wins {
		t.Errorf("the bot saw %d wins in %d games, and the leaderboard has %d in 30", wins, games, tested.Wins)
	}
	if len(seeds) != 3 || len(seats) != 3 {
		t.Errorf("want a fresh process for each of three seats, got the seeds %v and the seats %v", seeds, seats)
	}
	for _, secret := range []string{longSeed, "rival", "rolls:1", "deal"} {
		if strings.Contains(strings.Join(w.contentsOf("sent"), ""), secret) {
			t.Errorf("the bot was told %q", secret)
		}
	}
}

func TestAnOpponentsForfeitIsAnEvent(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	w.mkdir("sent")
	w.trounce(contest{Rules: pig.Rules{Players: 3}, Games: 30}, "-act crash -in 7", "watcher="+w.testbot("-mode sequential -transcripts sent"))
	forfeits := 0
	for _, sent := range w.transcripts() {
		out := -1
		for _, m := range sent {
			switch {
			case m.Outcome == "forfeit":
				forfeits, out = forfeits+1, m.Seat
			case m.Type == "game_start":
				out = -1
			case out >= 0 && m.Type == "turn_end" && (m.Seat == out || m.Scores[out] != 0):
				t.Errorf("seat %d has dropped out, but then came %+v", out, m)
			}
		}
	}
	if forfeits != 3 {
		t.Errorf("%d forfeits were announced, want one in each of 3 batches", forfeits)
	}
}

func TestAnInterleavedBotHasHundredsOfGamesInFlight(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	w.mkdir("sent")
	w.trounce(contest{Rules: pig.Rules{Target: 20}, Games: 600, Workers: 1}, "-transcripts sent")
	games := map[int]bool{}
	for i, m := range w.transcripts()[1][1:] {
		if m.Type != "decide" {
			t.Fatalf("an interleaved bot was sent %+v", m)
		}
		if i < 300 {
			games[m.Game] = true
		}
	}
	if len(games) < 200 {
		t.Errorf("the first 300 requests belong to only %d games", len(games))
	}
}

func TestAPureBotIsNotAskedDuringPlay(t *testing.T) {
	t.Parallel()
	asked := func(games int) int {
		w := newWorkspace(t)
		w.mkdir("sent")
		w.trounce(contest{Rules: pig.Rules{Target: 12}, Games: games}, "-mode pure -transcripts sent")
		return strings.Count(strings.Join(w.contentsOf("sent"), ""), `"decide"`)
	}
	if few, many := asked(2), asked(20_000); few == 0 || many != few {
		t.Errorf("%d requests for 2 games, and %d for 20,000", few, many)
	}
}

func TestTurnsAfterIsSentOnlyInTheFinalRound(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	w.mkdir("sent")
	w.trounce(contest{Rules: pig.Rules{Players: 3, FinalRound: true, Target: 30}, Games: 60}, "-transcripts sent", "hold:25")
	seen := map[int]bool{}
	for _, m := range slices.Concat(w.transcripts()...) {
		if m.Type == "decide" && (m.TurnsAfter != nil) != (slices.Max(m.Opponents) >= 30) {
			t.Fatalf("turns_after is wrongly present or absent in %+v", m)
		}
		if m.TurnsAfter != nil {
			seen[*m.TurnsAfter] = true
		}
	}
	if len(seen) != 2 || !seen[0] || !seen[1] {
		t.Errorf("turns_after took the values %v, want 0 and 1", seen)
	}
}

func TestAFaultThatDoesNotRecurIsBlamedOnTheWavesFirstRequest(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	w.mkdir("sent")
	got := w.trounce(contest{Workers: 1}, "-act crash -in 15 -once crashed -transcripts sent")
	got.wantTally(39, 1)

	sent := w.transcripts() // the trial, the process that crashed, and its successor
	crashed, restarted := sent[1][1:], sent[2][1:]
	first := restarted[0].Game
	if sent[1][0].Seed == sent[2][0].Seed {
		t.Error("the restarted bot got the same seed")
	}
	wave := crashed[:0]
	for i, m := range crashed {
		if m.Game == first {
			wave = crashed[i:]
		}
	}
	same := func(a, b wireMessage) bool {
		return a.Game == b.Game && a.Score == b.Score && a.TurnTotal == b.TurnTotal
	}
	if len(wave) < 2 || !slices.EqualFunc(wave, restarted[:len(wave)], same) {
		t.Fatalf("the wave %+v was not asked again", wave)
	}
	if charges := got.Batches[0].Charges; len(charges) != 1 || charges[0].Deal+1 != first {
		t.Errorf("charged %+v, want game %d alone", charges, first)
	}
}
