package course

import (
	"os"
	"path/filepath"
	"strings"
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
	equal(t, "untimed", []Platform{Gradescope, "", Gradescope}, []Platform{b.Untimed(time.Time{}), b.Untimed(deadline), d.Untimed(deadline)})
	b.OnTime = true
	equal(t, "once excused", false, b.At(deadline).Late)
}

func TestAnEarlierVersionKeepsItsOwnTiming(t *testing.T) {
	t.Parallel()
	f := newField(t)
	for i, name := range []string{"ann_1_5_bot.py", "ann_1_6_bot.py", "ann_LATE_1_7_bot.py", "ann_LATE_1_8_bot.py"} {
		f.takeZip(tree{name: string(rune('a' + i))})
	}
	tree{"roster.csv": string(EncodeRoster(append(f.roster(), Student{Bot: "ann-1", Name: "Partner", ID: "2"})))}.writeIn(t, f.dir)
	tree{".earlier/ann-1.2/bot.py": "repaired by the instructor"}.writeIn(t, f.dir)
	timings := func() (late, known []bool) {
		history, err := ReadHistory(f.dir)
		must(t, err)
		for _, path := range append([]string{filepath.Join(f.dir, "ann-1")}, history.Earlier("ann-1")...) {
			students, isKnown := history.Timed(history.Roster, path)
			late, known = append(late, students[0].Late, students[1].Late), append(known, isKnown)
		}
		return late, known
	}
	late, known := timings()
	equal(t, "late, newest first", []bool{true, true, true, true, false, false, false, false}, late)
	equal(t, "known", []bool{true, true, true, true}, known)

	must(t, os.RemoveAll(filepath.Join(f.dir, ".earlier/ann-1.3")))
	_, known = timings()
	equal(t, "known once a version is deleted", []bool{true, false, false}, known)
}

func TestThePlatformsWordGivesWayToItsNextButNotTheInstructors(t *testing.T) {
	t.Parallel()
	const onTime, late, lateAgain, otherOnTime = "ann_1_5_bot.py a", "ann_LATE_1_5_bot.py a", "ann_LATE_1_6_bot.py a", "ann_1_7_bot.py b"
	for name, c := range map[string]struct {
		steps      []string // a download, or what the instructor types under late
		late, note bool
	}{
		"an extension":                {[]string{late, onTime}, false, false},
		"an extension and a new file": {[]string{late, otherOnTime}, false, false},
		"the same files again, late":  {[]string{onTime, lateAgain}, false, true},
		"and a third time":            {[]string{onTime, lateAgain, "ann_LATE_1_9_bot.py a"}, false, true},
		"other files, late":           {[]string{otherOnTime, "ann_LATE_1_8_bot.py c"}, true, false},
		"an emptied cell":             {[]string{late, "", late}, false, false},
		"an excuse, then other files": {[]string{late, "excused", "ann_LATE_1_8_bot.py c"}, true, false},
		"a mark":                      {[]string{onTime, "yes", otherOnTime}, true, false},
		"a mark in a released roster": {[]string{late, "released", onTime}, true, true},
		"an excuse in a released one": {[]string{late, "", "released", late}, false, true},
	} {
		f, notes := newField(t), []string(nil)
		for _, step := range c.steps {
			if file, text, isDownload := strings.Cut(step, " "); isDownload {
				notes = f.takeZip(tree{file: text}).Submissions[0].Notes
				continue
			}
			roster := f.roster()
			if step == "released" {
				roster[0].verdict = ""
			} else {
				roster[0].Timing = readTiming(step)
			}
			tree{"roster.csv": string(EncodeRoster(roster))}.writeIn(t, f.dir)
		}
		equal(t, name, []bool{c.late, c.note}, []bool{f.roster()[0].Late, notes != nil})
	}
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
