package course

import (
	"archive/zip"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/pigarena/pigarena/cmd/internal/sheet"
)

// addDownloads seeds a target with the names in a download, and those in each zip among them, a line each.
func addDownloads(f *testing.F) {
	for _, names := range []string{
		"ann_1_5_bot-1.py\nann_1_4_bot.py\nbob_LATE_2_6_work.zip\nLATE_anon_aB3_7_bot (1).py\ncy_3_text.html",
		"Zoë M_11_assignsubmission_file_/bot.py.txt\nJos\x82_12_assignsubmission_file\\a.zip\nLi_13_assignsubmission_onlinetext_a.html",
		"export/submission_71/bot.py\nexport/submission_72/\nexport/submission_9/a.zip\nexport/" + gradescopeMetadata,
		"ann/src/bot.py\nann/env/pyvenv.cfg\nAnn.zip\nbob.py\n__MACOSX/ann/._bot.py\n=cy/../../x.py",
		"zoe/bot.py\nzoe/README.md",
	} {
		f.Add(names, "bot/main.py\nbot/data/odds.txt\n../up.py\n/root.py\nC:\\bot.py")
	}
}

// downloadOf returns a zip in which each file has a content of its own.
func downloadOf(t *testing.T, names, innerNames string) string {
	if len(names)+len(innerNames) > 4000 {
		t.Skip("only slower")
	}
	inner, files := tree{}, tree{}
	for name := range strings.SplitSeq(innerNames, "\n") {
		if inner[name] = "inner " + name; strings.HasSuffix(name, "/") {
			inner[name] = ""
		}
	}
	for name := range strings.SplitSeq(names, "\n") {
		switch {
		case strings.HasSuffix(name, "/"):
			files[name] = ""
		case strings.HasSuffix(name, gradescopeMetadata):
			files[name] = twoSubmissions
		case isZip(name):
			files[name] = inner.zipped(t)
		default:
			files[name] = name
		}
	}
	return files.zipped(t)
}

func FuzzUnpackedNamesStayInside(f *testing.F) {
	addDownloads(f)
	f.Fuzz(func(t *testing.T, names, innerNames string) {
		content := downloadOf(t, names, innerNames)
		archive, err := zip.NewReader(strings.NewReader(content), int64(len(content)))
		must(t, err)
		files, err := listZip(archive)
		must(t, err)
		d, err := recognise(files, "download", nil)
		if err != nil {
			return
		}
		for _, s := range d.submissions {
			if name := s.students[0].FileName(); !fs.ValidPath(name) || strings.ContainsAny(name, `./\,:`) || len(name) > 240 {
				t.Errorf("%v gets the folder %q", s.students[0], name)
			}
			contents, _ := s.unpacker().unpack(d.platform)
			for name := range contents {
				hidden := strings.Contains("/"+strings.TrimPrefix(name, supersededDir), "/.")
				if !fs.ValidPath(name) || hidden || strings.Contains(name, `\`) || strings.ContainsFunc(name, unicode.IsControl) {
					t.Errorf("%v gets the file %q", s.students[0], name)
				}
			}
		}
	})
}

// An entry's extra field, which we take apart ourselves, may hold another name for it.
func FuzzZipExtraField(f *testing.F) {
	f.Add("bot.py", []byte("up\x0d\x00\x01\x00\x00\x00\x00../up.py"))
	f.Add("Jos\x82\\bot.py", []byte("UT\x01\x00\x00up\xff\xff\x01\x00\x00\x00\x00Zoë/bot.py"))
	f.Fuzz(func(t *testing.T, name string, extra []byte) {
		entry := &zip.File{FileHeader: zip.FileHeader{Name: name, Extra: extra}}
		got := zipName(entry)
		if !utf8.ValidString(got) || (utf8.ValidString(name) && got != name && !strings.Contains(string(extra), got)) {
			t.Errorf("%q with the extra field %q is named %q", name, extra, got)
		}
		files, err := listZip(&zip.Reader{File: []*zip.File{entry}})
		must(t, err)
		for _, listed := range files {
			leaves := slices.Contains(strings.Split(strings.ReplaceAll(got, `\`, "/"), "/"), "..")
			if !fs.ValidPath(listed.path) || (leaves && listed.refused == "") {
				t.Errorf("%q is listed as %+v", got, listed)
			}
		}
	})
}

func FuzzImportingAgainChangesNothing(f *testing.F) {
	addDownloads(f)
	f.Fuzz(func(t *testing.T, names, innerNames string) {
		parent := t.TempDir()
		download, class := filepath.Join(parent, "download.zip"), field{t, filepath.Join(parent, "class")}
		must(t, os.WriteFile(download, []byte(downloadOf(t, names, innerNames)), 0o600))
		first, err := ImportDownload(t.Context(), download, class.dir, Companions{})
		if errors.Is(err, ErrBadInput) {
			return
		}
		must(t, err)
		var folders, listed []string
		for _, s := range first.Submissions {
			folders = append(folders, s.Bot)
		}
		for _, s := range class.roster() {
			listed = append(listed, s.Bot)
		}
		equal(t, "the roster's bots", folders, slices.Compact(listed))
		before := readTree(t, parent)
		for name := range before {
			if bot, _, _ := strings.Cut(strings.TrimPrefix(name, "class/"), "/"); !slices.Contains(folders, bot) && name != "download.zip" && name != "class/roster.csv" {
				t.Errorf("%q is no bot's", name)
			}
		}
		again := class.take(download)
		equal(t, "absent and retired", nil, slices.Concat(again.Absent, again.Retired))
		equal(t, "the files", before, readTree(t, parent))
	})
}

func FuzzGradescopeMetadata(f *testing.F) {
	f.Add(twoSubmissions)
	f.Add("submission_71: &a {':submitters': [{':name': '', ':sid': 1.0}]}\nsubmission_5/x: *a\n")
	f.Fuzz(func(t *testing.T, metadata string) {
		content := tree{"submission_71/bot.py": "", gradescopeMetadata: metadata}.zipped(t)
		archive, err := zip.NewReader(strings.NewReader(content), int64(len(content)))
		must(t, err)
		files, err := listZip(archive)
		must(t, err)
		d, err := recognise(files, "download", nil)
		if err != nil {
			wantError(t, err, gradescopeMetadata)
			return
		}
		for key, s := range d.submissions {
			if strings.Contains(key, "/") || len(s.students) == 0 || slices.ContainsFunc(s.students, func(s Student) bool { return s.Name == "" }) {
				t.Errorf("%q is handed in by %+v", key, s.students)
			}
		}
	})
}

func FuzzRoster(f *testing.F) {
	f.Add(string(EncodeRoster([]Student{{Bot: "a", Name: `=Müller;-"Zoë"`, ID: "007", Email: "z@example.edu", Timing: Timing{Late: true}, Platform: Canvas, version: 9, content: "x1"}})))
	f.Add("Class list\r\n\r\nID\tLate\tBOT\r\n=\"07\"\tNo\tann\r\n")
	f.Add("bot;name\nann;A\nbot;name\nbob;'+B\n")
	f.Add("bot\nZo\xeb\n")
	path := filepath.Join(f.TempDir(), "roster.csv")
	f.Fuzz(func(t *testing.T, text string) {
		read := func(content []byte) ([]Student, error) {
			must(t, os.WriteFile(path, content, 0o600))
			return ReadRoster(path)
		}
		students, err := read([]byte(text))
		if err != nil {
			wantError(t, err, path)
			return
		}
		// An import saves what it has read.
		again, err := read(EncodeRoster(students))
		for i := range students {
			students[i].inCodePage = false // as it is saved in UTF-8
		}
		if err != nil || !slices.Equal(again, students) {
			t.Errorf("%#v come back as %#v, %v", students, again, err)
		}
	})
}

func FuzzGradebook(f *testing.F) {
	for _, book := range []string{canvasBook, moodleBook, germanBook} {
		f.Add(withCells(book, "", "EX"), "")
		f.Add(withCells(book, "3", "-"), "pig bot")
	}
	f.Add("ID;Name;Status;Bewertung;Bestwertung\nTeilnehmer/in101\n", "") // once filled, its one grade looks like a maximum
	path := filepath.Join(f.TempDir(), "gradebook.csv")
	f.Fuzz(func(t *testing.T, text, column string) {
		read := func(text string) (*Gradebook, error) {
			must(t, os.WriteFile(path, []byte(text), 0o600))
			return ReadGradebook(path, column)
		}
		book, err := read(text)
		if err != nil {
			wantError(t, err, path)
			return
		}
		points := map[string]float64{"101": 17.5, "102": 0}
		var grades []Grade
		for _, id := range slices.Sorted(maps.Keys(points)) {
			grades = append(grades, Grade{Student{Bot: id, ID: id, Platform: book.platform}, points[id]})
		}
		filling := book.Fill(grades)
		filled, err := read(book.String())
		if err != nil || len(filled.Rows) != len(book.Rows) || filled.column != book.column || filled.Points != book.Points {
			t.Fatalf("once filled, it is read as %+v, %v; want %+v", filled, err, book)
		}
		graded := 0
		for i, row := range book.Rows {
			n := slices.IndexFunc(book.students, func(s bookRow) bool { return s.index == i })
			for column := range max(len(row.Cells()), len(filled.Rows[i].Cells())) {
				was, now := row.Cell(column), filled.Rows[i].Cell(column)
				if n >= 0 && column == book.column && !strings.EqualFold(was, "EX") {
					if want, due := points[sameID(book.students[n].ID)]; due {
						if got, ok := sheet.Number(now); ok && got == want {
							graded++
							continue
						}
					}
				}
				if was != now {
					t.Errorf("line %d has %q in place of %q", row.Line, now, was)
				}
			}
		}
		if graded != filling.Filled || graded+len(filling.NotInGradebook)+len(filling.Excused) < len(grades) {
			t.Errorf("%d grades are in %q, but it reports %+v", graded, book, filling)
		}
	})
}
