package course

// Archives that are too large, or that point out of the field.

import (
	"archive/zip"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pigarena/pigarena/results"
)

func withMode(name string, mode fs.FileMode) *zip.FileHeader {
	header := &zip.FileHeader{Name: name}
	header.SetMode(mode)
	return header
}

func link(t *testing.T, target, name string) {
	t.Helper()
	if err := os.Symlink(target, name); err != nil {
		t.Skip("cannot make links:", err)
	}
}

func TestOddEntriesAreLeftOut(t *testing.T) {
	t.Parallel()
	f := newField(t)
	parent := filepath.Dir(f.dir)
	for _, c := range []struct {
		entry *zip.FileHeader
		says  string
	}{
		{&zip.FileHeader{Name: "../../out.py"}, "leads outside"},
		{&zip.FileHeader{Name: `..\..\out.py`}, "leads outside"},
		{&zip.FileHeader{Name: "a/../../bob-2/bot.py"}, "leads outside"},
		{&zip.FileHeader{Name: filepath.Join(parent, "out.py")}, "leads outside"},
		{&zip.FileHeader{Name: `C:\out.py`}, "leads outside"},
		{withMode("link.py", fs.ModeSymlink|0o777), "it is a link"},
		{withMode("pipe.py", fs.ModeNamedPipe|0o666), "no ordinary file"},
		{&zip.FileHeader{Name: "secret.py", Flags: 1}, "password"},
		{&zip.FileHeader{Name: "short.py", UncompressedSize64: 10}, "cannot be read"},
		{&zip.FileHeader{Name: strings.Repeat("d/", maxDepth) + "deep.py"}, "folders deep"},
	} {
		outcome := f.takeZip(tree{"ann_1_5_hw.zip": tree{"bot.py": "a"}.zipped(t, c.entry), "bob_2_6_bot.py": "b"})
		wantNote(t, outcome.Submissions[0], c.says)
		got := readTree(t, parent)
		delete(got, "class/roster.csv")
		equal(t, c.entry.Name, tree{"class/ann-1/bot.py": "a", "class/bob-2/bot.py": "b"}, got)
	}
}

func TestTheDownloadsOwnPathsStayInside(t *testing.T) {
	t.Parallel()
	f := newField(t)
	outcome := f.takeZip(tree{"A_1_assignsubmission_file/bot.py": "a", "A_1_assignsubmission_file/../../out.py": "x", "../stray.py": "x"})
	wantNote(t, outcome.Submissions[0], "leads outside")
	got := readTree(t, filepath.Dir(f.dir))
	delete(got, "class/roster.csv")
	equal(t, "files", tree{"class/a-1/bot.py": "a"}, got)
}

func TestLinksInAFolderAreNotFollowed(t *testing.T) {
	t.Parallel()
	private := tree{"answers.py": "private"}.writeIn(t, t.TempDir())
	download := tree{"ann/bot.py": "a", "bob/bot.py": "b"}.writeIn(t, t.TempDir())
	link(t, filepath.Join(private, "answers.py"), filepath.Join(download, "ann", "main.py"))
	link(t, private, filepath.Join(download, "bob", "lib"))
	link(t, private, filepath.Join(download, "cy"))
	f := newField(t)
	outcome := f.take(download)
	f.wantFiles(tree{"ann/bot.py": "a", "bob/bot.py": "b"})
	wantNote(t, outcome.Submissions[0], "main.py is left out, as it is a link")
	equal(t, "strays", []string{"cy"}, outcome.Unrecognised)
}

func TestNothingIsWrittenThroughALinkInTheField(t *testing.T) {
	t.Parallel()
	for name, works := range map[string]bool{"ann-1": true, stagingDir: true, ".roster-draft": true, EarlierDir: false} {
		f, elsewhere := newField(t), tree{"bot.py": "mine"}.writeIn(t, t.TempDir())
		f.takeZip(tree{"ann_1_5_bot.py": "old"})
		must(t, os.RemoveAll(filepath.Join(f.dir, name)))
		link(t, elsewhere, filepath.Join(f.dir, name))
		_, err := ImportDownload(t.Context(), saved(t, tree{"ann_1_6_bot.py": "new"}.zipped(t)), f.dir, Companions{})
		equal(t, fmt.Sprintf("whether it works past %s, with %v", name, err), works, err == nil)
		equal(t, "what "+name+" leads to", tree{"bot.py": "mine"}, readTree(t, elsewhere))
		equal(t, "the bot", map[bool]string{true: "new", false: "old"}[works], readTree(t, filepath.Join(f.dir, "ann-1"))["bot.py"])
	}
}

func TestTheFieldCannotBeInsideTheDownload(t *testing.T) {
	t.Parallel()
	download := tree{"ann/bot.py": "a"}.writeIn(t, t.TempDir())
	for _, dir := range []string{download, filepath.Join(download, "class")} {
		_, err := ImportDownload(t.Context(), download, dir, Companions{})
		wantError(t, err, "choose a folder of its own")
	}
	t.Run("by way of a link", func(t *testing.T) {
		shortcut := filepath.Join(t.TempDir(), "shortcut")
		link(t, download, shortcut)
		_, err := ImportDownload(t.Context(), shortcut, filepath.Join(shortcut, "new", "class"), Companions{})
		wantError(t, err, "choose a folder of its own")
	})
}

func emptyEntries(pattern string, count int) (entries []*zip.FileHeader) {
	for i := range count {
		entries = append(entries, &zip.FileHeader{Name: fmt.Sprintf(pattern, i)})
	}
	return entries
}

// The large entries have no content, so they can only have been refused unread.
func TestOneBadSubmissionStopsNoOther(t *testing.T) {
	t.Parallel()
	nested := tree{"bot.py": "a"}.zipped(t)
	for range maxNesting {
		nested = tree{"again.zip": nested}.zipped(t)
	}
	for says, bad := range map[string]string{
		"limit of 100 MiB":    tree{}.zipped(t, &zip.FileHeader{Name: "big", UncompressedSize64: maxSubmissionBytes + 1}),
		"limit of 4 GiB":      tree{}.zipped(t, &zip.FileHeader{Name: "huge", UncompressedSize64: 1 << 63}),
		"limit of 5000 files": tree{}.zipped(t, emptyEntries("%d", maxSubmissionFiles)...),
		"zips inside zips":    nested,
		"cannot be written":   tree{"bot.py": "a", "lib": "a file", "lib/and": "a folder"}.zipped(t),
	} {
		t.Run(says, func(t *testing.T) {
			f := newField(t)
			outcome := f.takeZip(tree{"ann_1_5_hw.zip": bad, "bob_2_6_bot.py": "b"})
			wantChanges(t, outcome, map[string]Change{"ann-1": Refused, "bob-2": Added})
			wantNote(t, outcome.Submissions[0], says)
			f.wantFiles(tree{"bob-2/bot.py": "b"})
			equal(t, "students", 2, len(f.roster()))

			f.takeZip(tree{"ann_1_7_bot.py": "good"})
			wantChanges(t, f.takeZip(tree{"ann_1_8_hw.zip": bad}), map[string]Change{"ann-1": Refused})
			f.wantFiles(tree{"ann-1/bot.py": "good", "bob-2/bot.py": "b"})
		})
	}
}

func TestInnerZipsCountTowardsTheDownloadsLimit(t *testing.T) {
	t.Parallel()
	const size = 64 << 20
	download := tree{"small_100_100_bot.py": ""}
	for i := 1; i <= maxBytes/size; i++ {
		download[fmt.Sprintf("large_%d_%d_hw.zip", i, i)] = tree{}.zipped(t, &zip.FileHeader{Name: "table", UncompressedSize64: size})
	}
	wantRefused(t, saved(t, download.zipped(t)), "more than the limit of 4 GiB")
	delete(download, "large_1_1_hw.zip")
	equal(t, "submissions just within it", maxBytes/size, len(newField(t).takeZip(download).Submissions))
}

func TestDownloadsPastTheLimitsAreRefused(t *testing.T) {
	t.Parallel()
	for says, entries := range map[string][]*zip.FileHeader{
		"limit of 4 GiB":        {{Name: "a_1_1_bot.py", UncompressedSize64: 3 << 30}, {Name: "b_2_2_bot.py", UncompressedSize64: 3 << 30}},
		"limit of 200000 files": emptyEntries("%d", maxFiles+1),
		"submissions, and the":  emptyEntries("s_%d_1_bot.py", results.MaxBots+1),
	} {
		wantRefused(t, saved(t, tree{}.zipped(t, entries...)), says)
	}
}
