package course

import (
	"archive/zip"
	"encoding/binary"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

const twoSubmissions = `---
submission_71:
  :submitters:
  - :name: Zoë Müller
    :sid: '0042'
    :email: zoe@example.edu
  - :name: O'Neil, Pat
    :sid: 43
    :email: pat@example.edu
  :created_at: 2026-03-01 10:00:00.000000000 Z
  :score: 0.0
submission_72:
  :submitters:
  - :name: Li Wei
    :sid:
    :email: li@example.edu
`

var firstOfMarch = Timing{HandedIn: time.Date(2026, 3, 1, 10, 0, 0, 0, time.UTC)}

func TestEachLayoutIsRecognisedHoweverItIsPacked(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		download, field tree
		roster          []Student
	}{
		"Canvas": {
			tree{"mullerzoë_11_901_bot.py": "z", "mullerzoë_11_902_table_1_2_x.txt": "data", "o_neilpat_LATE_12_903_bot.py": "p"},
			tree{"mullerzoë-11/bot.py": "z", "mullerzoë-11/table_1_2_x.txt": "data", "o_neilpat-12/bot.py": "p"},
			[]Student{{Bot: "mullerzoë-11", Name: "mullerzoë", ID: "11", Platform: Canvas}, {Bot: "o_neilpat-12", Name: "o_neilpat", ID: "12", Timing: Timing{Late: true}, Platform: Canvas}},
		},
		"anonymous Canvas": {
			tree{"anon_aB3x_901_bot.py": "z", "LATE_anon_Ab3x_902_bot.py": "p"},
			tree{"anon-ab3x/bot.py": "z", "anon-ab3x-2/bot.py": "p"},
			[]Student{{Bot: "anon-ab3x", Name: "anon", ID: "aB3x", Platform: Canvas}, {Bot: "anon-ab3x-2", Name: "anon", ID: "Ab3x", Timing: Timing{Late: true}, Platform: Canvas}},
		},
		"Moodle": {
			tree{"Zoë Müller_11_assignsubmission_file_/bot.py": "z", "O'Neil, Pat_12_assignsubmission_file/bot.py": "p"},
			tree{"zoë-müller-11/bot.py": "z", "o-neil-pat-12/bot.py": "p"},
			[]Student{{Bot: "o-neil-pat-12", Name: "O'Neil, Pat", ID: "12", Platform: Moodle}, {Bot: "zoë-müller-11", Name: "Zoë Müller", ID: "11", Platform: Moodle}},
		},
		"flat Moodle, with namesakes": {
			tree{"Li Wei_11_assignsubmission_file_bot.py": "z", "Li Wei_12_assignsubmission_file_bot.py": "p"},
			tree{"li-wei-11/bot.py": "z", "li-wei-12/bot.py": "p"},
			[]Student{{Bot: "li-wei-11", Name: "Li Wei", ID: "11", Platform: Moodle}, {Bot: "li-wei-12", Name: "Li Wei", ID: "12", Platform: Moodle}},
		},
		"Gradescope, with partners": {
			tree{"submission_71/bot.py": "z", "submission_72/bot.py": "l", gradescopeMetadata: twoSubmissions},
			tree{"zoë-müller-0042/bot.py": "z", "li-wei/bot.py": "l"},
			[]Student{
				{Bot: "li-wei", Name: "Li Wei", Email: "li@example.edu", Platform: Gradescope},
				{Bot: "zoë-müller-0042", Name: "Zoë Müller", ID: "0042", Email: "zoe@example.edu", Platform: Gradescope, Timing: firstOfMarch},
				{Bot: "zoë-müller-0042", Name: "O'Neil, Pat", ID: "43", Email: "pat@example.edu", Platform: Gradescope, Timing: firstOfMarch},
			},
		},
		"repositories": {
			tree{"pig-zoe/bot.py": "z", "pig-zoe/.git/HEAD": "", "pig-zoe/env/pyvenv.cfg": "", "pig-zoe/env/lib/main.py": "", "=pat/src/bot.py": "p"},
			tree{"pig-zoe/bot.py": "z", "pat/bot.py": "p"},
			[]Student{{Bot: "pat", Name: "=pat", ID: "=pat", Platform: Folders}, {Bot: "pig-zoe", Name: "pig-zoe", ID: "pig-zoe", Platform: Folders}},
		},
		"one repository, with its code under src": {
			tree{"zoe/src/main/bot.py": "z", "zoe/tests/test_bot.py": "t", "zoe/README.md": "r"},
			tree{"zoe/src/main/bot.py": "z", "zoe/tests/test_bot.py": "t", "zoe/README.md": "r"},
			[]Student{{Bot: "zoe", Name: "zoe", ID: "zoe", Platform: Folders}},
		},
		"one repository, with nothing but src": {
			tree{"zoe/src/bot.py": "z"}, tree{"zoe/bot.py": "z"}, []Student{{Bot: "zoe", Name: "zoe", ID: "zoe", Platform: Folders}},
		},
		"one repository": {
			tree{"zoe/bot.py": "z", "zoe/README.md": "r"},
			tree{"zoe/bot.py": "z", "zoe/README.md": "r"},
			[]Student{{Bot: "zoe", Name: "zoe", ID: "zoe", Platform: Folders}},
		},
	} {
		for packing, pack := range packings {
			t.Run(name+"/"+packing, func(t *testing.T) {
				f := newField(t)
				outcome := f.take(pack(t, c.download))
				equal(t, "platform", c.roster[0].Platform, outcome.Platform)
				equal(t, "strays", nil, outcome.Unrecognised)
				equal(t, "roster", c.roster, f.roster())
				f.wantFiles(c.field)
			})
		}
	}
}

func TestNamesInWindowsZips(t *testing.T) {
	t.Parallel()
	unicodePath := append([]byte{1, 0, 0, 0, 0}, "Łukasz_2_assignsubmission_file/bot.py"...)
	extra := binary.LittleEndian.AppendUint16([]byte{0x75, 0x70}, uint16(len(unicodePath)))
	f := newField(t)
	f.takeZip(tree{"Jos\x82 M\x81ller_1_assignsubmission_file\\bot.py": "j"},
		&zip.FileHeader{Name: "?ukasz_2_assignsubmission_file/bot.py", Extra: append(extra, unicodePath...)})
	f.wantFiles(tree{"josé-müller-1/bot.py": "j", "łukasz-2/bot.py": ""})
}

func TestWhatIsNobodysIsListed(t *testing.T) {
	t.Parallel()
	f := newField(t)
	outcome := f.takeZip(tree{"ann_1_9_bot.py": "a", "bob_2_8_bot.py": "b", "my notes.txt": "n"})
	equal(t, "strays", []string{"my notes.txt"}, outcome.Unrecognised)
	f.wantFiles(tree{"ann-1/bot.py": "a", "bob-2/bot.py": "b"})
}

func TestGradescopeSubmissionsWithoutFilesOrOwner(t *testing.T) {
	t.Parallel()
	got := newField(t).takeZip(tree{"submission_71/bot.py": "z", "submission_99/bot.py": "?", gradescopeMetadata: twoSubmissions}).Submissions
	equal(t, "the one with no files", Imported{Bot: "li-wei", Students: []string{"Li Wei"}, Change: Added, Empty: true}, got[0])
	wantNote(t, got[1], "does not say whose it is")
}

func TestWhatIsNoDownloadChangesNothing(t *testing.T) {
	t.Parallel()
	whole := tree{"ann_1_9_bot.py": "a"}.zipped(t)
	for says, content := range map[string]string{
		"no whole zip file":                  whole[:len(whole)/2],
		"holds no submissions":               tree{"syllabus.pdf": "", "__MACOSX/a/bot.py": ""}.zipped(t),
		"lacks submission_metadata.yml":      tree{"submission_1/bot.py": ""}.zipped(t),
		"submission_metadata.yml cannot be ": tree{"submission_1/bot.py": "", gradescopeMetadata: "a: [b"}.zipped(t),
	} {
		wantRefused(t, saved(t, content), says)
	}
}

func wantRefused(t *testing.T, download, says string) {
	t.Helper()
	f := newField(t)
	_, err := ImportDownload(t.Context(), download, f.dir, Companions{})
	if wantError(t, err, says); !errors.Is(err, ErrBadInput) {
		t.Errorf("%v is not marked as bad input", err)
	}
	if _, err := os.Stat(f.dir); err == nil {
		t.Errorf("%s: the field was made all the same", says)
	}
}

func TestARepositoryThatIsTheDownloadGivesItsName(t *testing.T) {
	t.Parallel()
	f := newField(t)
	f.take(tree{"src/bot.py": "z", "README.md": "r"}.writeIn(t, filepath.Join(t.TempDir(), "zoe")))
	f.wantFiles(tree{"zoe/src/bot.py": "z", "zoe/README.md": "r"})
}

func TestFoldersAreNamedSoThatEverySystemTakesThem(t *testing.T) {
	t.Parallel()
	long := strings.Repeat("李", 60)
	for student, want := range map[Student]string{
		{Name: "Con"}: "con_", {Name: "LPT1", ID: "lpt1"}: "lpt1_", {Name: "Con", ID: "7"}: "con-7", {Name: "__MACOSX"}: "student",
		{Name: long, ID: "x" + long}: long[:99] + "-x" + long[:99],
	} {
		equal(t, student.String(), want, student.FileName())
	}
}

func TestAGradescopeKeyThatIsNoSubmissionIsIgnored(t *testing.T) {
	t.Parallel()
	download := groups(map[int]string{71: "Ann:1"})
	download[gradescopeMetadata] += "submission_5/x: {':submitters': [{':name': Bob}]}\n"
	wantChanges(t, newField(t).takeZip(download), map[string]Change{"ann-1": Added})
}

func TestAFolderNamedSrcDoesNotMakeAClassOneStudent(t *testing.T) {
	t.Parallel()
	for _, class := range []tree{
		{"src/bot.py": "", "ann/bot.py": ""},
		{"src/bot.py": "", "ann.zip": tree{"bot.py": ""}.zipped(t)},
		{"src/bot.py": "", "ann.py": "", "bob.py": "", "cy.py": "", "di.py": ""},
	} {
		equal(t, "submissions", len(class), len(newField(t).takeZip(class).Submissions))
	}
}
