package main

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/pigarena/pigarena/results"
)

func TestEveryCommandExplainsAnUnusableRecord(t *testing.T) {
	if testing.Short() {
		t.Skip("starts the program many times")
	}
	t.Parallel()
	original := newWorkspace(t)
	writeSampleRecord(t, original.path("t.db"))
	record := original.recordBytes("t.db")
	for name, c := range map[string]struct {
		content, edit, want string
		// verifyStatus tells a record that fails from a file that is none.
		verifyStatus int
	}{
		"empty":     {"", "", `t\.db is not a Pig Arena record`, 2},
		"foreign":   {"", `CREATE TABLE notes (text)`, `t\.db is not a Pig Arena record`, 2},
		"newer":     {record, `PRAGMA user_version = 1000`, `t\.db is written by a newer Pig Arena, in format 1000.*upgrade`, 2},
		"truncated": {record[:len(record)-5000], "", `t\.db is damaged or edited: it is cut short`, 1},
		"edited":    {record, `UPDATE rounds SET scatter = '[0,0,0,0]'`, `damaged or edited|NOT VERIFIED`, 1},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorkspace(t)
			if w.write("t.db", c.content); c.edit != "" {
				w.editRecord("t.db", c.edit)
			}
			verdict := map[int]string{exitFailed: "NOT VERIFIED: "}[c.verifyStatus]
			if got := w.pigarena("verify", "t.db").endsWith(t, c.verifyStatus, c.want, verdict); got.stdout != "" {
				t.Errorf("it printed a leaderboard:\n%s", got.stdout)
			}
			for _, command := range []string{"show", "resume", "replay", "run --reuse"} {
				w.pigarena(append(strings.Fields(command), "t.db")...).endsWith(t, 2, c.want)
			}
		})
	}
}

func TestOnlyRerunStartsABot(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	w.leaderboard(slices.Concat([]string{"run", "hold:8", w.puppet("pup", puppet{}), "--target", "12", "--games", "20", "--out", "t.db"}, patientLimits)...)
	before := w.puppetStarts("pup")
	for _, command := range []string{"show", "verify", "replay", "replay --forfeits pup", "resume"} {
		w.pigarena(append(strings.Fields(command), "t.db")...).endsWith(t, 0)
		if w.puppetStarts("pup") != before {
			t.Fatalf("%s started the bot", command)
		}
	}
	got := w.pigarena("verify", "t.db", "--rerun").endsWith(t, 0, `About to run these bots:\n.*hold:8\n +pup: cmd:pigarena puppet pup\.json \(in .+\)`)
	if w.puppetStarts("pup") == before || !strings.Contains(got.stdout, "every bot made the same decisions") {
		t.Errorf("--rerun did not play the bot again:\n%s", got.stdout)
	}
}

func (w workspace) replayedGame(args ...string) (game gameJSON) {
	w.t.Helper()
	got := w.pigarena(append([]string{"replay", "t.db", "--format", "json"}, args...)...).endsWith(w.t, 0)
	if err := json.Unmarshal([]byte(got.stdout), &game); err != nil {
		w.t.Fatal(err)
	}
	return game
}

func TestRecordedFaultsReplayAsRecorded(t *testing.T) {
	t.Parallel()
	for kind, c := range map[results.FaultKind]struct {
		bot   puppet
		limit string
	}{
		results.Timeout: {puppet{HoldAt: 7, HangAt: [2]int{8, 3}}, "1s"},
		results.Crash:   {puppet{HoldAt: 7, CrashAt: [2]int{8, 3}}, "5m"},
	} {
		t.Run(string(kind), func(t *testing.T) {
			t.Parallel()
			w := newWorkspace(t)
			played, _ := w.leaderboard("run", "hold:8", w.puppet("pup", c.bot), "--target", "20", "--games", "200", "--seed", "1",
				"--max-faults", "1", "--start-timeout", "5m", "--move-timeout", c.limit, "--out", "t.db")
			w.puppet("pup", puppet{HoldAt: 7}) // mended, which must not matter
			verified, _ := w.leaderboard("verify", "t.db")
			equalBoards(t, played, verified)

			var forfeits []forfeitJSON
			if err := json.Unmarshal([]byte(w.pigarena("replay", "t.db", "--forfeits", "pup", "--format", "json").stdout), &forfeits); err != nil {
				t.Fatal(err)
			}
			own := slices.DeleteFunc(slices.Clone(forfeits), func(f forfeitJSON) bool { return f.Inherited })
			if len(own) != 2 || played.Standings[1].Faults != 2 || len(forfeits) == 2 {
				t.Fatalf("want a fault in each leg that costs the rest of it, got %+v", forfeits)
			}
			for _, f := range append(own, forfeits[len(forfeits)-1]) {
				game := w.replayedGame("--game", fmt.Sprint(f.Game))
				if f.Kind != kind || game.Seats[*game.Winner] != "hold:8" || !cmp.Equal(game.Forfeits, []forfeitJSON{f}) {
					t.Errorf("%+v is replayed as %+v", f, game)
				}
			}
			if kind == results.Crash && !strings.Contains(own[0].Output, "my strings are cut") {
				t.Errorf("the bot's last output is missing: %+v", own[0])
			}
			w.pigarena("verify", "t.db", "--rerun").endsWith(t, 1, "pup has changed", `NOT VERIFIED: .*pup \(with 8 against \[\d+\] and a turn total of 3\) .*, but now it chooses to roll`)
		})
	}
}

// The legs of a deal are neighbours in the list, but are lost to different faults.
func TestListOfForfeitsGivesEachGameItsOwnCause(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	writeSampleRecord(t, w.path("t.db"))
	const want = `  game 55: it gave no reply in 1s
  5 of the games 32 to 40: it had forfeited the rest of the batch, after it exited with status 1
  13 of the games 33 to 60: it had forfeited the rest of the batch, after it gave no reply in 1s

At the table --bots meek,shaky
  game 3: it exited with status 1
    | IndexError
  game 5: it gave no reply in 1s
    Fix: flush each reply
`
	if got := w.pigarena("replay", "t.db", "--forfeits", "shaky"); !strings.Contains(got.stdout, want) {
		t.Errorf("want the lines\n%sin\n%s", want, got.stdout)
	}
}

func TestReplayedGamesAddUpToTheLeaderboard(t *testing.T) {
	if testing.Short() {
		t.Skip("starts the program many times")
	}
	t.Parallel()
	w := newWorkspace(t)
	board, _ := w.leaderboard("run", "random", "hold:5", "hold:15", "--players", "3", "--variant", "hog", "--target", "40", "--games", "12", "--out", "t.db")
	match, wins := board.Matches[0], make([]int, 3)
	for number := range match.Games {
		game := w.replayedGame("--game", fmt.Sprint(number+1))
		wins[slices.Index(match.Bots, game.Seats[*game.Winner])]++
		scores := make([]int, 3)
		for i, turn := range game.Turns {
			for _, face := range slices.Concat(turn.Dice...) {
				if turn.Outcome == "hold" && face != 1 {
					scores[turn.Seat] += face
				}
			}
			if turn.Seat != i%3 || !slices.Equal(turn.Scores, scores) {
				t.Fatalf("on the seed %s, the dice give %v after turn %d of %+v", board.Seed, scores, i+1, game)
			}
		}
	}
	if !slices.Equal(wins, match.Wins) {
		t.Errorf("on the seed %s, the replays give the wins %v, and the leaderboard %v", board.Seed, wins, match.Wins)
	}
}

func TestVerifyExplainsItsUsage(t *testing.T) {
	t.Parallel()
	w, commitment := newWorkspace(t), results.Commitment("1")
	w.wantRefusal([]string{"verify", "t.db", commitment}, "write --commitment "+commitment)
	wantPhrases(t, w.pigarena("verify", "--help").stdout, "2 if the command")
}
