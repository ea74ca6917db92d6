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

// IsUntimed reports whether nothing says if the student was late, where Canvas's silence says that they were not.
func (s Student) IsUntimed(deadline time.Time) bool {
	isTimed := s.Late || s.OnTime || (!s.HandedIn.IsZero() && !deadline.IsZero())
	return !isTimed && (s.Platform == Moodle || s.Platform == Gradescope)
}

// updated returns a row's timing after an import. The instructor may have marked a student late, which stays,
// or excused this very submission. For Canvas an empty cell does that too, as released rosters have it.
func (t Timing) updated(now Timing, isAnother bool, platform Platform) Timing {
	switch isOpen := !t.Late && !t.OnTime && platform != Canvas; {
	case !isAnother && !isOpen:
		t.HandedIn = cmp.Or(t.HandedIn, now.HandedIn)
		return t
	case t.Late && !now.Late:
		return Timing{Late: true, HandedIn: now.HandedIn}
	}
	return now
}

// shareTiming gives a partner whom the instructor added the timing of the submission that they share.
func shareTiming(roster []Student) {
	imported := map[string]Timing{}
	for _, s := range roster {
		if s.content != "" && (s.Late || !imported[s.Bot].Late) {
			imported[s.Bot] = s.Timing
		}
	}
	for i, s := range roster {
		if s.content == "" && s.Timing == (Timing{}) {
			roster[i].Timing = imported[s.Bot]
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
