package host

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/pigarena/pigarena/cmd/internal/contest"
	"github.com/pigarena/pigarena/cmd/internal/course"
	"github.com/pigarena/pigarena/cmd/internal/host/ledger"
)

func TestPartnersShareVersionsUntilTheyArePartedAgain(t *testing.T) {
	l := newLab(t, nil)
	adas := l.submit(l.ada, holdsAt(3))
	l.submit(l.bo, holdsAt(9))
	check(l.EditStudent(l.bo.ID, StudentEdit{Partner: &l.ada.ID}))
	l.wantStates(l.ada, "ranked can_play")
	wantSame(t, "teams", 1, must(l.Desk(l.ada)).Teams)
	must(l.Source(new(l.student(l.bo.ID)), adas))

	check(l.EditStudent(l.bo.ID, StudentEdit{Partner: new(int64(0))}))
	l.wantStates(l.ada, "ranked")
	l.wantStates(l.bo, "ranked")
	wantRefusal(t, failure(l.Source(new(l.student(l.bo.ID)), adas)), Unknown, "")

	check(l.EditTeam(l.ada.Team, TeamEdit{Removed: new(true)}))
	l.wantStates(l.ada, "can_play")
	wantRefusal(t, failure(l.Submit(l.ada, program(holdsAt(5)))), Closed, "taken out")
	check(l.EditTeam(l.ada.Team, TeamEdit{Removed: new(false)}))
	l.wantStates(l.ada, "ranked")
}

func TestANameChangesNoResult(t *testing.T) {
	l := newLab(t, nil)
	l.submit(l.ada, "calls = []\ndef should_hold(a, b, t):\n    calls.append(t)\n    return t >= 3 + len(calls) % 9\n")
	before := must(l.Ladder())
	check(l.Rename(l.ada, "  Ham \t Solo "))
	check(l.Close())
	check(os.RemoveAll(l.path(ladderDir))) // so that it is all played again
	l.open()
	l.settle()
	after := must(l.Ladder())
	wantSame(t, "the digest", before.Digest, after.Digest)
	if !slices.ContainsFunc(l.Front().Rows, func(r Row) bool { return r.Name == "Ham Solo" && r.Place == 1 }) || after.Seed != "" {
		t.Errorf("the ladder has the seed %q and the rows %v", after.Seed, l.Front().Rows)
	}

	for name, why := range map[string]string{"HAM SOLO": "another team", "Hold:20": "house bot", l.pseudonym(l.cy.Team): "pseudonym",
		"a\u202eb": "control", "...": "needs a letter", strings.Repeat("x", 33): "32 characters"} {
		wantRefusal(t, l.Rename(l.bo, name), contest.Invalid, why)
	}
	check(l.EditTeam(l.ada.Team, TeamEdit{Name: new("Polite")}))
	wantRefusal(t, l.Rename(l.ada, "Rude"), Closed, "only your instructor")
}

func TestARosterAddsAndCorrectsButGivesNoIdAway(t *testing.T) {
	l := newLab(t, nil)
	load := func(text string) ([]string, error) {
		return l.UploadRoster(course.File{Name: "new.csv", Content: []byte("name,id\n" + text)})
	}
	wantRefusal(t, failure(load("Di Rossi,4\nLin Chen,2\n")), contest.Invalid, "here it is Bo Chen's")
	wantRefusal(t, failure(load("Di Rossi,\n")), contest.Invalid, "new.csv, line 2")
	wantText(t, strings.Join(must(load("Ada M Lovell,01\nDi Rossi,4\n")), " "), "2, of whom 1 are new", "Ada Lovell is now Ada M Lovell", "kept: Bo Chen (2), Cy Okafor (3)")
	wantSame(t, "the renamed student", []string{"01", "Ada M Lovell", "enter#" + l.ada.Link}, must(l.Links())[1])

	wantRefusal(t, failure(l.Join("", "Eve", "")), Closed, "no class code")
	check(l.SetJoining(true))
	code := " " + strings.ToLower(strings.ReplaceAll(l.Facts().ClassCode, "-", ""))
	wantRefusal(t, failure(l.Join("AAAA-AAAA", "Eve", "")), Unknown, "not the class code")
	wantRefusal(t, failure(l.Join(code, "Eve", "2")), contest.Invalid, "has joined with that id")
	wantRefusal(t, failure(l.Join(code, "Eve", "1E+5")), contest.Invalid, "all of its digits")
	joined := must(l.Join(code, "Eve", ""))
	must(l.Join(code, "Eve", ""))

	check(l.EditStudent(joined.ID, StudentEdit{ResetLink: true}))
	wantRefusal(t, failure(l.Enter(joined.Link)), Unknown, "")
	wantRefusal(t, failure(l.Visitor(joined.Session)), Unknown, "")
	wantSame(t, "the new link's student", joined.ID, must(l.Enter(l.student(joined.ID).Link)).ID)
}

func TestTheSameRosterAtARestartUndoesNoCorrection(t *testing.T) {
	l := newLab(t, nil)
	path := l.path("class.csv")
	check(os.WriteFile(path, []byte("name,id\nAda Lovell,1\n"), 0o600))
	must(l.LoadNewRoster(path))
	check(l.EditStudent(l.ada.ID, StudentEdit{Name: new("Augusta Berg")}))
	l.restart()
	must(l.LoadNewRoster(path))
	wantSame(t, "her name", "Augusta Berg", l.student(l.ada.ID).Listed.Name)
}

func TestAPartnersFilesAreKeptForEachWhoHandedThemIn(t *testing.T) {
	l := newLab(t, nil)
	l.submit(l.ada, holdsAt(3))
	pairedMeanwhile := func(limit int64) ([]course.File, error) {
		check(l.EditStudent(l.bo.ID, StudentEdit{Partner: &l.ada.ID}))
		return program(holdsAt(3))(limit)
	}
	must(l.Submit(l.bo, pairedMeanwhile))
	l.wantStates(l.bo, "ranked can_play")
	check(l.EditStudent(l.bo.ID, StudentEdit{Partner: new(int64(0))}))
	l.wantStates(l.bo, "ranked")
}

func TestDraftsAreKeptByLanguage(t *testing.T) {
	l := newLab(t, nil)
	for _, draft := range []ledger.Draft{{File: "old.py", Text: "1"}, {File: "Bot.java", Text: "2"}, {File: "bot.py", Text: "3", Revision: 1}} {
		must(l.SaveDraft(l.ada, draft))
	}
	wantRefusal(t, failure(l.SaveDraft(l.ada, ledger.Draft{File: "bot.py", Text: "stale", Revision: 1})), Closed, "another tab")
	l.restart()
	wantSame(t, "hers", []ledger.Draft{{File: "bot.py", Text: "3", Revision: 2}, {File: "Bot.java", Text: "2", Revision: 1}}, must(l.Drafts(l.ada)))
	wantSame(t, "his", nil, must(l.Drafts(l.bo)))
}
