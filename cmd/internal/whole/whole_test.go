package whole_test

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/pigarena/pigarena/cmd/internal/whole"
)

func TestAFailedWriteLeavesWhatWasThere(t *testing.T) {
	dir, full := t.TempDir(), errors.New("the disk is full")
	path := filepath.Join(dir, "a")
	half := func(w io.Writer) error { return errors.Join(whole.Bytes([]byte("ha"))(w), full) }
	for _, step := range []struct {
		do   func() error
		err  error
		want string
	}{
		{func() error { return whole.Create(path, 0o600, half) }, full, ""},
		{func() error { return whole.Create(path, 0o600, whole.Bytes([]byte("one"))) }, nil, "one"},
		{func() error { return whole.Create(path, 0o600, whole.Bytes([]byte("two"))) }, fs.ErrExist, "one"},
		{func() error { return whole.Replace(path, half) }, full, "one"},
		{func() error { return whole.Replace(path, whole.Bytes([]byte("two"))) }, nil, "two"},
	} {
		err := step.do()
		got, _ := os.ReadFile(path)
		if files, _ := os.ReadDir(dir); !errors.Is(err, step.err) || string(got) != step.want || len(files) != min(len(got), 1) {
			t.Fatalf("got %v, %q and %v; want %v and %q", err, got, files, step.err, step.want)
		}
	}
}
