package course

import (
	"path/filepath"
	"testing"
	"time"
)

func TestTimesNeedAZone(t *testing.T) {
	t.Parallel()
	want := time.Date(2026, 3, 3, 4, 59, 0, 0, time.UTC)
	for _, text := range []string{"2026-03-02T23:59:00-05:00", "2026-03-02 23:59 -0500", "2026-03-03 04:59:00.000000000 Z", "2026-03-03t04:59 utc"} {
		got, err := ParseTime(text)
		must(t, err)
		equal(t, text, want, got)
	}
	for _, text := range []string{"2026-03-02T23:59:00", "2026-03-02", "3/2/2026 23:59 Z", "2026-02-30 10:00 Z", ""} {
		_, err := ParseTime(text)
		wantError(t, err, "and its zone")
	}
}

func TestGradescopeIsLateByTheDeadline(t *testing.T) {
	t.Parallel()
	deadline, err := ParseTime("2026-03-02T23:59:00-05:00")
	must(t, err)
	download := tree{gradescopeMetadata: `
submission_1: {":submitters": [{":name": A}], ":created_at": 2026-03-03 04:59:00.9 Z}
submission_2: {":submitters": [{":name": B}], ":created_at": &t 2026-03-02 23:10:00.000000000 -08:00}
submission_3: {":submitters": [{":name": C}], ":created_at": !ruby/object:ActiveSupport::TimeWithZone {utc: *t, zone: x}}
submission_4: {":submitters": [{":name": D}]}
`, "submission_1/bot.py": ""}
	f := newField(t)
	var delays []string
	for _, s := range f.takeWith(download, Companions{Deadline: deadline}).Submissions {
		delays = append(delays, s.Delay)
	}
	const late = "2 hours late, at 2026-03-03 02:10:00 -05:00"
	equal(t, "delays", []string{"", late, late, ""}, delays)

	b, d := f.roster()[1], f.roster()[3]
	equal(t, "under a later deadline", false, b.At(deadline.Add(3*time.Hour)).Late)
	equal(t, "untimed", []bool{true, false, true}, []bool{b.IsUntimed(time.Time{}), b.IsUntimed(deadline), d.IsUntimed(deadline)})
	b.OnTime = true
	equal(t, "once excused", false, b.At(deadline).Late)
}

func TestAnEarlierVersionKeepsItsOwnTiming(t *testing.T) {
	t.Parallel()
	f := newField(t)
	for i, name := range []string{"ann_1_5_bot.py", "ann_1_6_bot.py", "ann_LATE_1_7_bot.py", "ann_LATE_1_8_bot.py"} {
		f.takeZip(tree{name: string(rune('a' + i))})
	}
	tree{"roster.csv": string(encodeRoster(append(f.roster(), Student{Bot: "ann-1", Name: "Partner", ID: "2"})))}.writeIn(t, f.dir)
	history, err := ReadHistory(f.dir)
	must(t, err)
	var late []bool
	for _, path := range append([]string{filepath.Join(f.dir, "ann-1")}, history.Earlier("ann-1")...) {
		for _, s := range history.Students("ann-1", path) {
			late = append(late, s.Late)
		}
	}
	equal(t, "late, newest first", []bool{true, true, true, true, false, false, false, false}, late)
}

func TestARefusedResubmissionDoesNotMakeTheKeptOneLate(t *testing.T) {
	t.Parallel()
	f := newField(t)
	f.takeZip(tree{"ann_1_5_bot.py": "a"})
	nested := tree{"bot.py": "b"}.zipped(t)
	for range maxNesting {
		nested = tree{"in.zip": nested}.zipped(t)
	}
	wantChanges(t, f.takeZip(tree{"ann_LATE_1_6_hw.zip": nested}), map[string]Change{"ann-1": Refused})
	equal(t, "late", false, f.roster()[0].Late)
}

func TestAResubmissionWithNoProgramIsPointedOut(t *testing.T) {
	t.Parallel()
	f := newField(t)
	f.takeZip(tree{"ann_1_5_bot.py": "a", "bob_2_6_essay.pdf": "b"})
	got := f.takeZip(tree{"ann_1_7_essay.pdf": "c", "bob_2_8_essay.pdf": "d"}).Submissions
	equal(t, "broken", []bool{true, false}, []bool{got[0].Broken, got[1].Broken})
}
