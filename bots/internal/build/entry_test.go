package build

import (
	"errors"
	"testing"

	"github.com/pigarena/pigarena/results"
)

func TestEntry(t *testing.T) {
	t.Parallel()
	const ready, cMain = `say("ready")`, "int main(void)\n{}"
	for _, c := range []struct {
		files files
		want  string
	}{
		{files{"test_bot.py": ""}, "test_bot.py"},
		{files{"deep/down/mine.py": "", "README.md": ready}, "deep/down/mine.py"},
		{files{"Main.py": "", "bot.py": ready}, "Main.py"},
		{files{"player.py": ready, "bot.py": ""}, "player.py"},
		{files{"index.js": "", "util.js": ""}, "index.js"},
		{files{"top.py": "", "lib/util.py": ""}, "top.py"},
		{files{"mine.py": ready, "test_mine.py": ready, "tests/main.py": ready}, "mine.py"},
		{files{"mine.js": "", "node_modules/x/main.js": ""}, "mine.js"},
		{files{"bot.c": "int main(void);", "start.c": cMain}, "start.c"},
		{files{"test.py": "", "README.md": ""}, "test.py"},
		{files{"bot.c": "", "start.c": "int main(void) // starts; here\n{}"}, "start.c"},
		{files{"bot.go": "", "start.go": "func main() {}", "start_test.go": "func main() {}"}, "start.go"},
		{files{"Bot.java": "", "Start.java": "void main(", "StartTest.java": "void main("}, "Start.java"},
	} {
		if got, err := c.files.source(t).Entry(); got.File != c.want || err != nil {
			t.Errorf("%v starts at %q, %v; want %q", c.files, got.File, err, c.want)
		}
	}
}

func TestNoEntryIsGuessed(t *testing.T) {
	t.Parallel()
	for says, f := range map[string]files{
		"could start at any of one.py, two.js": {"one.py": "", "two.js": ""},
		"bot.docx is a document":               {"bot.docx": "", "notes.txt": ""},
		"no program to start":                  {"essay.pdf": "", "notes.txt": ""},
		"if bot.txt is the program, rename it": {"bot.txt": "", "notes.txt": ""},
		"neither a known kind of source file":  {"bot.pdf": ""},
		"is written in Ruby":                   {"bot.rb": ""},
	} {
		_, err := f.source(t).Entry()
		wantFault(t, err, says)
	}
}

func TestAnEmptyFileIsNotBuilt(t *testing.T) {
	t.Parallel()
	_, err := (&Builder{}).Build(t.Context(), files{"bot.py": ""}.source(t))
	wantFault(t, err, "the file bot.py is empty")
}

func TestEntryFaultsAreToldApartWithoutTheirWords(t *testing.T) {
	t.Parallel()
	for mark, f := range map[error]files{
		ErrSeveralEntries: {"one.py": "", "two.js": ""},
		ErrSavedAsText:    {"bot.txt": "", "notes.txt": ""},
		nil:               {"rename.pdf": "", "notes.txt": ""},
	} {
		_, err := f.source(t).Entry()
		fault, ok := errors.AsType[*results.Fault](err)
		if !ok || fault.Kind != results.Crash || err.Error() != fault.Error() {
			t.Errorf("%v gives %q, which is not just a crash", f, err)
		}
		for _, other := range []error{ErrSeveralEntries, ErrSavedAsText} {
			if got := errors.Is(err, other); got != errors.Is(mark, other) {
				t.Errorf("%v: errors.Is(%q) is %t", f, other, got)
			}
		}
	}
}
