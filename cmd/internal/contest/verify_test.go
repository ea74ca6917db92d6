package contest_test

import (
	"database/sql"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"testing"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/cmd/internal/contest"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
	"github.com/pigarena/pigarena/results/store"
)

// wantUnverified wants t.db to be found untrue, and returns the submatches of the reason.
func (l *lab) wantUnverified(check contest.Check, pattern string) []string {
	l.Helper()
	_, err := contest.Verify(l.Context(), l.path("t.db"), check)
	found := regexp.MustCompile(pattern).FindStringSubmatch(fmt.Sprint(err))
	if untrue := errors.Is(err, store.ErrDamaged) || errors.As(err, new(*arena.Discrepancy)); !untrue || found == nil {
		l.Fatalf("got %v, want damage or a discrepancy that matches %q", err, pattern)
	}
	return found
}

func TestVerifyNamesWhatWasTamperedWith(t *testing.T) {
	original := newLab(t)
	shaky := original.puppet("shaky", protocol.Sequential, "t in (13, 14) and crash() or t >= 10")
	sample := original.config("t.db", "bold=hold:14", "coin=random", "meek=hold:6", shaky, "unfit=gone.py")
	s := &sample.Settings
	s.Seed, s.Rules.Target, s.Games, s.Scoring = "5f0c1d7e9a3b48c2a6e4d8f1b7039c55", 20, 60, results.Exact
	s.Limits.MaxFaults, s.Batching = 2, results.Batching{First: 10, Largest: 20, Window: 4}
	original.run(sample)
	original.verified("t.db", contest.Check{})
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
		"deleted bot":          {`DELETE FROM bots WHERE name = 'unfit'`, "a row of notices fits no bot"},
		"deleted with notice":  {`DELETE FROM bots WHERE name = 'unfit'; DELETE FROM notices`, checksum},
		"notice":               {`UPDATE notices SET output = 'forged'`, checksum},
		"exclusion":            {`UPDATE bots SET excluded = 'cheated' WHERE name = 'coin'`, `"coin" has results, but was not admitted`},
		"content hash":         {`UPDATE bots SET content_hash = 'abc' WHERE name = 'coin'`, checksum},
		"late mark":            {`UPDATE bots SET late = 1 WHERE name = 'coin'`, checksum},
	} {
		t.Run(fact, func(t *testing.T) {
			l := newLab(t)
			l.write("t.db", original.read("t.db"))
			db := must(sql.Open("sqlite", l.path("t.db")))
			must(db.Exec(c.edit))
			check(db.Close())
			l.wantUnverified(contest.Check{}, c.want)
		})
	}
}

// flipped holds at 7, but for one position.
const flipped = "t >= 7 and (s, t) != (8, 9)"

// A random opponent's later decisions all shift with one changed decision, but it is not to blame.
func TestRerunNamesTheDecisionThatDiffers(t *testing.T) {
	for _, mode := range []protocol.Mode{protocol.Sequential, protocol.Interleaved, protocol.Pure} {
		t.Run(string(mode), func(t *testing.T) {
			l := newLab(t)
			c := l.config("t.db", "random", l.puppet("zed", mode, "t >= 7"))
			c.Settings.Rules.Target, c.Settings.Games, c.Settings.Seed = 20, 200, "1"
			l.run(c)
			rerun := contest.Check{Setup: l.setup(), Rerun: true}
			l.verified("t.db", rerun)

			l.puppet("zed", mode, flipped)
			record := l.verified("t.db", contest.Check{})
			rerun.Workers = 4
			found := l.wantUnverified(rerun, `at the table of random, zed: in game (\d+), at decision \d+, `+
				`zed \(with 8 against \[(\d+)\] and a turn total of 9\) chose to hold, but now it chooses to roll`)
			if !slices.Contains(l.notices, results.Notice{Kind: results.Remark, Bot: "zed", Message: "has changed since it was recorded"}) {
				t.Errorf("the notices %v do not tell of the change", l.notices)
			}
			rerun.Workers = 1
			l.wantUnverified(rerun, regexp.QuoteMeta(found[0]))

			game := must(must(record.Replayer()).Game(t.Context(), []string{"random", "zed"}, must(strconv.Atoi(found[1]))))
			seat := slices.Index(game.Seats, "zed")
			if !slices.ContainsFunc(game.Turns, func(turn protocol.Event) bool {
				return turn.Seat == seat && turn.Scores[seat] == 8+9 && fmt.Sprint(turn.Scores[1-seat]) == found[2]
			}) {
				t.Errorf("game %s has no such decision: %+v", found[1], game)
			}
		})
	}
}

func TestRerunFindsAChangeThatOnlyAnExactPairingMeets(t *testing.T) {
	l := newLab(t)
	c := l.config("t.db", "hold:8", l.puppet("pup", protocol.Pure, "t >= 7"))
	c.Settings.Rules.Target, c.Settings.Scoring = 20, results.Exact
	l.run(c)
	l.puppet("pup", protocol.Pure, flipped)
	l.wantUnverified(contest.Check{Rerun: true},
		`pup, with 8 against \d+ and a turn total of 9, chose to hold in its recorded policy, but now chooses to roll`)
}
