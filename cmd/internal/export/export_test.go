package export_test

import (
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/pigarena/pigarena/cmd/internal/contest"
	"github.com/pigarena/pigarena/cmd/internal/contest/contesttest"
	"github.com/pigarena/pigarena/cmd/internal/export"
	"github.com/pigarena/pigarena/results"
)

func TestMain(m *testing.M) { contesttest.Main(m) }

const oddName = "@SUM(1,\"2\")\u202e\x1b"

func recordOf(l *contesttest.Lab, settings results.Settings, bots ...string) *contest.Record {
	settings.Games, settings.Batching.First = 60, 8
	contesttest.Must(contest.Run(l.Context(), contest.Config{Setup: l.Setup(bots...), Settings: settings, Out: l.Path("t.db")}))
	r := contesttest.Must(contest.OpenRecord(l.Path("t.db")))
	l.Cleanup(r.Close)
	return r
}

func textOf(l *contesttest.Lab, r *contest.Record, q export.Query) string {
	var out strings.Builder
	contesttest.Must(0, contesttest.Must(export.New(r, q, l.Setup().Events)).Write(l.Context(), &out, nil))
	return out.String()
}

func rowsOf(l *contesttest.Lab, r *contest.Record, q export.Query) (rows []map[string]any) {
	q.Format = results.JSON
	contesttest.Must(0, json.Unmarshal([]byte(textOf(l, r, q)), &rows))
	return rows
}

func TestTheRowsAddUpToTheLeaderboard(t *testing.T) {
	t.Parallel()
	for rules, players := range map[string]int{"classic": 2, "swap-final": 3, "doubles-roll-again": 2} {
		t.Run(rules, func(t *testing.T) {
			l := contesttest.NewLab(t)
			l.Write("errs.py", "def should_hold(my_score, turn_total):\n    assert my_score or turn_total != 7\n    return turn_total > 8\n")
			r := recordOf(l, contesttest.Settings(rules, 25, players), "hold:7", "random", "errs.py", "rolls:3")
			got, want, turns := map[string]int64{}, map[string]int64{}, 0
			for _, s := range r.Board.Standings {
				want[s.Name+" games"], want[s.Name+" wins"], want["forfeits"] = s.Games, s.Wins, want["forfeits"]+s.Faults
			}
			for _, game := range rowsOf(l, r, export.Query{Each: export.Game}) {
				for seat := range players {
					got[fmt.Sprint(game[fmt.Sprint("bot_", seat+1)], " games")]++
				}
				got[fmt.Sprint(game["winner"], " wins")]++
				got["forfeits"], turns = got["forfeits"]+int64(game["forfeits"].(float64)), turns+int(game["turns"].(float64))
			}
			if diff := cmp.Diff(want, got); diff != "" || want["forfeits"] == 0 {
				t.Errorf("(-leaderboard +rows):\n%s", diff)
			}
			if rows := rowsOf(l, r, export.Query{Each: export.Turn}); len(rows) != turns {
				t.Errorf("there are %d rows for %d turns", len(rows), turns)
			}
			decisions := rowsOf(l, r, export.Query{Each: export.Decision, Bots: []string{"rolls:3"}, Against: []string{"random"}})
			for _, d := range decisions {
				isPlain := !r.Board.Rules.FinalRound
				if d["bot"] != "rolls:3" || (isPlain && (d["opponent"] != "random" || (d["action"] == "hold") != (d["rolls"].(float64) >= 3))) {
					t.Fatalf("got %v", d)
				}
			}
			if len(decisions) < 60 {
				t.Errorf("there are only %d decisions", len(decisions))
			}
		})
	}
}

func TestEveryFormatHasTheSameCellsAndNamesStayText(t *testing.T) {
	l := contesttest.NewLab(t)
	r := recordOf(l, contesttest.Settings("two-dice", 20, 2), oddName+"=hold:7", "hold:9")
	for _, unit := range []export.Unit{export.Game, export.Turn, export.Decision} {
		sheet, lines := textOf(l, r, export.Query{Each: unit, Format: results.CSV}), textOf(l, r, export.Query{Each: unit, Format: export.JSONLines})
		if strings.ContainsAny(sheet+lines, "\u202e\x1b") || !strings.Contains(sheet, `"'@SUM(1,""2"")`) {
			t.Errorf("a name is not text:\n%.300s\n%.300s", sheet, lines)
		}
		cells, rows := contesttest.Must(csv.NewReader(strings.NewReader(sheet)).ReadAll()), rowsOf(l, r, export.Query{Each: unit})
		for i, line := range strings.Split(strings.TrimSuffix(lines, "\n"), "\n") {
			var row map[string]any
			if err := json.Unmarshal([]byte(line), &row); err != nil || !cmp.Equal(row, rows[i]) || len(cells) != len(rows)+1 {
				t.Fatalf("%s is not %v: %v", line, rows[i], err)
			}
			for n, column := range cells[0] {
				if want := results.SpreadsheetText(fmt.Sprint(row[column])); cells[i+1][n] != want {
					t.Fatalf("%s has %q, want %q", column, cells[i+1][n], want)
				}
			}
		}
	}
}

type fullDisk struct{}

var errFull = errors.New("the disk is full")

func (fullDisk) Write([]byte) (int, error) { return 0, errFull }

func TestComputedPairingsAndUnfinishedRoundsHaveNoRows(t *testing.T) {
	l, settings := contesttest.NewLab(t), contesttest.Settings("classic", 20, 2).InEdition(results.FirstEdition)
	settings.Scoring, settings.Seed = results.Exact, "a seed of the first edition, which plays random"
	r := recordOf(l, settings, "hold:7", "hold:9", "random")
	if rows := rowsOf(l, r, export.Query{Each: export.Game}); len(rows) != 120 {
		t.Errorf("there are %d rows", len(rows))
	}
	l.Match(l.Told(), "1 of these 3 pairings were computed")
	_, err := export.New(r, export.Query{Bots: []string{"hold:7"}, Against: []string{"hold:9"}}, contest.Events{})
	l.Refused(err, "computed those pairings")
	_, err = export.New(r, export.Query{Bots: []string{"random"}, Against: []string{"random"}}, contest.Events{})
	l.Refused(err, "no games between")

	all := contesttest.Must(export.New(r, export.Query{Each: export.Decision, Format: results.CSV}, contest.Events{}))
	if err := all.Write(t.Context(), &fullDisk{}, nil); !errors.Is(err, errFull) {
		t.Errorf("a failed write gives %v", err)
	}
	r.Facts.Matches[1].Rounds = r.Facts.Matches[1].Rounds[1:]
	if rows := rowsOf(l, r, export.Query{Each: export.Game}); len(rows) != 120-16 {
		t.Errorf("without a round of 16 games there are %d rows", len(rows))
	}
}
