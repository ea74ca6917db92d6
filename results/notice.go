package results

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// A NoticeKind names what a Notice tells of. Other packages may add kinds of their own.
type NoticeKind string

// The kinds of notice.
const (
	Excluded  NoticeKind = "excluded"   // the bot does not play
	Demoted   NoticeKind = "demoted"    // it is played more slowly than it promised
	Errs      NoticeKind = "errs"       // its table has positions that lose it the game
	LostGame  NoticeKind = "lost_game"  // a fault cost it a game
	LostBatch NoticeKind = "lost_batch" // faults cost it the rest of a batch
	LostRest  NoticeKind = "lost_rest"  // it ran out of time, which costs it the rest of the tournament
	Doubtful  NoticeKind = "doubtful"   // its folder has another bot, which may be the one that was meant
	Slow      NoticeKind = "slow"       // it holds up the run
	Remark    NoticeKind = "remark"     // no result is affected
)

// A Notice is a fault, an exclusion or a warning, as a value that each view words for itself.
type Notice struct {
	Kind NoticeKind `json:"kind"`
	// Bot is empty for a notice about the whole run.
	Bot string `json:"bot,omitempty"`
	// Fault is the kind of the fault that lies behind it, if one does.
	Fault FaultKind `json:"fault,omitempty"`
	// Message is the cause. It completes a sentence that starts with the bot's name, if there is one.
	Message string `json:"message"`
	// Output is the last that the bot wrote, and Fix says what to try.
	Output string `json:"output,omitempty"`
	Fix    string `json:"fix,omitempty"`
	// Setting names the limit that was met, such as "move-timeout".
	Setting string `json:"setting,omitempty"`
}

// Notice tells of the fault and what it cost. With no kind, it tells of the fault alone.
func (f *Fault) Notice(kind NoticeKind, bot string) Notice {
	return Notice{kind, bot, f.Kind, f.Message, f.Output, f.Advice, f.Setting}
}

var consequences = map[NoticeKind]string{
	Excluded: "is excluded: it ", LostGame: "forfeits a game: it ", LostBatch: "forfeits the rest of a batch: it ",
	Errs: "loses each game in which it errs: it ", LostRest: "forfeits the rest of the tournament: it ",
}

func (n Notice) subject() string { return strings.TrimLeft(n.Bot+" "+consequences[n.Kind], " ") }

// String returns the notice on one line, for a log. People get Lines.
func (n Notice) String() string { return n.subject() + n.reason() }

// Brief returns what the notice says of its bot on one line, with the error that the output buries, but no fix.
func (n Notice) Brief() string {
	text := consequences[n.Kind] + n.Message
	if cause := causeIn(strings.ReplaceAll(n.Output, "\r\n", "\n")); cause != "" && !strings.Contains(text, cause) {
		text += fmt.Sprintf(": %.200s", cause)
	}
	return Printable(text)
}

const outputLead = "; its last output was "

// reason is the one line that Entry and Exclusion hold.
func (n Notice) reason() string {
	const mostQuoted = 400
	text := n.Message
	if output := []rune(n.Output); len(output) > mostQuoted {
		text += outputLead + strconv.Quote("…"+string(output[len(output)-mostQuoted:]))
	} else if len(output) > 0 {
		text += outputLead + strconv.Quote(n.Output)
	}
	if n.Fix != "" {
		text += "; " + n.Fix
	}
	return text
}

// upgrade decodes a reason that was stored without its notice, as record format 1 stores all of them.
func upgrade(kind NoticeKind, bot, reason string) Notice {
	message, rest, _ := strings.Cut(reason, outputLead)
	quoted, err := strconv.QuotedPrefix(rest)
	if err != nil {
		return Notice{Kind: kind, Bot: bot, Message: reason}
	}
	output, _ := strconv.Unquote(quoted) // QuotedPrefix has read it
	if first, whole, several := strings.Cut(output, "\n"); several && strings.HasPrefix(first, "…") {
		output = whole // the first line was cut, perhaps within a path
	}
	fix := strings.TrimPrefix(rest[len(quoted):], "; ")
	return Notice{Kind: kind, Bot: bot, Message: message, Output: output, Fix: fix}
}

// Lines sets the notice out for people: what happened, the error that ended the bot, the end of its
// output, and the fix. All lines but the first are indented, and all are Printable.
func (n Notice) Lines() []string {
	const mostLines = 12
	lines := []string{n.subject() + n.Message}
	if output := strings.NewReplacer("\r\n", "\n", "\t", "    ").Replace(n.Output); strings.TrimSpace(output) != "" {
		quoted := strings.Split(strings.Trim(output, "\r\n"), "\n")
		quoted = quoted[max(0, len(quoted)-mostLines):]
		crashed := cmp.Or(n.Fault, Crash) == Crash || n.Fault == Raised
		if cause := causeIn(output); cause != "" && cause != quoted[0] && crashed {
			lines = append(lines, fmt.Sprintf("  Cause: %.300s", cause))
		}
		for _, line := range quoted {
			lines = append(lines, fmt.Sprintf("  | %.300s", line))
		}
	}
	if n.Fix != "" {
		lines = append(lines, "  Fix: "+n.Fix)
	}
	for i, line := range lines {
		lines[i] = Printable(line)
	}
	return lines
}

var (
	thrown = regexp.MustCompile(
		`(?m)^([\w.$]*(Error|Exception|Interrupt)(: | \[| in thread |$)|panic: |fatal error: ).*`)
	// raised finds Python's errors of any name, by the traceback that leads to them.
	raised   = regexp.MustCompile(`(?m)^  File ".*\n(?: .*\n)*([\pL_][\pL\d_.<>]*(?:: .*)?)$`)
	rejected = regexp.MustCompile(`(?m)^.*:\d+: (fatal )?error: .*`)
)

// causeIn finds the line that a stack trace buries: a runtime's last error, or else a compiler's first.
func causeIn(output string) string {
	if found := raised.FindAllStringSubmatch(output, -1); found != nil {
		return found[len(found)-1][1]
	}
	if found := thrown.FindAllString(output, -1); found != nil {
		return found[len(found)-1]
	}
	return rejected.FindString(output)
}

// Explain gives the entry the notice of its exclusion, its demotion or its errors.
func (e *Entry) Explain(n Notice) {
	n.Bot = e.Name
	e.Cause = &n
	if n.Kind == Excluded {
		e.Excluded = n.reason()
	} else {
		e.Warning = n.reason()
	}
}

// Notice says why the bot is excluded or demoted, or where it errs. Its Kind is empty if none of that holds.
func (e Entry) Notice() Notice {
	switch {
	case e.Cause != nil:
		return *e.Cause
	case e.Excluded != "":
		return upgrade(Excluded, e.Name, e.Excluded)
	case e.Warning != "":
		return upgrade(Demoted, e.Name, e.Warning)
	}
	return Notice{}
}
