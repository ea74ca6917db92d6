// Package textfile reads small text files as editors, shells and spreadsheets really save them.
package textfile

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
)

// ByteOrderMark starts many files that were saved on Windows.
const ByteOrderMark = "\uFEFF"

// ErrTooLarge is part of the error for a file past its limit.
var ErrTooLarge = errors.New("larger than the limit")

// Read returns a file of at most limit bytes as UTF-8, without a byte-order
// mark and with plain newlines. It reads UTF-8, UTF-16 and Windows-1252.
func Read(path string, limit int) (string, error) {
	file, err := ReadVerbatim(path, limit)
	text := file.Decode(file.Bytes)
	if file.InCodePage && strings.ContainsRune(text, utf8.RuneError) {
		return "", undecodable(path)
	}
	newlines := strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n")
	return newlines.Replace(strings.TrimLeft(text, ByteOrderMark)), err
}

// A Verbatim file can be cut at its ASCII characters and written back, whatever its other bytes mean.
type Verbatim struct {
	Bytes      string // the file's own, except that UTF-16 has become UTF-8
	InCodePage bool   // it is not Unicode, and nothing says which code page it is in
}

// ReadVerbatim reads a file of at most limit bytes.
func ReadVerbatim(path string, limit int) (Verbatim, error) {
	file, err := os.Open(path)
	if err != nil {
		return Verbatim{}, err
	}
	raw, err := io.ReadAll(io.LimitReader(file, int64(limit)+1))
	if err := cmp.Or(err, file.Close()); err != nil {
		return Verbatim{}, err
	}
	if len(raw) > limit {
		return Verbatim{}, fmt.Errorf("%s is %w of %d bytes: is it the right file?", path, ErrTooLarge, limit)
	}
	if bytes.HasPrefix(raw, []byte("PK\x03\x04")) {
		return Verbatim{}, fmt.Errorf("%s is not a text file but a zip or a workbook: "+
			"save it as text, or a sheet as CSV", path)
	}
	found, isUnicode := encodingOf(raw)
	text := raw
	if isUnicode {
		text, err = found.NewDecoder().Bytes(raw)
	}
	if err != nil || bytes.IndexByte(text, 0) >= 0 {
		return Verbatim{}, fmt.Errorf("%s is not a text file: save it as UTF-8 text", path)
	}
	// A decoder puts U+FFFD for what it cannot read, and a gradebook would be written back so.
	if again, _ := found.NewEncoder().Bytes(text); isUnicode && (!bytes.Equal(again, raw) || !utf8.Valid(text)) {
		return Verbatim{}, undecodable(path)
	}
	return Verbatim{string(text), !isUnicode}, nil
}

func undecodable(path string) error {
	return fmt.Errorf("%s is cut short, or is none of UTF-8, UTF-16 and Windows-1252: save it again as UTF-8", path)
}

// Decode returns a part of the file as UTF-8. Any code page is read as Windows-1252.
func (v Verbatim) Decode(part string) string {
	if v.InCodePage {
		part, _ = charmap.Windows1252.NewDecoder().String(part) // it has a character for every byte
	}
	return part
}

// IsUnicode tells a name in UTF-8 from one in a code page.
func IsUnicode(name string) bool {
	_, isUnicode := encodingOf([]byte(name))
	return isUnicode
}

// encodingOf asks the library, which decides as a browser does. That looks at 1 KiB, less its last character,
// so it is shown the text from where it stops being ASCII, and no HTML, which it would obey. It knows UTF-16 without
// a mark only if it is told.
func encodingOf(raw []byte) (_ encoding.Encoding, isUnicode bool) {
	from := max(0, slices.IndexFunc(raw, func(b byte) bool { return b >= utf8.RuneSelf })-1)
	told := map[int]string{0: "text/plain; charset=utf-16be", 1: "text/plain; charset=utf-16le"}
	window := bytes.ReplaceAll(raw[from:min(len(raw), from+1024)], []byte("<"), []byte(" "))
	found, name, _ := charset.DetermineEncoding(append(window, '\n'), told[bytes.IndexByte(raw, 0)])
	return found, strings.HasPrefix(name, "utf-")
}
