package lang_test

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/pigarena/pigarena/bots/internal/lang"
)

// The text is tried as a whole notebook, and as the code of a cell in both of the format's spellings.
func FuzzNotebooks(f *testing.F) {
	f.Add("HOLD_AT = 20\ndef choose():\n\treturn \"é\\\"\"\n")
	f.Add(`{"cells":[{"cell_type":"markdown","source":["A = 1"]},{"source":["B = 2\n","C = 3"],"cell_type":"code"}]}`)
	f.Add(`{"cells":[{"cell_type":"code","source":null},{"cell_type":"code","source":"\u0041 = 1"},{}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		notebooks := []string{text}
		for _, source := range []any{text, strings.SplitAfter(text, "\n")} {
			quoted, _ := json.Marshal(source)
			notebook := `{"cells":[{"cell_type":"raw","source":"A = 1"},{"cell_type":"code","source":` + string(quoted) + `}]}`
			if code, err := lang.NotebookCode([]byte(notebook)); err != nil || (utf8.ValidString(text) && code != text+"\n") {
				t.Errorf("%s has the code %q: %v", notebook, code, err)
			}
			notebooks = append(notebooks, notebook)
		}
		for _, notebook := range notebooks {
			_, unreadable := lang.NotebookCode([]byte(notebook))
			for _, c := range lang.FindConstants("bot.ipynb", []byte(notebook)) {
				tuned := notebook[:c.Start] + "987654" + notebook[c.End:]
				if code, err := lang.NotebookCode([]byte(tuned)); unreadable == nil && (err != nil || !strings.Contains(code, "987654")) {
					t.Errorf("with another %s, %s has the code %q: %v", c.Name, tuned, code, err)
				}
			}
		}
	})
}
