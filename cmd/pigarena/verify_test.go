package main

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

func TestVerifyNamesWhatWasTamperedWith(t *testing.T) {
	t.Parallel()
	original := newWorkspace(t)
	writeSampleRecord(t, original.path("t.db"))
	original.pigarena("verify", "t.db").endsWith(t, 0)
	const (
		round      = ` WHERE bots = '[2,4]' AND first_deal = 10`
		batch      = round + ` AND leg = 1`
		thatTable  = `at the table of coin, shaky: `
		thatBatch  = thatTable + `the batch of deals 10 to 19, leg 1`
		checksum   = `settings, bots, faults or results are not as they were`
		flipFirst  = `unhex(iif(substr(hex(decisions), 1, 1) = '0', '1', '0') || substr(hex(decisions), 2))`
		otherTable = `(SELECT policy FROM bots WHERE name = 'bold')`
	)
	for fact, c := range map[string]struct{ edit, want string }{
		"win count":       {`UPDATE batches SET wins = '[5,4]'` + batch, thatBatch + `: its win counts are`},
		"too many wins":   {`UPDATE batches SET wins = '[11,0]'` + batch, `"coin" "shaky".* from deal 10, leg 1, has the win counts`},
		"decision":        {`UPDATE batches SET decisions = ` + flipFirst + batch, thatBatch + `: .*decisions`},
		"spare decisions": {`UPDATE batches SET decisions = unhex(hex(decisions) || '00')` + batch, thatBatch + `: .*decisions are left over`},
		"batch hash":      {`UPDATE batches SET hash = zeroblob(32)` + batch, thatBatch + `: its hash`},
		"seats":           {`UPDATE batches SET seats = '[2,4]'` + batch, thatBatch + `: .*seat order`},
		"deleted batch":   {`DELETE FROM batches` + batch, thatBatch + ` is missing`},
		"added batch":     {`INSERT INTO batches SELECT bots, 11, leg, deals, seats, wins, hash, forfeits, decisions FROM batches` + batch, checksum + `|from deal 11`},
		"deleted round":   {`DELETE FROM rounds` + round, thatTable + `the round from deal 10 is missing`},
		"round's mean":    {`UPDATE rounds SET mean = '[0.5,0.5]'` + round, thatTable + `the round from deal 10 has the scores \[0.5 0.5\]`},
		"round's scatter": {`UPDATE rounds SET scatter = '[0,0,0,0]'` + round, thatTable + `the round from deal 10 .* the scatter \[0 0 0 0\]`},
		"seed":            {`UPDATE tournament SET seed = 'x'`, `its seed does not match the commitment`},
		"seed and its commitment": {
			`UPDATE tournament SET seed = 'x', commitment = '` + results.Commitment("x") + `'`, `the seed's dice|the seed and the decisions give`,
		},
		"digest":               {`UPDATE tournament SET digest = 'abc'`, `its digest is recorded as abc`},
		"policy":               {`UPDATE bots SET policy = ` + otherTable + ` WHERE name = 'meek'`, `at the table of bold, meek: .*the bots' policies give`},
		"garbled policy":       {`UPDATE bots SET policy = x'00' WHERE name = 'meek'`, `the policy of "meek" is garbled`},
		"exact result":         {`UPDATE solved SET moving_first = moving_first + 1e-6`, `at the table of bold, meek: the exact chances are recorded as`},
		"deleted exact result": {`DELETE FROM solved`, `at the table of bold, meek: .*missing`},
		"deleted fault":        {`DELETE FROM faults` + batch, thatBatch + `: no fault accounts for the forfeit of shaky in game \d+`},
		"shifted blame":        {`UPDATE faults SET bot = 2` + batch, thatBatch + `: a fault is recorded in game \d+, which that bot did not forfeit`},
		"fault's output":       {`UPDATE faults SET output = 'sorry'` + batch, checksum},
		"deleted forfeits":     {`UPDATE batches SET forfeits = NULL` + batch, thatBatch},
		"added forfeit":        {`UPDATE batches SET forfeits = x'000001' WHERE bots = '[1,2]'`, `at the table of bold, coin: the batch of deals 0 to 9, leg 0`},
		"fewer games":          {`UPDATE tournament SET games = 40`, `the round of .* from deal 20 does not fit the settings`},
		"more games":           {`UPDATE tournament SET games = 62`, `the schedule has no round of 10 deals from deal 20`},
		"scoring":              {`UPDATE tournament SET scoring = 'wins'`, `the round from deal 0 has the scores`},
		"target":               {`UPDATE tournament SET target = 21`, `the policy of "bold" is damaged`},
		"time limit":           {`UPDATE tournament SET move_timeout_ns = 5`, checksum},
		"name":                 {`UPDATE bots SET name = 'cone' WHERE name = 'coin'`, `at the table of bold, cone`},
		"name out of order":    {`UPDATE bots SET name = 'zed' WHERE name = 'bold'`, `has been removed, added or renamed`},
		"deleted bot":          {`DELETE FROM bots WHERE name = 'unfit'`, "a notice fits no bot"},
		"deleted with notice":  {`DELETE FROM bots WHERE name = 'unfit'; DELETE FROM notices`, checksum},
		"notice":               {`UPDATE notices SET output = 'forged'`, checksum},
		"exclusion":            {`UPDATE bots SET excluded = 'cheated' WHERE name = 'coin'`, `"coin" has results, but was not admitted`},
		"content hash":         {`UPDATE bots SET content_hash = 'abc' WHERE name = 'coin'`, checksum},
		"late mark":            {`UPDATE bots SET late = 1 WHERE name = 'coin'`, checksum},
	} {
		t.Run(fact, func(t *testing.T) {
			t.Parallel()
			w := newWorkspace(t)
			w.write("t.db", original.recordBytes("t.db"))
			w.editRecord("t.db", c.edit)
			if got := w.pigarena("verify", "t.db").endsWith(t, 1, `NOT VERIFIED: .*(`+c.want+`)`); got.stdout != "" {
				t.Errorf("it printed a leaderboard:\n%s", got.stdout)
			}
		})
	}
}

func TestEveryCommandExplainsAnUnusableRecord(t *testing.T) {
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
			w.pigarena("verify", "t.db").endsWith(t, c.verifyStatus, c.want)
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

// A random opponent's later decisions all shift with one changed decision, but it is not to blame.
func TestRerunNamesTheDecisionThatDiffers(t *testing.T) {
	t.Parallel()
	for _, mode := range []protocol.Mode{protocol.Sequential, protocol.Interleaved, protocol.Pure} {
		t.Run(string(mode), func(t *testing.T) {
			t.Parallel()
			w, bot := newWorkspace(t), puppet{Mode: mode, HoldAt: 7}
			run := slices.Concat([]string{"run", "random", w.puppet("zed", bot), "--target", "20", "--games", "200", "--seed", "1"}, patientLimits)
			w.leaderboard(append(run, "--out", "t.db")...)
			w.pigarena("verify", "t.db", "--rerun").endsWith(t, 0)

			bot.FlipAt = [2]int{8, 9}
			w.puppet("zed", bot)
			w.pigarena("verify", "t.db").endsWith(t, 0)
			report := regexp.MustCompile(`NOT VERIFIED: at the table of random, zed: in game (\d+), at decision \d+, ` +
				`zed \(with 8 against \[(\d+)\] and a turn total of 9\) chose to hold, but now it chooses to roll`)
			got := w.pigarena("verify", "t.db", "--rerun", "--workers", "4").endsWith(t, 1, "zed has changed", report.String())
			w.pigarena("verify", "t.db", "--rerun", "--workers", "1").endsWith(t, 1, regexp.QuoteMeta(report.FindString(got.stderr)))
			if t.Failed() {
				return
			}
			found := report.FindStringSubmatch(got.stderr)
			game := w.replayedGame("--game", found[1])
			seat := slices.Index(game.Seats, "zed")
			if !slices.ContainsFunc(game.Turns, func(turn turnJSON) bool {
				return turn.Seat == seat && turn.Scores[seat] == 8+9 && fmt.Sprint(turn.Scores[1-seat]) == found[2]
			}) {
				t.Errorf("game %s has no such decision: %+v", found[1], game)
			}
		})
	}
}

func TestRerunFindsAChangeThatOnlyAnExactPairingMeets(t *testing.T) {
	t.Parallel()
	w, bot := newWorkspace(t), puppet{Mode: protocol.Pure, HoldAt: 7}
	w.leaderboard(slices.Concat([]string{"run", "hold:8", w.puppet("pup", bot), "--target", "20", "--scoring", "exact", "--out", "t.db"}, patientLimits)...)
	bot.FlipAt = [2]int{8, 9}
	w.puppet("pup", bot)
	w.pigarena("verify", "t.db", "--rerun").endsWith(t, 1, `pup, with 8 against \d+ and a turn total of 9, chose to hold in its recorded policy, but now chooses to roll`)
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
			w.pigarena("verify", "t.db", "--rerun").endsWith(t, 1, `pup \(with 8 against \[\d+\] and a turn total of 3\) .*, but now it chooses to roll`)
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
