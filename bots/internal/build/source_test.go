package build

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pigarena/pigarena/results"
)

// files maps paths to contents.
type files map[string]string

// folder writes the files to a new folder.
func (f files) folder(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	for name, content := range f {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// source copies a lone file as a file, and several as a folder.
func (f files) source(t *testing.T) *Source {
	t.Helper()
	path := f.folder(t)
	for name := range f {
		if len(f) == 1 {
			path = filepath.Join(path, name)
		}
	}
	source, err := Snapshot(path, t.TempDir(), nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(source.Remove)
	return source
}

func wantFault(t *testing.T, err error, says string) {
	t.Helper()
	if fault, ok := errors.AsType[*results.Fault](err); !ok || !strings.Contains(fault.Error(), says) || fault.Advice == "" {
		t.Errorf("got %v, want a fault with advice that says %q", err, says)
	}
}

func TestTheHashCoversContentAlone(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		a, b files
		same bool
	}{
		{files{"a.py": "1"}, files{"renamed.PY": "1"}, true},
		{files{"a.py": "1"}, files{"a.py": "2"}, false},
		{files{"a.c": "1"}, files{"a.cpp": "1"}, false},
		{files{"a.py": "1", "b.py": "2"}, files{"a.py": "1", "c.py": "2"}, false},
		{files{"a.py": "1", "b.py": "2"}, files{"a.py": "12", "b.py": ""}, false},
		{files{"a.py": "1", "data/table.txt": "2"}, files{"a.py": "1", "data/table.txt": "3"}, false},
		{files{"a.py": "1", ".git/HEAD": "2", "__pycache__/a.pyc": ""}, files{"a.py": "1", "env/pyvenv.cfg": "", "env/lib/x.py": ""}, true},
	} {
		if same := c.a.source(t).Hash == c.b.source(t).Hash; same != c.same {
			t.Errorf("%v and %v: same hash is %t", c.a, c.b, same)
		}
	}
}

func TestLinksOutOfTheFolderAreNoPartOfABot(t *testing.T) {
	t.Parallel()
	class := files{"ada/main.c": "", "adam/secret.c": ""}.folder(t)
	for link, target := range map[string]string{"inside.c": "main.c", "rival.c": "../adam/secret.c", "rivals": "../adam", "loop.c": "loop.c"} {
		if err := os.Symlink(target, filepath.Join(class, "ada", link)); err != nil {
			t.Skip("needs symbolic links: ", err)
		}
	}
	if source, err := Inspect(filepath.Join(class, "ada")); err != nil || !slices.Equal(source.files, []string{"inside.c", "main.c"}) {
		t.Errorf("got %+v, %v", source, err)
	}
	_, err := Inspect(filepath.Join(class, "ada", "loop.c"))
	wantFault(t, err, "is missing")
}

func TestAHugeBotIsRefused(t *testing.T) {
	t.Parallel()
	dir := files{"main.py": "", "data": ""}.folder(t)
	if err := os.Truncate(filepath.Join(dir, "data"), maxBytes+1); err != nil {
		t.Fatal(err)
	}
	_, err := Inspect(dir)
	wantFault(t, err, "larger than 512 MiB")
}
