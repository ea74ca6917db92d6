package bots_test

import (
	"context"
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/bots"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

func openOne(t *testing.T, text string) arena.Entrant {
	t.Helper()
	entrants, err := bots.Open(t.Context(), parseAll(t, text), bots.Options{Cache: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	return entrants[0]
}

func TestACommandIsKnownByItsWordsAndItsFiles(t *testing.T) {
	inFolderWith(t, "bot.rb")
	first := openOne(t, "cmd:interpreter bot.rb 20").Source
	if !first.Same(openOne(t, "other=cmd:interpreter  'bot.rb' 20").Source) {
		t.Error("a name or spacing makes another bot")
	}
	if first.Same(openOne(t, "cmd:interpreter bot.rb 21").Source) {
		t.Error("another argument makes the same bot")
	}
	if save(t, "bot.rb", "edited"); first.Same(openOne(t, "cmd:interpreter bot.rb 20").Source) {
		t.Error("an edited file makes the same bot")
	}
}

func TestABotThatCannotBeBuiltFaultsAtItsLaunch(t *testing.T) {
	inFolderWith(t, "bot.java")
	t.Setenv("PATH", "")
	for text, says := range map[string]string{"gone.py": "is missing", "bot.java": "install a Java Development Kit"} {
		entrant := openOne(t, text)
		_, err := entrant.Launcher.Launch(t.Context(), protocol.Hello{Rules: pig.Standard()}, results.Limits{})
		if fault, ok := errors.AsType[*results.Fault](err); !ok || !strings.Contains(fault.Error(), says) || entrant.Source.Hash != "" {
			t.Errorf("%s: got %v and the hash %q, want the fault %q and none", text, err, entrant.Source.Hash, says)
		}
	}
}

func TestTheArenasOwnTroublesAreNoFault(t *testing.T) {
	inFolderWith(t, "bot.go", "a file")
	_, err := bots.Open(t.Context(), parseAll(t, "bot.go"), bots.Options{Cache: "a file"})
	if err == nil || errors.As(err, new(*results.Fault)) || !strings.Contains(err.Error(), "PIGARENA_CACHE") {
		t.Errorf("a cache that cannot be made gives %v", err)
	}
	ctx, cancel := context.WithCancelCause(t.Context())
	cancel(os.ErrClosed)
	if _, err := bots.Open(ctx, parseAll(t, "bot.go"), bots.Options{Cache: t.TempDir()}); !errors.Is(err, os.ErrClosed) {
		t.Errorf("a cancelled build gives %v", err)
	}
}
