package course

import (
	"archive/zip"
	"fmt"
	"strings"
	"testing"
)

func TestSubmissionsBecomeWhatTheirAuthorsHad(t *testing.T) {
	t.Parallel()
	const javaMain = "class Bot { public static void main(String[] a) {} }"
	for name, c := range map[string]struct {
		download, files tree
		entry           string
	}{
		"a resubmitted class": {tree{"a_1_5_Bot-2.java": javaMain}, tree{"Bot.java": javaMain}, "Bot.java"},
		"a resubmitted module": {
			tree{"a_1_5_main-1.py": "import odds", "a_1_6_odds-1-2.py": "o"}, tree{"main.py": "import odds", "odds.py": "o"}, "main.py",
		},
		"data that is meant to have a number": {
			tree{"a_1_5_bot.py": `open("table-1.txt")`, "a_1_6_table-1.txt": "t", "a_1_7_odds-1.txt": "o"},
			tree{"bot.py": `open("table-1.txt")`, "table-1.txt": "t", "odds.txt": "o"}, "bot.py",
		},
		"two uploads of one file": {
			tree{"a_1_9_bot.py": "old", "a_1_10_bot-1.py": "new"}, tree{"bot.py": "new", ".superseded/1-bot.py": "old"}, "bot.py",
		},
		"a browser's copy": {tree{"A_1_assignsubmission_file/Bot (1).java": javaMain}, tree{"Bot.java": javaMain}, "Bot.java"},
		"two of a browser's copies": {
			tree{"A_1_assignsubmission_file/bot (10).py": "new", "A_1_assignsubmission_file/bot (1).py": "old"},
			tree{"bot.py": "new", ".superseded/1-bot (1).py": "old"}, "bot.py",
		},
		"Notepad's extension":              {tree{"a_1_5_bot.py.txt": "b"}, tree{"bot.py": "b"}, "bot.py"},
		"Notepad's extension, resubmitted": {tree{"a_1_5_bot.py-1.txt": "b"}, tree{"bot.py": "b"}, "bot.py"},
		"a zip from macOS": {
			tree{"a_1_5_hw-1.ZIP": tree{"hw/pig/bot.py": "b", "hw/pig/data/t.txt": "t", "hw/.DS_Store": "", "__MACOSX/hw/pig/._bot.py": "", "hw/pig/__pycache__/bot.pyc": ""}.zipped(t)},
			tree{"bot.py": "b", "data/t.txt": "t"}, "bot.py",
		},
		"a zip from Windows, inside another": {
			tree{"a_1_5_hw.zip": tree{`hw\inner.zip`: tree{`pig\bot.py`: "b", "pig\\donn\x82es.txt": "d"}.zipped(t)}.zipped(t)},
			tree{"bot.py": "b", "données.txt": "d"}, "bot.py",
		},
		"a file beside a zip that has it too": {
			tree{"a_1_5_bot.py": "b", "a_1_6_all.zip": tree{"bot.py": "b"}.zipped(t)}, tree{"bot.py": "b"}, "bot.py",
		},
		"a virtual environment at the top of a zip": {
			tree{"a_1_5_hw.zip": tree{"bot.py": "b", "venv/pyvenv.cfg": "", "venv/lib/main.py": ""}.zipped(t)}, tree{"bot.py": "b"}, "bot.py",
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := newField(t)
			got := f.takeZip(c.download).Submissions[0]
			equal(t, "files", c.files, readTree(t, f.dir+"/a-1"))
			equal(t, "entry point", c.entry, got.Entry)
		})
	}
}

func TestLateEmptyAndAmbiguousAreMarked(t *testing.T) {
	t.Parallel()
	got := newField(t).takeZip(tree{
		"a_LATE_1_5_bot.py": "a", "b_2_6_essay.pdf": "", "c_3_7_one.py": "1", "c_3_8_two.py": "2", "d_4_9_bot.zip": "cut short", "e_5_text.html": "<p>",
	}).Submissions
	type marks struct{ Late, Empty, Ambiguous bool }
	var all []marks
	for _, s := range got {
		all = append(all, marks{s.Late, s.Empty, s.Ambiguous})
	}
	equal(t, "marks", []marks{{Late: true}, {Empty: true}, {Ambiguous: true}, {Empty: true}, {Empty: true}}, all)
	wantNote(t, got[1], "only files such as essay.pdf")
	wantNote(t, got[2], "could start at any of one.py, two.py")
	wantNote(t, got[3], "bot.zip cannot be opened")
}

func TestNotesSayWhatIsWrongWithAFile(t *testing.T) {
	t.Parallel()
	got := newField(t).takeZip(tree{"a_1_5_bot.py": "", "b_2_6_bot.txt": "b", "c_3_7_bot.py": "old", "c_3_8_bot-1.py": "new"}).Submissions
	equal(t, "empty", []bool{true, true, false}, []bool{got[0].Empty, got[1].Empty, got[2].Empty})
	wantNote(t, got[0], "the file bot.py is empty")
	wantNote(t, got[1], "if bot.txt is the program, rename it")
	wantNote(t, got[2], "bot.py was uploaded more than once: the newest is used")
}

func TestZipsWithinInnerZipsCountTowardsTheDownloadsLimit(t *testing.T) {
	t.Parallel()
	inner, download := tree{}.zipped(t, &zip.FileHeader{Name: "zeros", UncompressedSize64: 99 << 20}), tree{}
	for i := range 42 {
		download[fmt.Sprintf("s_%d_%d_hw.zip", i+1, i+100)] = tree{"in.zip": inner}.zipped(t)
	}
	wantRefused(t, saved(t, download.zipped(t)), "more than the limit of 4 GiB")
}

func TestAnOverlongNameCostsNothingElse(t *testing.T) {
	t.Parallel()
	long, f := strings.Repeat("é", 2000), newField(t)
	got := f.takeZip(tree{
		"ann_1_5_bot.py": "a", "ann_1_6_" + long + "1" + long + ".txt": "one", "ann_1_7_" + long + "2" + long + ".txt": "two",
		"bob_2_8_" + long + ".py": "b", "bob_2_9_hw.zip": tree{strings.Repeat(strings.Repeat("d", 200)+"/", 20) + "deep.txt": ""}.zipped(t),
		"cy_3_10_" + long + ".pdf": "c",
	})
	wantChanges(t, got, map[string]Change{"ann-1": Added, "bob-2": Added, "cy-3": Added})
	wantNote(t, got.Submissions[0], "is shortened to")
	wantNote(t, got.Submissions[1], "deep.txt is left out, as its path is too long")
	equal(t, "ann's files", 3, len(readTree(t, f.dir+"/ann-1")))
	equal(t, "bob's entry", true, strings.HasSuffix(got.Submissions[1].Entry, "é.py"))
	for _, s := range got.Submissions {
		for _, note := range s.Notes {
			if len([]rune(note)) > 400 {
				t.Errorf("a note of %d characters: %s", len([]rune(note)), note)
			}
		}
	}
}
