package course

import (
	"archive/zip"
	"bytes"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/unicode/norm"

	"github.com/pigarena/pigarena/bots"
)

// A tree is files by their paths. A path that ends in a slash is a folder.
type tree map[string]string

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t *testing.T, what string, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty(), cmpopts.IgnoreUnexported(Student{})); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func wantError(t *testing.T, err error, phrase string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), phrase) {
		t.Errorf("got the error %v, want one with %q", err, phrase)
	}
}

// zipped returns a zip's bytes. The odd entries are headers alone, which may claim anything.
func (files tree) zipped(t *testing.T, odd ...*zip.FileHeader) string {
	t.Helper()
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		entry, err := archive.CreateHeader(&zip.FileHeader{Name: name, NonUTF8: true})
		must(t, err)
		_, err = entry.Write([]byte(files[name]))
		must(t, err)
	}
	for _, header := range odd {
		_, err := archive.CreateRaw(header)
		must(t, err)
	}
	must(t, archive.Close())
	return out.String()
}

func (files tree) writeIn(t *testing.T, dir string) string {
	t.Helper()
	for name, text := range files {
		path := filepath.Join(dir, name)
		if strings.HasSuffix(name, "/") {
			must(t, os.MkdirAll(path, 0o750))
		} else {
			must(t, os.MkdirAll(filepath.Dir(path), 0o750), os.WriteFile(path, []byte(text), 0o600))
		}
	}
	return dir
}

func saved(t *testing.T, text string) string {
	t.Helper()
	return filepath.Join(tree{"file": text}.writeIn(t, t.TempDir()), "file")
}

func readTree(t *testing.T, dir string) tree {
	t.Helper()
	files := tree{}
	must(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := os.ReadFile(filepath.Join(dir, name))
		files[name] = string(text)
		return err
	}))
	return files
}

// A field is a folder to import into, alone in its parent.
type field struct {
	t   *testing.T
	dir string
}

func newField(t *testing.T) field { return field{t, filepath.Join(t.TempDir(), "class")} }

func (f field) take(download string) *Import {
	f.t.Helper()
	outcome, err := ImportDownload(f.t.Context(), download, f.dir, Companions{})
	must(f.t, err)
	return outcome
}

func (f field) takeZip(files tree, odd ...*zip.FileHeader) *Import {
	f.t.Helper()
	return f.take(saved(f.t, files.zipped(f.t, odd...)))
}

// wantFiles compares everything but the rosters.
func (f field) wantFiles(want tree) {
	f.t.Helper()
	got := readTree(f.t, f.dir)
	maps.DeleteFunc(got, func(name, _ string) bool { return strings.Contains(name, bots.RosterFile) })
	equal(f.t, "the field", want, got)
}

func (f field) roster() []Student {
	f.t.Helper()
	students, err := ReadRoster(filepath.Join(f.dir, bots.RosterFile))
	must(f.t, err)
	return students
}

func wantChanges(t *testing.T, outcome *Import, want map[string]Change) {
	t.Helper()
	got := map[string]Change{}
	for _, s := range outcome.Submissions {
		got[s.Bot] = s.Change
	}
	equal(t, "changes", want, got)
}

func wantNote(t *testing.T, s Imported, phrase string) {
	t.Helper()
	if !strings.Contains(strings.Join(s.Notes, "\n"), phrase) {
		t.Errorf("%s has the notes %q, want one with %q", s.Bot, s.Notes, phrase)
	}
}

// packings return the path of a download, as it reaches an instructor.
var packings = map[string]func(*testing.T, tree) string{
	"zipped":   func(t *testing.T, files tree) string { return saved(t, files.zipped(t)) },
	"unpacked": func(t *testing.T, files tree) string { return files.writeIn(t, t.TempDir()) },
	"zipped again on macOS": func(t *testing.T, files tree) string {
		packed := tree{"export/": "", "export/.DS_Store": ""}
		for name, text := range files {
			packed["export/"+norm.NFD.String(name)], packed["__MACOSX/export/._"+name] = text, "fork"
		}
		return saved(t, packed.zipped(t))
	},
	"zipped again on Windows": func(t *testing.T, files tree) string {
		packed := tree{`export\Thumbs.db`: "", `export\desktop.ini`: ""}
		for name, text := range files {
			name, err := charmap.CodePage850.NewEncoder().String(strings.ReplaceAll("export/"+name, "/", `\`))
			must(t, err)
			packed[name] = text
		}
		return saved(t, packed.zipped(t))
	},
}
