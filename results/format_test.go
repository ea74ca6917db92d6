package results_test

import (
	"encoding/csv"
	"encoding/json"
	"flag"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/google/go-cmp/cmp"

	"github.com/pigarena/pigarena/results"
)

var updateGolden = flag.Bool("update", false, "rewrite the expected pages in testdata")

func write(t *testing.T, board *results.Leaderboard, format results.Format) string {
	t.Helper()
	var out strings.Builder
	if err := board.Write(&out, format); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestPages(t *testing.T) {
	wins := recordOf(200, played("a", "myBot.py", 52, 48, 0), played("a", "z", 80, 19, 1), played("myBot.py", "z", 75, 25, 0))
	wins.Entries = append(wins.Entries, results.Entry{Name: "zz", Excluded: "could not start"})
	mixed := recordOf(200, solved("a", "b", 0.5), played("a", "c", 80, 20, 0), played("b", "c", 80, 20, 0))
	partial := fourBots()
	partial.Matches, partial.Settings.Scoring = partial.Matches[:2], results.Adjusted
	for file, record := range map[string]*results.Record{"wins.table": wins, "wins.markdown": wins, "mixed.table": mixed, "partial.table": partial} {
		board := rate(t, record)
		board.Rerun = "pigarena run --seed seed"
		got, path := write(t, board, results.Format(filepath.Ext(file)[1:])), filepath.Join("testdata", file)
		if *updateGolden {
			if err := os.WriteFile(path, []byte(got), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		want, err := os.ReadFile(path)
		if diff := cmp.Diff(strings.ReplaceAll(string(want), "\r\n", "\n"), got); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", file, err, diff)
		}
	}
}

func TestJSONKeepsItsNamesAndItsDigits(t *testing.T) {
	board := rate(t, fourBots())
	text := []byte(write(t, board, results.JSON))
	var top map[string]json.RawMessage
	var lists struct{ Standings, Matches []map[string]json.RawMessage }
	var back results.Leaderboard
	for _, err := range []error{json.Unmarshal(text, &top), json.Unmarshal(text, &lists), json.Unmarshal(text, &back)} {
		if err != nil {
			t.Fatal(err)
		}
	}
	for names, object := range map[string]map[string]json.RawMessage{
		"format seed scoring digest rules standings matches excluded": top,
		"rank name elo elo_low elo_high score games wins faults":      lists.Standings[0],
		"bots games wins score error exact":                           lists.Matches[0],
	} {
		for name := range strings.FieldsSeq(names) {
			if value := string(object[name]); value == "" || value == "null" {
				t.Errorf("%s is %q, among %v", name, value, slices.Sorted(maps.Keys(object)))
			}
		}
	}
	if diff := cmp.Diff(board, &back); diff != "" {
		t.Error(diff)
	}
}

// boardWith puts text wherever a bot's author or a user can.
func boardWith(t *testing.T, text string) *results.Leaderboard {
	record := recordOf(200, played(text, "zz", 70, 30, 0))
	record.Entry(text).Late = true
	record.Entries = append(record.Entries, results.Entry{Name: "zzz" + text, Excluded: text})
	return rate(t, record)
}

func TestNoFormatPassesOnControlCharacters(t *testing.T) {
	const hostile = "a\x1b[2J\x07\r\n\t\x7f\u009b\u202e\u2066\u2028b"
	board := boardWith(t, hostile)
	board.Seed, board.Rerun, board.Advice = hostile, hostile, hostile
	for _, format := range []results.Format{results.Table, results.JSON, results.CSV, results.Markdown} {
		text := write(t, board, format)
		obeyed := func(r rune) bool { return r != '\n' && unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl) }
		if strings.ContainsFunc(text, obeyed) || !strings.Contains(text, `\u202e`) {
			t.Errorf("%s: %q", format, text)
		}
	}
	var back results.Leaderboard
	if err := json.Unmarshal([]byte(write(t, board, results.JSON)), &back); err != nil || back.Standings[0].Name != hostile {
		t.Errorf("JSON changes the name: %v, %+v", err, back.Standings)
	}
}

func TestPrintable(t *testing.T) {
	for text, want := range map[string]string{"Zoë 豚 🐷": "Zoë 豚 🐷", "a\nb": `a\nb`, "\x1b[31m": `\x1b[31m`, "\x9b\ufffd": `\x9b` + "\ufffd"} {
		if got := results.Printable(text); got != want {
			t.Errorf("%q prints as %q, want %q", text, got, want)
		}
	}
}

func TestNearest(t *testing.T) {
	words := []string{"run", "bot", "bots", "games", "Hard"}
	for typed, want := range map[string][2]int{
		"RUN": {0, 0}, "rnu": {0, 1}, "botz": {1, 1}, "bost": {1, 1}, "gam": {3, 2}, "hrad": {4, 1}, "gmaez": {3, 2},
		"foo": {-1, 3}, "zebra": {-1, 3}, "": {-1, 3},
	} {
		if index, edits := results.Nearest(typed, words); [2]int{index, edits} != want {
			t.Errorf("%q is %d edits from word %d, want %v", typed, edits, index, want)
		}
	}
}

func TestNoFormulaReachesCSV(t *testing.T) {
	for name, want := range map[string]string{
		"=1+1": "'=1+1", "+1": "'+1", "-1": "'-1", "@SUM(A1)": "'@SUM(A1)", "\u00a0=1": "'\u00a0=1", "\t=1": `\t=1`,
		"a;=1": "a;'=1", `a,"b"`: `a,"b"`, "keep-pace": "keep-pace",
	} {
		rows, err := csv.NewReader(strings.NewReader(write(t, boardWith(t, name), results.CSV))).ReadAll()
		if err != nil || len(rows) != 3 || rows[0][1] != "name" || rows[1][1] != want {
			t.Errorf("%q gives %q, %v", name, rows, err)
		}
	}
}

func TestNoMarkupReachesMarkdown(t *testing.T) {
	for name, want := range map[string]string{
		"<img src=x>": "&lt;img src=x&gt;", "a|b": `a\|b`, "*a*_b_": `\*a\*\_b\_`, "![a](b)": `!\[a\]\(b)`, "`a`": "\\`a\\`",
		"&lt;": "&amp;lt;", `a\|`: `a\\\|`, "@all": "&#64;all", "http://a.test": `http\://a.test`, "~~a~~": `\~\~a\~\~`,
	} {
		// In the standings, the grid, the late note, and the exclusion's name and reason.
		if text := write(t, boardWith(t, name), results.Markdown); strings.Count(text, want) != 5 {
			t.Errorf("%q should appear 5 times as %q in\n%s", name, want, text)
		}
	}
	board := boardWith(t, "a")
	board.Seed = "x` <b>"
	if text := write(t, board, results.Markdown); !strings.Contains(text, "`` x` <b> ``") {
		t.Errorf("the seed escapes its code span in\n%s", text)
	}
}

// A name must take the same room as ASCII of its width on a terminal.
func TestOtherScriptsLineUp(t *testing.T) {
	for name, ascii := range map[string]string{"Zoë": "QQQ", "Zoe\u0308": "QQQ", "Свинья": "QQQQQQ", "豚ちゃん": "QQQQQQQQ", "돼지": "QQQQ", "🐷🐷": "QQQQ"} {
		for _, format := range []results.Format{results.Table, results.Markdown} {
			page := func(name string) string {
				board := rate(t, recordOf(200, played(name, "x", 70, 30, 0)))
				board.Digest = ""
				return write(t, board, format)
			}
			if diff := cmp.Diff(page(ascii), strings.ReplaceAll(page(name), name, ascii)); diff != "" {
				t.Errorf("%s in %s: %s", name, format, diff)
			}
		}
	}
}

func TestAnUnknownFormatIsRefused(t *testing.T) {
	var out strings.Builder
	if err := rate(t, fourBots()).Write(&out, "xml"); err == nil || !strings.Contains(err.Error(), "markdown") || out.Len() > 0 {
		t.Errorf("got %v and %q", err, &out)
	}
}

func TestANarrowPageKeepsWhatMattersMost(t *testing.T) {
	const long = "a-student-with-a-very-long-name-1234"
	board := rate(t, recordOf(200, played(long, "b", 52, 48, 0), played(long, "c", 80, 20, 0), played("b", "c", 75, 25, 0)))
	for width, want := range map[int]string{
		120: "Rank Bot Elo 95% interval Wins Games Faults Lead on next",
		80:  "Rank Bot Elo 95% Wins Lead on next",
		60:  "Rank Bot Elo 95% Lead",
		40:  "Rank Bot Elo Lead",
	} {
		lines, err := board.Lines(width)
		if got := strings.Join(strings.Fields(lines[2]), " "); err != nil || got != want {
			t.Errorf("%d columns have %q, want %q; %v", width, got, want, err)
		}
		for _, line := range lines {
			if isTable := strings.HasPrefix(line, " ") || strings.HasPrefix(line, "-"); isTable && len([]rune(line)) > width {
				t.Errorf("%q is wider than %d", line, width)
			}
		}
		page := strings.Join(lines, "\n") + "\n"
		if whole := page == write(t, board, results.Table); whole != (width == 120) || whole == strings.Contains(page, "A wider terminal") {
			t.Errorf("in %d columns:\n%s", width, page)
		}
	}
}
