package build

import (
	"archive/zip"
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func checkParcel(t *testing.T, dir string) {
	t.Helper()
	source, err := Inspect(dir)
	if err != nil {
		t.Fatal(err)
	}
	var parcel bytes.Buffer
	received := t.TempDir()
	if err = source.pack(&parcel); err == nil {
		err = unpack(parcel.Bytes(), received)
	}
	if _, changed := unpacked(received, source.Hash); err != nil || changed != nil {
		t.Errorf("%q do not arrive: %v", source.files, errors.Join(err, changed))
	}
}

func TestAFileWithAnOddNameReachesAnotherMachine(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("other systems refuse these names")
	}
	checkParcel(t, files{"bot.py": "", "donn\xe9es.txt": "Latin-1", `data\odds.txt`: "from a Windows zip"}.folder(t))
}

// The name is tried as that of a bot's file, which must arrive, and as a forged parcel's, which must stay inside.
func FuzzParcel(f *testing.F) {
	for _, name := range []string{"bot.py", "data/Zoë.txt", "../up.py", "a/../../up.py", "folder/", ".hidden"} {
		f.Add(name)
	}
	f.Fuzz(func(t *testing.T, name string) {
		if len(name) > 200 {
			t.Skip("only slower")
		}
		parent := t.TempDir()
		dir := filepath.Join(parent, "bot")
		var forged bytes.Buffer
		archive := zip.NewWriter(&forged)
		_, err := archive.Create(strings.TrimLeft(name, "/")) // an absolute one could not be watched
		if err = errors.Join(err, archive.Close(), os.Mkdir(dir, 0o700)); err != nil {
			t.Fatal(err)
		}
		_ = unpack(forged.Bytes(), dir) // it may be refused
		if beside, err := os.ReadDir(parent); err != nil || len(beside) != 1 {
			t.Fatalf("%q left its folder: %v, %v", name, beside, err)
		}
		if path := filepath.Join(dir, name); filepath.IsLocal(name) && os.MkdirAll(filepath.Dir(path), 0o700) == nil && os.WriteFile(path, []byte(name), 0o600) == nil {
			checkParcel(t, dir)
		}
	})
}
