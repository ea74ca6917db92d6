package results_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/pigarena/pigarena/results"
)

const traceback = `Traceback (most recent call last):
  File "bot.py", line 3, in <module>
    hold(x)
         ^
NameError: name 'x' is not defined`

func TestANoticeIsSetOutWithItsCauseFirst(t *testing.T) {
	t.Parallel()
	fault := results.Fault{Kind: results.Crash, Message: "exited with status 1", Output: traceback, Advice: "mend it"}
	want := []string{
		"ada is excluded: it exited with status 1",
		"  Cause: NameError: name 'x' is not defined",
		"  | Traceback (most recent call last):",
		`  |   File "bot.py", line 3, in <module>`,
		"  |     hold(x)",
		"  |          ^",
		"  | NameError: name 'x' is not defined",
		"  Fix: mend it",
	}
	if diff := cmp.Diff(want, fault.Notice(results.Excluded, "ada").Lines()); diff != "" {
		t.Error(diff)
	}
}

func TestTheCauseIsFoundInEachLanguage(t *testing.T) {
	t.Parallel()
	frames := strings.Repeat("\n\tat a frame", 20)
	for output, want := range map[string]string{
		"KeyError: 1\n\nDuring handling of it:\n\n" + traceback:                       "NameError: name 'x' is not defined",
		"Traceback:\r\n  raise KeyError\r\nKeyError\r\n":                              "KeyError",
		"Traceback:\njson.decoder.JSONDecodeError: Expecting value":                   "json.decoder.JSONDecodeError: Expecting value",
		"bot.js:3\nthrow new Error(x)\n^\n\nReferenceError: x is not defined\n  at f": "ReferenceError: x is not defined",
		`Exception in thread "main" java.lang.ArithmeticException` + frames:           `Exception in thread "main" java.lang.ArithmeticException`,
		"panic: runtime error: index out of range" + frames:                           "panic: runtime error: index out of range",
		"bot.c:3:5: error: expected ';'" + frames + "\nbot.c:9:1: error: at the end":  "bot.c:3:5: error: expected ';'",
		traceback + "\n\n  File \"bot.py\"\n    raise\nBadTable: too short\nmore":     "BadTable: too short",
		"  File \"bot.py\"\n    next(it)\nStopIteration":                              "StopIteration",
		"panic: it comes first already\n\tat a frame":                                 "",
		"thinking\nErrors so far: 0":                                                  "",
	} {
		got, _ := strings.CutPrefix(results.Notice{Output: output}.Lines()[1], "  Cause: ")
		if strings.HasPrefix(got, "  | ") {
			got = ""
		}
		if got != want {
			t.Errorf("in %q the cause is %q, want %q", output, got, want)
		}
	}
	if lines := (results.Notice{Fault: results.Timeout, Output: traceback}).Lines(); strings.Contains(lines[1], "Cause") {
		t.Errorf("an error that the bot survived is called the cause of its timeout: %q", lines)
	}
}

func TestANoticeStaysTextAndShort(t *testing.T) {
	t.Parallel()
	lines := results.Notice{Bot: "a\nb", Message: "said \x1b[2J", Output: strings.Repeat("\x07"+strings.Repeat("x", 500)+"\n", 50)}.Lines()
	if text := strings.Join(lines, ""); len(lines) != 13 || len(text) > 4000 || text != results.Printable(text) {
		t.Errorf("%d lines: %q", len(lines), text)
	}
}

func TestAReasonStoredWithoutItsNoticeGivesTheSameOne(t *testing.T) {
	t.Parallel()
	for _, want := range []results.Notice{
		{Kind: results.Excluded, Bot: "ada", Message: "exited", Output: traceback, Fix: "mend it; or not"},
		{Kind: results.Demoted, Bot: "ada", Message: "faulted", Output: `"; its last output was "`},
		{Kind: results.Excluded, Bot: "ada", Message: "is missing"},
	} {
		entry := results.Entry{Name: "ada"}
		entry.Explain(want)
		entry.Cause = nil
		if got := entry.Notice(); got != want {
			t.Errorf("got %#v, want %#v", got, want)
		}
	}
	long := results.Entry{Name: "ada"}
	long.Explain(results.Notice{Kind: results.Excluded, Message: "exited", Output: strings.Repeat("/teacher", 60) + "\n" + traceback})
	if long.Cause = nil; long.Notice().Output != traceback {
		t.Errorf("the line that was cut within a path is kept: %q", long.Notice().Output)
	}
}
