package render_test

import (
	"strings"
	"testing"

	"github.com/pigarena/pigarena/results/internal/render"
)

func TestANoteShowsItsDetailsLineForLine(t *testing.T) {
	for markdown, want := range map[bool]string{
		false: "Title\n\nplain\nfailed\n  | *a*\\x1b\\nb\n```",
		true:  "Title\n\n- plain\n- failed\n  ``````\n    | *a*\\x1b\\nb\n  ```\n  ``````",
	} {
		page := render.Page{Markdown: markdown}
		page.Block("Title")
		page.Block()
		page.Block()
		page.Note("plain")
		page.Note("failed", "  | *a*\x1b\nb", "```")
		if got := strings.Join(page.Lines, "\n"); got != want {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
	}
}
