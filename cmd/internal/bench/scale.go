//go:build linux

package main

// How the arena's costs grow.

// flat allows for the garbage collector's timing.
const flat = 1.25

func (l *lab) tenTimesTheGames() {
	for _, work := range []struct {
		title string
		games int
		field []string
	}{
		{"From tables, 20,000,000 games / 2,000,000", 2_000_000, []string{"hold:20", "keep-pace"}},
		{"Live, 2,000,000 games / 200,000", 200_000, twice(l.compiledBot("interleaved"))},
	} {
		few, many := l.run(work.games, work.field...), l.run(10*work.games, work.field...)
		l.note(work.title, "s", many.seconds, few.seconds, atMost(11))
		l.note(work.title, "MB", many.megabytes, few.megabytes, atMost(flat))
	}
}

func (l *lab) tenTimesThePairings() {
	few, many := l.run(2000, mixedField(45)...), l.run(2000, mixedField(141)...)
	l.note("From tables, 9,870 pairings / 990", "s", many.seconds, few.seconds, atMost(11))
}

// thousand compares each use of a record of 1,000 bots with one of 317, which has a tenth of the pairings.
func (l *lab) thousand() {
	for _, scoring := range []string{"exact", "wins"} {
		few := l.useRecord(317, scoring)
		for i, many := range l.useRecord(1000, scoring) {
			l.note("1,000 bots / 317, "+scoring+": "+many.title, many.unit, many.value, few[i].value, atMost(11))
		}
	}
}

// A reading is one figure of a record's use.
type reading struct {
	title, unit string
	value       float64
}

func (l *lab) useRecord(bots int, scoring string) (readings []reading) {
	spent := func(title string, c cost) {
		readings = append(readings, reading{title, "s", c.seconds}, reading{title, "MB", c.megabytes})
	}
	spent("run", l.run(200, append(mixedField(bots), "--scoring", scoring)...))
	spent("show", l.pigarena("show", record))
	spent("verify", l.pigarena("verify", record))
	spent("report", l.pigarena("report", record, "--out", "report.html"))
	return append(readings, reading{"the record", "MB", l.megabytes(record)}, reading{"the page", "MB", l.megabytes("report.html")})
}
