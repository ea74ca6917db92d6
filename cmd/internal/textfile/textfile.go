// Package textfile reads small text files as editors, shells and spreadsheets really save them.
package textfile

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

// Read returns a file of at most limit bytes as UTF-8, without a byte-order
// mark and with plain newlines. It reads UTF-8, UTF-16 and Windows-1252.
func Read(path string, limit int) (string, error) {
	text, err := ReadVerbatim(path, limit)
	newlines := strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n")
	return newlines.Replace(strings.TrimLeft(text, ByteOrderMark)), err
}

// ByteOrderMark starts many files that were saved on Windows.
const ByteOrderMark = "\uFEFF"

// ReadVerbatim is Read, but keeps the line ends and any byte-order mark.
func ReadVerbatim(path string, limit int) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	raw, err := io.ReadAll(io.LimitReader(file, int64(limit)+1))
	if err := cmp.Or(err, file.Close()); err != nil {
		return "", err
	}
	if len(raw) > limit {
		return "", fmt.Errorf("%s is larger than the limit of %d bytes: is it the right file?", path, limit)
	}
	if bytes.HasPrefix(raw, []byte("PK\x03\x04")) {
		return "", fmt.Errorf("%s is not a text file but a zip or a workbook: save it as text, or a sheet as CSV", path)
	}
	guess := guessEncoding(raw)
	decoded, err := guess.NewDecoder().Bytes(raw)
	if err != nil || bytes.IndexByte(decoded, 0) >= 0 {
		return "", fmt.Errorf("%s is not a text file: save it as UTF-8 text", path)
	}
	// A decoder puts U+FFFD for what it cannot read, and a gradebook would be written back so.
	if again, err := guess.NewEncoder().Bytes(decoded); err != nil || !bytes.Equal(again, raw) {
		return "", fmt.Errorf("%s is cut short, or is none of UTF-8, UTF-16 and Windows-1252: "+
			"save it again as UTF-8", path)
	}
	return string(decoded), nil
}

func guessEncoding(raw []byte) encoding.Encoding {
	wide := len(raw) >= 2 && len(raw)%2 == 0
	switch {
	case bytes.HasPrefix(raw, []byte{0xFF, 0xFE}), wide && raw[0] != 0 && raw[1] == 0:
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case bytes.HasPrefix(raw, []byte{0xFE, 0xFF}), wide && raw[0] == 0 && raw[1] != 0:
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	case bytes.HasPrefix(raw, []byte(ByteOrderMark)), utf8.Valid(raw):
		return unicode.UTF8
	default:
		return charmap.Windows1252
	}
}
