package alias

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"testing"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

func TestPseudonymsDependOnTheSecretAndTheNameAlone(t *testing.T) {
	key := New()
	key.Secret = "a fixed secret, for this test"
	// If this changes, organisers' keys no longer give their old pseudonyms.
	if got := key.Pseudonym("zoë"); got != "mint-zebra-151908" {
		t.Errorf("the pseudonym is %s", got)
	}
	if one, other := New(), New(); one.Pseudonym("zoë") == other.Pseudonym("zoë") {
		t.Error("two keys give one pseudonym")
	}
	taken := map[string]bool{}
	for i := range results.MaxBots {
		taken[key.Pseudonym(fmt.Sprint("student-", i))] = true
	}
	if len(taken) != results.MaxBots {
		t.Errorf("the largest field has only %d pseudonyms", len(taken))
	}
}

func TestHiddenSourcesShowChangesButNotCopies(t *testing.T) {
	key, source := New(), results.Source{Spec: "class/ann", Dir: "/home/teacher", Hash: "abc"}
	hidden := key.Hide("ann", source)
	if hidden.Spec != Hidden || hidden.Dir != "" || hidden.Hash == source.Hash || key.Hide("ann", source) != hidden {
		t.Errorf("hidden as %+v", hidden)
	}
	if got := key.Bots[key.Pseudonym("ann")]; got != (Bot{Name: "ann", Spec: "class/ann", Dir: "/home/teacher"}) {
		t.Errorf("the key has %+v", got)
	}
	if key.Hide("bob", source).Hash == hidden.Hash || key.Hide("ann", results.Source{Hash: "abd"}).Hash == hidden.Hash {
		t.Error("a classmate's copy, or a changed bot, has the same hash")
	}
}

func TestAReleasedKeyKeepsItsRunsThroughLaterOnes(t *testing.T) {
	dir := t.TempDir()
	in := func(parts ...string) string { return filepath.Join(append([]string{dir}, parts...)...) }
	// Two homeworks have been run, and the second has overwritten the first's bot.
	text := fmt.Sprintf(`{"secret": "a fixed secret, for this test",
		"bots": {"mint-zebra-151908": {"name": "zoë", "spec": %q, "fault": "of hw2"}},
		"runs": {%q: {"secrets": [%q]}, %q: {"secrets": [%q]}}}`,
		in("hw2", "zoë"), results.Commitment("1"), in("hw1", "roster.csv"), results.Commitment("2"), in("hw2", "roster.csv"))
	err := errors.Join(os.WriteFile(in("key"), []byte(text), 0o600), os.MkdirAll(in("hw1", "zoë"), 0o750))
	key, unread := Load(in("key"))
	if err := errors.Join(err, unread); err != nil {
		t.Fatal(err)
	}
	key.Hide("zoë", results.Source{Spec: in("hw3", "zoë")})
	key.Runs["third"] = Run{Bots: Bots{"mint-zebra-151908": {Name: "zoë", Spec: in("hw3", "zoë")}}}
	key.Note("third", "mint-zebra-151908", results.Notice{Message: "of hw3"})
	err = key.Save(in("key"))
	if key, unread = Load(in("key")); err != nil || unread != nil {
		t.Fatal(err, unread)
	}
	for _, c := range []struct{ run, seed, field, fault string }{{"", "1", "hw1", ""}, {"", "2", "hw2", "of hw2"}, {"third", "2", "hw3", "of hw3"}} {
		run, exists := key.Find(c.run, c.seed)
		bot := run.Bots["mint-zebra-151908"]
		if fault, _ := bot.Latest(); !exists || bot.Spec != in(c.field, "zoë") || fault.Message != c.fault {
			t.Errorf("%s has %+v", c.field, bot)
		}
	}
}

func TestKeyFile(t *testing.T) {
	path, key := filepath.Join(t.TempDir(), "key"), New()
	if _, err := Load(path); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing key gives %v", err)
	}
	key.Hide("zoë", results.Source{Spec: "class/zoë"})
	err := errors.Join(New().Save(path), key.Save(path))
	loaded, loadErr := Load(path)
	if err != nil || loadErr != nil || !reflect.DeepEqual(loaded, key) {
		t.Fatalf("saved %+v (%v), loaded %+v (%v)", key, err, loaded, loadErr)
	}
	if info, err := os.Stat(path); err != nil || (runtime.GOOS != "windows" && info.Mode().Perm() != 0o600) {
		t.Errorf("the key is not private: %v, %v", info, err)
	}
	for _, text := range []string{"", "{}", `{"secret":"short","bots":{},"runs":{}}`} {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := Load(path); err == nil || !strings.Contains(err.Error(), "is not a key") {
			t.Errorf("%q gives %v", text, err)
		}
	}
}

// A failing bot starts only with the seed 0, and never decides.
type failing struct {
	arena.Player
	err error
}

func (f failing) Launch(_ context.Context, hello protocol.Hello, _ results.Limits) (arena.Player, error) {
	if hello.Seed != 0 {
		return nil, f.err
	}
	return f, nil
}

func (f failing) Decide([]protocol.Request, []pig.Action) error { return f.err }

func TestFaultsQuoteTheBotOnlyToTheOrganiser(t *testing.T) {
	for _, kind := range []results.FaultKind{results.Crash, results.WrongID, results.BadReply} {
		whole := &results.Fault{Kind: kind, Message: "said ann", Output: "class/ann/bot.py", Advice: "ask ann"}
		var told []*results.Fault
		launcher := Discreet(failing{err: whole}, func(f *results.Fault) { told = append(told, f) })
		_, atStart := launcher.Launch(t.Context(), protocol.Hello{Seed: 1}, results.Limits{})
		player, err := launcher.Launch(t.Context(), protocol.Hello{}, results.Limits{})
		if err != nil {
			t.Fatal(err)
		}
		for _, err := range []error{atStart, player.Decide(nil, nil)} {
			if f, ok := errors.AsType[*results.Fault](err); !ok || f.Kind != kind || strings.Contains(f.Message+f.Output+f.Advice, "ann") {
				t.Errorf("the record would get %#v", err)
			}
		}
		if len(told) != 1 || told[0] != whole {
			t.Errorf("the organiser is told %v", told)
		}
	}
}

func TestACrashIsWordedByHowFarTheBotGot(t *testing.T) {
	launcher := Discreet(failing{err: &results.Fault{Kind: results.Crash}}, func(*results.Fault) {})
	_, atStart := launcher.Launch(t.Context(), protocol.Hello{Seed: 1}, results.Limits{})
	player, err := launcher.Launch(t.Context(), protocol.Hello{}, results.Limits{})
	if err != nil {
		t.Fatal(err)
	}
	for want, err := range map[string]error{"could not be built or started": atStart, "crashed or exited during play": player.Decide(nil, nil)} {
		if err == nil || err.Error() != want {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
