package course

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/pigarena/pigarena/cmd/internal/sheet"
)

// Timing is what is known of when a submission came.
type Timing struct {
	Late     bool
	OnTime   bool      // said outright, by the instructor or Moodle, so that no time overrules it
	Delay    string    // how late, in words such as "2 hours late", if that is known
	HandedIn time.Time // if the platform says
}

// At returns the timing under a deadline, which may be the zero time.
func (t Timing) At(deadline time.Time) Timing {
	if !deadline.IsZero() && !t.OnTime && t.HandedIn.After(deadline) {
		delay := humanize.RelTime(deadline.Truncate(time.Second), t.HandedIn, "late", "late")
		at := t.HandedIn.In(deadline.Location()).Format("2006-01-02 15:04:05 -07:00")
		t.Late, t.Delay = true, fmt.Sprintf("%s, at %s", delay, at)
	}
	return t
}

// Untimed returns the platform that has not said whether the student was late, or "". Canvas's silence is a no.
func (s Student) Untimed(deadline time.Time) Platform {
	platform := cmp.Or(s.timedBy, s.Platform)
	isTimed := s.Late || s.OnTime || (!s.HandedIn.IsZero() && !deadline.IsZero())
	if isTimed || (platform != Moodle && platform != Gradescope) {
		return ""
	}
	return platform
}

// A verdict says whether a platform calls a submission late. It is empty if that is not known.
type verdict string

const (
	wasLate   verdict = "yes"
	wasOnTime verdict = "no"
)

func (t Timing) verdictOn(platform Platform) verdict {
	switch {
	case t.Late:
		return wasLate
	case t.OnTime || platform == Canvas:
		return wasOnTime
	}
	return ""
}

// followsPlatform is false once the instructor has marked the student late, or excused them.
func (s Student) followsPlatform() bool { return s.verdict != "" && s.Late == (s.verdict == wasLate) }

// retime gives a row the timing of an import, and reports whether it keeps one that the platform has just contradicted.
// The instructor's mark of late stays, and so does an excuse or a good timing until the submission is another.
// For Canvas an empty cell is an excuse, as released rosters have it.
func (s *Student) retime(now Timing, isAnother bool) (overruled bool) {
	before, said := s.verdict, now.verdictOn(s.Platform)
	isOpen := s.verdictOn(s.Platform) == ""
	switch {
	case s.Late && s.followsPlatform() && said != "": // an extension may have been granted since
		s.Timing = now
	case !isAnother:
		if s.HandedIn = cmp.Or(s.HandedIn, now.HandedIn); isOpen {
			s.Late, s.OnTime, s.Delay = now.Late, now.OnTime, now.Delay
		}
	case s.Late && !now.Late:
		s.Timing = Timing{Late: true, HandedIn: now.HandedIn}
	default:
		s.Timing = now
	}
	if wasInTime := !isAnother && before == wasOnTime; !wasInTime && (said != "" || (isAnother && !s.Late)) {
		s.verdict = said
	}
	return said != "" && said != before && s.Late != now.Late
}

// shareTiming gives the rows that the instructor typed the timing of the submission that was imported.
func shareTiming(students, imported []Student) {
	var submitter Student
	for _, s := range imported {
		if s.content != "" && (s.Late || !submitter.Late) {
			submitter = s
		}
	}
	for i, s := range students {
		if s.content == "" && s.Timing == (Timing{}) {
			students[i].Timing, students[i].timedBy = submitter.Timing, submitter.Platform
		}
	}
}

var (
	notLate = []string{"no", "n", "false", "0", "on time", "excused", "not late"}
	aDelay  = regexp.MustCompile(`\d.*\pL|\pL.*\d`)
)

// readTiming reads a roster's column late.
func readTiming(cell string) Timing {
	switch {
	case slices.Contains(notLate, sheet.Fold(cell)):
		return Timing{OnTime: true}
	case aDelay.MatchString(cell):
		return Timing{Late: true, Delay: cell}
	}
	return Timing{Late: cell != ""}
}

func (t Timing) lateCell() string {
	if t.Late {
		return cmp.Or(t.Delay, "late")
	}
	return map[bool]string{true: "no"}[t.OnTime]
}

var spacedTime = regexp.MustCompile(`^(\d{4}-\d\d-\d\d)[ T](\d\d:\d\d)(:\d\d(?:\.\d+)?)? ?(Z|UTC|[+-]\d\d:?\d\d)$`)

// ParseTime reads RFC 3339, also with spaces or without seconds. A zone is required: a guess could make a class late.
func ParseTime(text string) (time.Time, error) {
	if m := spacedTime.FindStringSubmatch(strings.ToUpper(text)); m != nil {
		zone := strings.NewReplacer("UTC", "Z", ":", "").Replace(m[4])
		if at, err := time.Parse("2006-01-02T15:04:05Z0700", m[1]+"T"+m[2]+cmp.Or(m[3], ":00")+zone); err == nil {
			return at, nil
		}
	}
	return time.Time{}, errors.New("write a date, a time and its zone, such as 2026-03-02T23:59:59-05:00")
}
