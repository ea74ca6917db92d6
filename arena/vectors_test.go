package arena

// The test vectors in docs/dice.md come from a separate program, written from
// that page. Records depend on them: if one fails, mend the code, not the page.

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/pigarena/pigarena/arena/internal/engine"
	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

const vectorSeed = "42"

// vectorRows returns the cells of the page's table whose heading starts so.
func vectorRows(t *testing.T, heading string) (rows [][]string) {
	t.Helper()
	page, err := os.ReadFile(filepath.Join("..", "docs", "dice.md"))
	if err != nil {
		t.Fatal(err)
	}
	table := regexp.MustCompile(`(?m)^\| ` + regexp.QuoteMeta(heading) + `.*\n.*\n((?:\|.*\n)+)`).FindSubmatch(page)
	if table == nil {
		t.Fatalf("the page has no table of %q", heading)
	}
	for line := range strings.Lines(strings.ReplaceAll(string(table[1]), "`", "")) {
		rows = append(rows, strings.Split(strings.Trim(line, "| \r\n"), " | "))
	}
	return rows
}

// checkVectors derives the rest of each row from the numbers that it starts with.
func checkVectors(t *testing.T, heading string, inputs int, derive func(n []int) string) {
	t.Helper()
	for _, row := range vectorRows(t, heading) {
		numbers := make([]int, inputs)
		for i := range numbers {
			if _, err := fmt.Sscan(row[i], &numbers[i]); err != nil {
				t.Fatal(err)
			}
		}
		if got, want := derive(numbers), strings.Join(row[inputs:], " "); got != want {
			t.Errorf("%s = %v: got %s, want %s", heading, numbers, got, want)
		}
	}
}

func TestVectorsOfDiceAndSchedule(t *testing.T) {
	t.Parallel()
	for _, row := range vectorRows(t, "Table | Key") {
		if got := fmt.Sprintf("%x", engine.KeyOf(vectorSeed, strings.Split(row[0], ", "))); got != row[1] {
			t.Errorf("the key of %s is %s, want %s", row[0], got, row[1])
		}
	}
	key := engine.KeyOf(vectorSeed, []string{"ada", "grace"})
	checkVectors(t, "Players | Games", 2, func(n []int) string {
		settings := results.NewSettings(pig.Rules{Target: 100, Players: n[0]}, vectorSeed)
		settings.Games = n[1]
		var ranges []string
		for r := range dealRanges(&settings) {
			ranges = append(ranges, fmt.Sprintf("%d+%d", r.first, r.deals))
		}
		return strings.Join(ranges, ", ")
	})
	for heading, seating := range map[string]func(engine.Key, int, int, int) []int{
		"Range | Leg": engine.Seating, "Pattern | Leg": engine.BalancedSeating,
	} {
		checkVectors(t, heading, 2, func(n []int) string {
			table := []string{"ada", "grace", "zoë"}
			var seats []string
			for _, bot := range seating(engine.KeyOf(vectorSeed, table), len(table), n[0], n[1]) {
				seats = append(seats, table[bot])
			}
			return strings.Join(seats, ", ")
		})
	}
	checkVectors(t, "First deal | Leg", 4, func(n []int) string { return fmt.Sprint(key.BotSeed(n[0], n[1], n[2], n[3])) })
}

// vectorRecord plays the page's tournament, in which grace answers from a turn total of 15 by calling atFifteen.
func vectorRecord(t *testing.T, scoring results.Scoring, atFifteen func() pig.Action) *results.Record {
	t.Helper()
	settings := results.NewSettings(pig.Rules{Target: 30, Players: 2}, vectorSeed)
	settings.Games, settings.Scoring = 4, scoring
	r, err := Tournament{Settings: settings, Entrants: []Entrant{
		InProcess("ada", protocol.PureBot(func(p pig.Position) pig.Action { return pig.HoldIf(p.TurnTotal >= 10) })),
		InProcess("grace", protocol.PureBot(func(p pig.Position) pig.Action {
			if p.TurnTotal >= 15 {
				return atFifteen()
			}
			return pig.Roll
		})),
	}}.newRun()
	if err == nil {
		defer r.accounts.Stop()
		err = r.begin(t.Context())
	}
	if err == nil {
		err = r.finishTables(t.Context())
	}
	if err != nil {
		t.Fatal(err)
	}
	return r.record()
}

func TestVectorsOfHashes(t *testing.T) {
	t.Parallel()
	hold, crash := func() pig.Action { return pig.Hold }, func() pig.Action { panic("on purpose") }
	plain, faulty, exact := vectorRecord(t, results.Wins, hold), vectorRecord(t, results.Wins, crash), vectorRecord(t, results.Exact, hold)
	legs := plain.Matches[0].Rounds[0].Hashes
	derived := map[string]results.Hash{
		"leg 0's games":                   legs[0],
		"leg 0's hash":                    legs[0],
		"leg 1's hash":                    legs[1],
		"the digest":                      plain.Digest(),
		"faulty: leg 0's games":           faulty.Matches[0].Rounds[0].Hashes[0],
		"faulty: the digest":              faulty.Digest(),
		"exact: the hash of ada's policy": sha256.Sum256(exact.Entry("ada").Policy),
		"exact: the digest":               exact.Digest(),
	}
	for _, row := range vectorRows(t, "Value | Hexadecimal") {
		name, want := row[0], row[1]
		if strings.HasSuffix(name, "games") { // which the arena keeps only as their hash
			games, _ := hex.DecodeString(want) // a typo fails below
			want = results.Hash(sha256.Sum256(games)).String()
		}
		if got := derived[name].String(); got != want {
			t.Errorf("%s: got the hash %s, want %s", name, got, want)
		}
	}
}
