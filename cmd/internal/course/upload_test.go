package course

import (
	"archive/zip"
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func uploadedZip(namesAndTexts ...string) File {
	var zipped bytes.Buffer
	archive := zip.NewWriter(&zipped)
	for i := 0; i < len(namesAndTexts); i += 2 {
		entry, _ := archive.Create(namesAndTexts[i])
		_, _ = entry.Write([]byte(namesAndTexts[i+1]))
	}
	_ = archive.Close()
	return File{"Work.ZIP", zipped.Bytes()}
}

func TestAnUploadIsTidiedOrRefused(t *testing.T) {
	code := []byte("code")
	for want, files := range map[string][]File{
		"[bot.py]":                 {{"bot (2).py", code}},
		"[mine.py]":                {{"mine.py.txt", code}, {".DS_Store", code}},
		"[bot.py data/table.txt]":  {uploadedZip("hw/bot.py", "a", "hw/data/table.txt", "b", "__MACOSX/hw/._bot.py", "c", "../out.py", "d")},
		"it has no files":          {{".hidden", code}},
		"limit of 1.0 KiB":         {uploadedZip("bot.py", strings.Repeat(" ", 5000))},
		"both a file and a folder": {uploadedZip("a", "1", "a/b.py", "2")},
		"leads outside its folder": {{`..\bot.py`, code}},
	} {
		parcel, err := Unpack(files, 1<<10)
		got := fmt.Sprint(err)
		if err == nil {
			var names []string
			for _, f := range parcel.Files() {
				names = append(names, f.Name)
			}
			got = fmt.Sprint(names)
		}
		if !strings.Contains(got, want) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

// FuzzUnpack holds whatever is taken to being the same after it has been stored, and after it has been written out.
func FuzzUnpack(f *testing.F) {
	f.Add("bot.py", []byte("code"))
	f.Add("a.zip", uploadedZip("hw/bot.py", "a", "hw/lib/b.py", "b").Content)
	f.Fuzz(func(t *testing.T, name string, content []byte) {
		parcel, err := Unpack([]File{{name, content}}, 1<<16)
		if err != nil {
			return
		}
		stored, err := OpenParcel(parcel.Zip())
		if err != nil || !bytes.Equal(stored.Zip(), parcel.Zip()) {
			t.Fatalf("it is another after storing: %v", err)
		}
		dir := t.TempDir()
		if err := stored.Write(dir); err != nil {
			t.Fatal(err)
		}
		for _, file := range parcel.Files() {
			if written, err := os.ReadFile(filepath.Join(dir, file.Name)); err != nil || !bytes.Equal(written, file.Content) {
				t.Fatalf("%q is another on the disk: %v", file.Name, err)
			}
		}
	})
}
