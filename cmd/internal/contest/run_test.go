package contest_test

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/pigarena/pigarena/cmd/internal/contest"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

func TestARunOutlivesAnotherInTheSameProcess(t *testing.T) {
	for _, fate := range []string{"ends", "is cancelled"} {
		t.Run("the other "+fate, func(t *testing.T) {
			l := newLab(t)
			l.write("shared.py", l.bot(protocol.Interleaved, "coin()"))
			field := []string{"shared.py", l.puppet("pup", protocol.Interleaved, "coin()")}
			alone := l.run(l.config("", field...))
			// Its processes wait in the middle of a batch, and it has more of them to start.
			end := l.hold(t.Context(), l.config("t.db", field...), "pup", 3)

			other := l.config("other.db", "shared.py", l.puppet("other", protocol.Sequential, "t >= 5"))
			var removeSnapshots func()
			other.Cleanup = func(remove func()) { removeSnapshots = remove }
			if fate == "ends" {
				l.board(contest.Run(t.Context(), other))
			} else {
				l.interrupt(other, "other", 3)
			}
			removeSnapshots()
			board := l.board(end())
			l.wantEqual(alone, board)
			if len(board.Standings) != 2 || slices.ContainsFunc(board.Standings, hasFaults) {
				t.Errorf("want two bots and no faults, got %+v", board.Standings)
			}
		})
	}
}

func TestWorkersOrderAndLateEntriesChangeNoMatch(t *testing.T) {
	l := newLab(t)
	field := []string{
		"coin=random", l.puppet("learner", protocol.Sequential, "t >= 4 + n % 5"),
		l.puppet("seeded", protocol.Interleaved, "t >= 2 + seed % 7"), "hold:5",
	}
	play := func(workers int, entries ...string) *results.Leaderboard {
		c := l.config("", entries...)
		c.Workers = workers
		return l.run(c)
	}
	one := play(1, field...)
	slices.Reverse(field)
	if eight := play(8, field...); eight.Digest != one.Digest {
		t.Errorf("one worker played %+v, and eight %+v", one.Matches, eight.Matches)
	}
	joined := play(0, append(field, "a late coin=random")...).Matches
	others := slices.DeleteFunc(joined, func(m results.MatchResult) bool { return slices.Contains(m.Bots, "a late coin") })
	if len(others) != 6 || !cmp.Equal(others, one.Matches) {
		t.Errorf("a late entry changed %+v into %+v", one.Matches, others)
	}
}

func TestSeedFileIgnoresWhatEditorsAdd(t *testing.T) {
	l := newLab(t)
	for _, content := range []string{"a b", "a b\n", "\ufeffa b\r\n", "\ufeff \t\na b \r\n\r\n", "\xff\xfea\x00 \x00b\x00\r\x00\n\x00"} {
		l.write("seed.txt", content)
		if seed, err := contest.ReadSeed(l.path("seed.txt")); seed != "a b" {
			t.Errorf("%q gives the seed %q, %v", content, seed, err)
		}
	}
}
