package terminal_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/pigarena/pigarena/cmd/internal/terminal"
)

func TestWrap(t *testing.T) {
	for line, want := range map[string]string{
		"one two three four five six seven eight":       "one two three four five six\nseven eight",
		"  one two three four five six seven":           "  one two three four five six\n  seven",
		"1. one two three four five six seven":          "1. one two three four five six\n   seven",
		"ok       one two three four five six":          "ok       one two three four\n         five six",
		"小猪快跑 小猪快跑 小猪快跑 小猪快跑":                           "小猪快跑 小猪快跑 小猪快跑\n小猪快跑",
		"Digest: 0123456789abcdef0123456789abcdef":      "Digest:\n0123456789abcdef0123456789abcdef",
		"Rerun:  pigarena run easy hard --games 10000":  "Rerun:  pigarena run easy hard --games 10000",
		"To go on from here, run: pigarena resume a.db": "To go on from here, run:\npigarena resume a.db",
		"   | if turn_total >= 20 or score >= goal:":    "   | if turn_total >= 20 or score >= goal:",
	} {
		if got := strings.Join(terminal.Wrap(line, 30), "\n"); got != want {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
		if got := terminal.Wrap(line, 0); len(got) != 1 || got[0] != line {
			t.Errorf("with no width, got %q", got)
		}
	}
}

func TestAVeryLongCellMovesOnlyItsOwnRow(t *testing.T) {
	long := strings.Repeat("x", 70)
	got := terminal.Columns([][]string{{long, "1"}, {" a", "2"}}, "lr", 0)
	if want := []string{long + "  1", " a" + strings.Repeat(" ", 60) + "2"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestColumnsGiveWay(t *testing.T) {
	rows := [][]string{{"1", "keep-pace", "holds near 21"}, {"10", "a\x1bb", "tosses"}}
	for width, want := range map[int]string{
		0:  " 1  keep-pace  holds near 21\n10  a\\x1bb     tosses",
		25: " 1  keep-pace  holds near\n               21\n10  a\\x1bb     tosses",
		20: " 1  keep-p…  holds\n             near 21\n10  a\\x1bb   tosses",
	} {
		if got := strings.Join(terminal.Columns(rows, "rll", width), "\n"); got != want {
			t.Errorf("in %d columns, got\n%s\nwant\n%s", width, got, want)
		}
	}
}
