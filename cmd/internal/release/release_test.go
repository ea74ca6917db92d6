package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

func check(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func writeFile(t *testing.T, path string, content []byte, mode fs.FileMode) {
	t.Helper()
	check(t, os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, content, mode))
}

// An entry is a file as an archive has it.
type entry struct {
	Name     string
	Mode     fs.FileMode
	Modified time.Time
	Content  []byte
}

func readTarGz(t *testing.T, archive []byte) (entries []entry) {
	t.Helper()
	plain, err := gzip.NewReader(bytes.NewReader(archive))
	check(t, err)
	for reader := tar.NewReader(plain); ; {
		header, err := reader.Next()
		if errors.Is(err, io.EOF) {
			return entries
		}
		check(t, err)
		content, err := io.ReadAll(reader)
		check(t, err)
		entries = append(entries, entry{header.Name, header.FileInfo().Mode(), header.ModTime, content})
	}
}

func readZip(t *testing.T, archive []byte) (entries []entry) {
	t.Helper()
	reader, err := zip.NewReader(bytes.NewReader(archive), int64(len(archive)))
	check(t, err)
	for _, f := range reader.File {
		content, err := fs.ReadFile(reader, f.Name)
		check(t, err)
		entries = append(entries, entry{f.Name, f.Mode(), f.Modified, content})
	}
	return entries
}

func TestArchivesKeepTheFilesAndNotTheTimeZone(t *testing.T) {
	committed := time.Date(2026, 3, 1, 23, 30, 0, 0, time.UTC)
	files := []file{{"pigarena", 0o755, []byte("program")}, {"docs/rules.md", 0o644, []byte("rules")}}
	want := []entry{{"pig/pigarena", 0o755, committed, []byte("program")}, {"pig/docs/rules.md", 0o644, committed, []byte("rules")}}
	for _, format := range []struct {
		name  string
		write func(bundle, io.Writer) error
		read  func(*testing.T, []byte) []entry
	}{{"tar.gz", bundle.writeTarGz, readTarGz}, {"zip", bundle.writeZip, readZip}} {
		var here, there bytes.Buffer
		check(t, format.write(bundle{"pig", committed, files}, &here),
			format.write(bundle{"pig", committed.In(time.FixedZone("east", 9*3600)), files}, &there))
		if diff := cmp.Diff(want, format.read(t, here.Bytes())); diff != "" {
			t.Errorf("%s (-want +got):\n%s", format.name, diff)
		}
		if !bytes.Equal(here.Bytes(), there.Bytes()) {
			t.Errorf("%s depends on the time zone", format.name)
		}
	}
}

func TestParseTargets(t *testing.T) {
	got, err := parseTargets("windows/arm64,linux/amd64,windows/arm64")
	if want := []target{{"linux", "amd64"}, {"windows", "arm64"}}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
	for _, list := range []string{"", "linux", "linux/amd64,", "linux/amd64,plan9/386"} {
		if got, err := parseTargets(list); err == nil {
			t.Errorf("%q gives %v, want an error", list, got)
		}
	}
}

func TestLicencesAreThoseOfTheLinkedCode(t *testing.T) {
	dir := t.TempDir()
	want := []string{"License.txt", "NOTICE", "THIRD_PARTY_LICENSES/Sun", "a/COPYING", "a/b/LICENSE"}
	for _, name := range append([]string{"README.md", "license.go", "unlinked/LICENSE", "a/b/testdata/LICENSE"}, want...) {
		writeFile(t, filepath.Join(dir, name), nil, 0o644)
	}
	licences, err := module{dir, []string{"a/b", "."}}.licences()
	check(t, err)
	var got []string
	for _, licence := range licences {
		got = append(got, licence.path)
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if _, err := (module{t.TempDir(), []string{"."}}).licences(); err == nil {
		t.Error("a module without a licence would be shipped")
	}
}
