package textfile_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"

	"github.com/pigarena/pigarena/cmd/internal/textfile"
)

func FuzzEncodings(f *testing.F) {
	for _, content := range []string{"Zoë,李\r\n", "Zo\xeb\r", "\xff\xfea\x00", "\x00a\x00b", "\xef\xbb\xbfseed\n", "PK\x03\x04", "\xff\xfea"} {
		f.Add(content)
	}
	path := filepath.Join(f.TempDir(), "text")
	f.Fuzz(func(t *testing.T, content string) {
		read := func(content string) (string, error) {
			if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
				t.Fatal(err)
			}
			return textfile.Read(path, len(content))
		}
		text, err := read(content)
		if err != nil {
			return
		}
		if !utf8.ValidString(text) || strings.Contains(text, "\x00") {
			t.Fatalf("%q is read as %q", content, text)
		}
		// U+FFFD is what a decoder puts for bytes that it has lost.
		if strings.Contains(text, "\uFFFD") && !strings.Contains(content, "\uFFFD") && !strings.Contains(content, "\xff\xfd") && !strings.Contains(content, "\xfd\xff") {
			t.Errorf("%q is silently read as %q", content, text)
		}
		marked := textfile.ByteOrderMark + text
		little, _ := unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewEncoder().String(marked)
		big, _ := unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM).NewEncoder().String(marked)
		for _, saved := range []string{marked, little, big} {
			if got, err := read(saved); got != text || err != nil {
				t.Errorf("%q saved as %q is read as %q, %v", marked, saved, got, err)
			}
		}
	})
}
