package textfile

import (
	"slices"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/traditionalchinese"
)

// codePages are those in which spreadsheets save a CSV file.
var codePages = []encoding.Encoding{
	charmap.Windows1250, charmap.Windows1251, charmap.Windows1253, charmap.Windows1254, charmap.Windows1255,
	charmap.Windows1256, charmap.Windows1257, charmap.Windows1258, charmap.Windows874, charmap.Macintosh,
	japanese.ShiftJIS, korean.EUCKR, simplifiedchinese.GBK, traditionalchinese.Big5,
}

// Spellings returns all that Decode may make of a text that is in the file. So a name can be found with no guess
// at the code page.
func (v Verbatim) Spellings(text string) []string {
	spellings := []string{text}
	if !v.InCodePage {
		return spellings
	}
	for _, page := range codePages {
		if saved, err := page.NewEncoder().String(text); err == nil && !slices.Contains(spellings, v.Decode(saved)) {
			spellings = append(spellings, v.Decode(saved))
		}
	}
	return spellings
}
