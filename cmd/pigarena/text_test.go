package main

// Names and bots' output stay text.

import (
	"encoding/csv"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"
)

func TestNoEscapeCodeReachesTheTerminal(t *testing.T) {
	t.Parallel()
	for _, format := range leaderboardFormats {
		t.Run(string(format), func(t *testing.T) {
			t.Parallel()
			got := newWorkspace(t).pigarena("run", "\x1b[31mred\r\u009b=easy", "\u202eflip\a=cmd:testbot -act shout -in 2", "\x1b[2Jout=cmd:testbot -act shout -in start",
				"--games", "8", "--seed", "\x1b[5m", "--move-timeout", "1h", "--format", string(format))
			wantPhrases(t, got.stdout, "31mred", "flip")
			wantPhrases(t, got.stderr, "is excluded", "forfeits a game", "31mchatter", "*last*")
			all := got.stdout + got.stderr
			obeyed := func(r rune) bool { return r != '\n' && unicode.In(r, unicode.Cc, unicode.Bidi_Control) }
			if got.status != 0 || !utf8.ValidString(all) || strings.ContainsFunc(all, obeyed) {
				t.Errorf("status %d and the output %q", got.status, all)
			}
		})
	}
}

func TestNoFormulaReachesACell(t *testing.T) {
	t.Parallel()
	need(t, "go")
	w := newWorkspace(t)
	w.write("class/=SUM(A1).go", honestSource(t, "files/in_go.go")) // NAME= cannot give such a name
	got := w.pigarena("run", "--format", "csv", "--games", "2", "--target", "10", "--field", "class", "--", "+1=easy", "-1=easy", "@A1=easy", `a,"b";+c=easy`)
	rows, err := csv.NewReader(strings.NewReader(got.stdout)).ReadAll()
	if err != nil || got.status != 0 {
		t.Fatalf("%v: %+v", err, got)
	}
	var names []string
	for _, row := range rows[1:] {
		names = append(names, row[1])
	}
	if slices.Sort(names); !slices.Equal(names, []string{"'+1", "'-1", "'=SUM(A1)", "'@A1", `a,"b";'+c`}) {
		t.Errorf("the names are %q", names)
	}
}

func TestAccentsAndOtherScriptsLineUp(t *testing.T) {
	t.Parallel()
	names := []string{"Zoë", "q\u0303q\u0303", "小猪快跑", "돼지", "Хрюша", "myBot.py"}
	args := []string{"run", "--games", "2", "--no-record"}
	for _, name := range names {
		args = append(args, name+"=easy")
	}
	got := newWorkspace(t).pigarena(args...)
	wantPhrases(t, got.stdout, names...)
	var columns []int
	for line := range strings.Lines(got.stdout) {
		if before, _, isRow := strings.Cut(line, " 1500.0 "); isRow {
			columns = append(columns, cellsOf(before))
		}
	}
	if len(columns) != len(names) || slices.Min(columns) != slices.Max(columns) {
		t.Errorf("the ratings start at the columns %v:\n%s", columns, got.stdout)
	}
}

// cellsOf returns how wide text is on a terminal.
func cellsOf(text string) (cells int) {
	for _, r := range text {
		if width.LookupRune(r).Kind() == width.EastAsianWide {
			cells += 2
		} else if !unicode.Is(unicode.Mn, r) {
			cells++
		}
	}
	return cells
}
