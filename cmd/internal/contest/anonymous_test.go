package contest_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/pigarena/pigarena/bots"
	"github.com/pigarena/pigarena/cmd/internal/alias"
	"github.com/pigarena/pigarena/cmd/internal/contest"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

func (l *lab) anonymous(out string, entries ...string) contest.Config {
	c := l.config(out, entries...)
	c.Anonymous = true
	return c
}

func (l *lab) pseudonym(name string) string {
	return must(alias.Load(l.path(bots.KeyFile))).Pseudonym(name)
}

// wantNobodyNamed knows that every student of these tests is a quixote.
func (l *lab) wantNobodyNamed(text string) {
	l.Helper()
	for _, secret := range []string{"quixote", filepath.Base(filepath.Dir(l.dir)), "pigarena-cache", "my strings are cut"} {
		if at := strings.Index(text, secret); at >= 0 {
			l.Errorf("%q is published", text[max(0, at-80):min(len(text), at+80)])
		}
	}
}

func TestPseudonymsAreStableAndThrowTheDice(t *testing.T) {
	l := newLab(t)
	c := l.anonymous("", "ann=hold:5", "bob=random")
	first := l.run(c)
	if !strings.Contains(l.told(contest.KeyMade), l.path(bots.KeyFile)) {
		t.Errorf("the notices %v do not tell of the new key", l.notices)
	}
	l.wantEqual(first, l.run(l.anonymous("", "bob=random", "ann=hold:5")))
	l.wantEqual(first, l.run(l.config("", l.pseudonym("ann")+"=hold:5", l.pseudonym("bob")+"=random")))
	joined := l.run(l.anonymous("", "aaron=hold:3", "ann=hold:5", "bob=random")).Matches
	if !slices.ContainsFunc(joined, func(m results.MatchResult) bool { return cmp.Equal(m, first.Matches[0]) }) {
		t.Errorf("a late entry changed %+v into one of %+v", first.Matches, joined)
	}
	c.Key = l.path("other.key")
	if slices.Contains(l.run(c).Matches[0].Bots, l.pseudonym("ann")) {
		t.Error("another key gives the same pseudonym")
	}
	l.write("other.key", "{")
	_, err := contest.Run(t.Context(), c)
	l.wantRefusal(err, contest.Invalid, "is not a key")
}

func TestAnAnonymousRecordIsRerunAndReusedWithItsKey(t *testing.T) {
	l := newLab(t)
	l.write("class/quixote-a.py", l.bot(protocol.Pure, "t >= 10"))
	l.write("class/quixote-b.py", l.bot(protocol.Interleaved, "t >= 5"))
	c := l.anonymous("t.db")
	c.Fields, c.Settings.Games = []string{l.path("class")}, 2
	l.run(c)
	l.verified("t.db", contest.Check{Setup: l.setup(), Rerun: true})

	l.write("class/quixote-c.py", l.bot(protocol.Pure, "t >= 7"))
	c.Out = l.path("late.db")
	board, _ := l.reuse("t.db", c)
	l.wantNobodyNamed(fmt.Sprint(*board) + l.read("late.db"))
	if late := lateBots(l.verified("late.db", contest.Check{}).Board); late != l.pseudonym("quixote-c") {
		t.Errorf("the late bots are %q", late)
	}
}

func TestAnAnonymousRunResumes(t *testing.T) {
	l := newLab(t)
	key := alias.New()
	key.Secret = longSeed // which fixes the pseudonyms, and with them the dice
	check(key.Save(l.path(bots.KeyFile)))
	field := []string{"random", l.puppet("quixote", protocol.Interleaved, "(s, t) == (0, 9) and crash() or coin()")}
	unbroken := l.run(l.anonymous("", field...))
	l.interrupt(l.anonymous("t.db", field...), "quixote", 1)
	_, err := l.resume(contest.Setup{Key: l.path("gone.key")})
	l.wantRefusal(err, contest.NoKey, `there is no .*gone\.key`)
	l.resumesTo(unbroken, l.setup())
	l.wantNobodyNamed(l.read("t.db"))
	if !slices.ContainsFunc(unbroken.Standings, hasFaults) {
		t.Error("want a crash after resuming, whose output is kept out of the record")
	}
}

func TestRunsThatShareAKeyLoseNothingOfEachOthers(t *testing.T) {
	l := newLab(t)
	crashes := l.puppet("quixote", protocol.Interleaved, "crash()")
	finish := l.hold(t.Context(), l.anonymous("t.db", "random", "hold:9", crashes), "quixote", 1)
	l.run(l.anonymous("u.db", "random", "ann=hold:5"))
	l.board(finish())
	key := must(alias.Load(l.path(bots.KeyFile)))
	if _, faulted := key.Bots[key.Pseudonym("quixote")].Latest(); !faulted || key.Bots[key.Pseudonym("ann")].Name != "ann" {
		t.Errorf("the key has only %+v", key.Bots)
	}
}
