// Package contest holds the use cases that run bots: opening a field, and running, resuming and verifying a
// tournament, under real names or pseudonyms. Each takes a typed config and reports typed events, so a command
// and a web handler call it alike. Any number may run in one process.
package contest

import (
	"fmt"
	"io"
	"strings"
	"sync/atomic"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/arena/cluster"
	"github.com/pigarena/pigarena/bots"
	"github.com/pigarena/pigarena/results"
)

// A Setup says which bots to run, and how. The zero value runs none, and reports nothing.
type Setup struct {
	// Bots and the entries of the folders in Fields are entered. For a record, they say where its bots are now.
	Bots        []bots.Spec
	Fields      []string
	Against     []bots.Spec                // if set, the others meet only these
	Sandbox     bots.Sandbox               // empty for auto, or for a record of one's own, as recorded
	AllowRead   []string                   // what confined bots may read
	Secrets     []string                   // what they may not, besides this package's own files
	Logs        string                     // if set, a folder for what the bots print
	Log         func(bot string) io.Writer // if set, takes the place of Logs
	Workers     int                        // 0 for the default
	Key, KeyDir string                     // the file of the pseudonyms: by default in KeyDir, or beside the record
	Hub         *cluster.Hub               // if set, its workers play
	Cleanup     func(remove func())        // as in bots.Options; a result's bots count too
	BuildAfresh bool                       // likewise
	Replace     map[string][]byte          // likewise
	Keep        string                     // likewise
	Barred      map[string]*results.Fault  // by name, bots that are excluded without another trial
	Events
}

// Events are told what happens on the way. Any may be nil, and calls may overlap.
type Events struct {
	OnNotice   func(results.Notice)
	OnProgress func(arena.Progress)
	OnPlan     func(Plan) // is told what a record is about to have run, as it may be anybody's
	OnActivity func(cluster.Activity)
}

// Notify reports a notice.
func (e Events) Notify(notice results.Notice) {
	if e.OnNotice != nil {
		e.OnNotice(notice)
	}
}

// Counter returns a function to call as each of a stage's parts is done.
func (e Events) Counter(stage arena.Stage, total int) func() {
	var done atomic.Int64
	return func() {
		if e.OnProgress != nil {
			e.OnProgress(arena.Progress{Stage: stage, Done: done.Add(1), Total: int64(total)})
		}
	}
}

// The kinds of notice that this package adds.
const (
	KeyMade       results.NoticeKind = "key_made"
	GuessableSeed results.NoticeKind = "guessable_seed"
	LateEntry     results.NoticeKind = "late_entry"
	LateWork      results.NoticeKind = "late_work" // a student's latest version does not play, as it was late
	Broken        results.NoticeKind = "broken"    // nor as it cannot, where an earlier one can
)

// Remark reports something about the whole run. setting names the one that it concerns, if any.
func (e Events) Remark(setting, format string, args ...any) {
	e.Notify(results.Notice{Kind: results.Remark, Message: fmt.Sprintf(format, args...), Setting: setting})
}

// A Refusal is an error in what the caller asked for. The caller knows how its users would mend that.
type Refusal struct {
	Code    Code
	Subject string // the record or the bot that the Code is about
	Err     error
}

func (r *Refusal) Error() string { return r.Err.Error() }
func (r *Refusal) Unwrap() error { return r.Err }

// A Code is a kind of Refusal.
type Code string

// The codes. Those for a recorded bot that has changed or gone are the verbs that it prevents.
const (
	Invalid        Code = "invalid"
	NoRecord       Code = "no record"
	NotARecord     Code = "not a record"
	Unreadable     Code = "unreadable"
	RecordExists   Code = "record exists"
	NoRecordFolder Code = "no record folder"
	Unwritable     Code = "unwritable"
	Unfinished     Code = "unfinished"
	NoKey          Code = "no key"
	NoSeed         Code = "no seed"
	NothingToRead  Code = "nothing to read"
	MissingBot     Code = "missing bot"
	LoneBot        Code = "lone bot"
	CannotPlay     Code = "cannot play"
	NoStudents     Code = "no students"
	NoResponse     Code = "no response"
	NoGames        Code = "no games"
	CannotResume   Code = "resume"
	CannotGrade    Code = "grade"
	CannotRerun    Code = "rerun"
)

// Refuse returns a Refusal.
func Refuse(code Code, subject, format string, args ...any) error {
	return &Refusal{code, subject, fmt.Errorf(format, args...)}
}

// AsInvalid makes an error, which may be nil, a Refusal.
func AsInvalid(err error) error {
	if err == nil {
		return nil
	}
	return &Refusal{Code: Invalid, Err: err}
}

// ListNames joins up to ten names, and counts the rest.
func ListNames(names []string) string {
	const most = 10
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}
