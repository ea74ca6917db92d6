package main

// What the first release printed, held against today's command line. If a test
// here fails, mend the program: testdata/released never changes.

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

const releasedDir = "testdata/released/"

func TestReleasedCommandLinesKeepTheirResults(t *testing.T) {
	t.Parallel()
	var cases []struct {
		Name, Line string
		Want       json.RawMessage
	}
	if err := json.Unmarshal([]byte(readReleased(t, "digests.json")), &cases); err != nil || len(cases) == 0 {
		t.Fatalf("%d cases: %v", len(cases), err)
	}
	for _, c := range cases {
		t.Run(c.Name, func(t *testing.T) {
			t.Parallel()
			if strings.Contains(c.Line, ".py") {
				need(t, "python3")
			}
			w := newWorkspace(t)
			w.copyReleased("class", "class")
			w.copyReleased("bots", "bots")
			got := w.pigarena(strings.Fields(c.Line+" --no-record --format json")...).endsWith(t, 0)
			var corrected []string
			if strings.Contains(c.Line, "--players") { // the release took the order around a table for luck of the dice
				corrected = []string{"elo_low", "elo_high"}
			}
			keepsJSON(t, string(c.Want), got.stdout, corrected...)
		})
	}
}

func readReleased(t testing.TB, name string) string {
	t.Helper()
	content, err := os.ReadFile(releasedDir + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func (w workspace) copyReleased(from, to string) {
	w.t.Helper()
	if err := os.CopyFS(w.path(to), os.DirFS(releasedDir+from)); err != nil {
		w.t.Fatal(err)
	}
}

// keepsJSON checks that got has every field of want, with the same value. It may
// have more. The fields named in free must be there too, but may have any value.
func keepsJSON(t testing.TB, want, got string, free ...string) {
	t.Helper()
	var wanted, printed any
	if err := json.Unmarshal([]byte(want), &wanted); err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal([]byte(got), &printed); err != nil {
		t.Fatalf("%v in:\n%s", err, got)
	}
	alignJSON(wanted, printed, free)
	if diff := cmp.Diff(wanted, printed, cmpopts.EquateApprox(0, 1e-6)); diff != "" {
		t.Errorf("JSON (-released +now):\n%s", diff)
	}
}

// alignJSON takes out of got the differences that keepsJSON allows.
func alignJSON(want, got any, free []string) {
	switch got := got.(type) {
	case []any:
		want, _ := want.([]any)
		for i := range min(len(want), len(got)) {
			alignJSON(want[i], got[i], free)
		}
	case map[string]any:
		want, _ := want.(map[string]any)
		for _, name := range free {
			if _, there := got[name]; there {
				got[name] = want[name]
			}
		}
		for name := range got {
			if _, promised := want[name]; promised {
				alignJSON(want[name], got[name], free)
			} else {
				delete(got, name)
			}
		}
	}
}
