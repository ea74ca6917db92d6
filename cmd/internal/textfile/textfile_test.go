package textfile_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pigarena/pigarena/cmd/internal/textfile"
)

func read(t *testing.T, raw string, limit int) (string, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "file.txt")
	if err := os.WriteFile(path, []byte(raw), 0o600); err != nil {
		t.Fatal(err)
	}
	return textfile.Read(path, limit)
}

func TestEveryWayOfSavingReadsTheSame(t *testing.T) {
	for name, raw := range map[string]string{
		"UTF-8":                "é€\n\nb",
		"a byte-order mark":    "\uFEFFé€\n\nb",
		"two byte-order marks": "\uFEFF\uFEFFé€\n\nb",
		"CRLF":                 "é€\r\n\r\nb",
		"CRLF converted twice": "é€\r\r\n\r\r\nb",
		"CR":                   "é€\r\rb",
		"Windows-1252":         "\xe9\x80\r\n\r\nb",
		"UTF-16LE":             "\xff\xfe\xe9\x00\xac\x20\r\x00\n\x00\n\x00b\x00",
		"UTF-16LE, unmarked":   "\xe9\x00\xac\x20\n\x00\n\x00b\x00",
		"UTF-16BE":             "\xfe\xff\x00\xe9\x20\xac\x00\n\x00\n\x00b",
		"UTF-16BE, unmarked":   "\x00\xe9\x20\xac\x00\n\x00\n\x00b",
	} {
		if got, err := read(t, raw, 100); got != "é€\n\nb" || err != nil {
			t.Errorf("%s reads as %q, %v", name, got, err)
		}
	}
}

func TestAnAccentIsReadRightlyWhereverItStands(t *testing.T) {
	long := strings.Repeat("plain\n", 500)
	for raw, want := range map[string]string{
		long + "é": long + "é", long + "\xe9": long + "é", "é": "é", strings.Repeat("李", 700): strings.Repeat("李", 700),
		"a\xff\xfe": "aÿþ", "\xe9 <meta charset=utf-8>": "é <meta charset=utf-8>", "é <meta charset=latin1>": "é <meta charset=latin1>",
	} {
		if got, err := read(t, raw, 9000); got != want || err != nil {
			t.Errorf("%q reads as %q, %v", raw, got, err)
		}
	}
}

func TestSizesUpToTheLimitAreRead(t *testing.T) {
	for _, text := range []string{"", "a", "12345"} {
		if got, err := read(t, text, 5); got != text || err != nil {
			t.Errorf("%q reads as %q, %v", text, got, err)
		}
	}
}

func TestWrongFilesAreRefused(t *testing.T) {
	for raw, says := range map[string]string{
		"123456789":                     "file.txt is larger than the limit of 8 bytes",
		"\xff\xfea\x00b":                "file.txt is cut short",
		"\uFEFFZo\xc3":                  "file.txt is cut short",
		"M\x81ller":                     "none of UTF-8, UTF-16 and Windows-1252",
		"PK\x03\x04\x00\x00":            "file.txt is not a text file",
		"\xff\xfe\x00\x00a\x00\x00\x00": "save it as UTF-8",
	} {
		if _, err := read(t, raw, 8); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("%q: got %v, want %q", raw, err, says)
		}
	}
	if _, err := textfile.Read(filepath.Join(t.TempDir(), "nothing"), 8); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing file gives %v", err)
	}
}
