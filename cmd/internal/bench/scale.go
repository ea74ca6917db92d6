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
		{"From policies, 20,000,000 games / 2,000,000", 2_000_000, []string{"hold:20", "keep-pace"}},
		{"Live, 2,000,000 games / 200,000", 200_000, twice(l.compiledBot("interleaved"))},
	} {
		few, many := l.run(work.games, work.field...), l.run(10*work.games, work.field...)
		l.note(work.title, "s", many.seconds, few.seconds, atMost(11))
		l.note(work.title, "MB", many.megabytes, few.megabytes, atMost(flat))
	}
}

func (l *lab) tenTimesThePairings() {
	few, many := l.run(2000, mixedField(45)...), l.run(2000, mixedField(141)...)
	l.note("From policies, 9,870 pairings / 990", "s", many.seconds, few.seconds, atMost(11))
}

// thousand compares each use of a record of 1,000 bots with one of 317, which has a tenth of the pairings.
func (l *lab) thousand() {
	for _, scoring := range []string{"exact", "wins"} {
		few, many := l.useRecord(317, scoring), l.useRecord(1000, scoring)
		for i, use := range []string{"run", "show", "verify", "report", "the record", "the page"} {
			title := "1,000 bots / 317, " + scoring + ": " + use
			if many[i].seconds > 0 {
				l.note(title, "s", many[i].seconds, few[i].seconds, atMost(11))
			}
			l.note(title, "MB", many[i].megabytes, few[i].megabytes, atMost(11))
		}
	}
}

func (l *lab) useRecord(bots int, scoring string) []cost {
	return []cost{
		l.run(200, append(mixedField(bots), "--scoring", scoring)...),
		l.pigarena("show", record), l.pigarena("verify", record), l.pigarena("report", record, "--out", "report.html"),
		{megabytes: l.megabytes(record)}, {megabytes: l.megabytes("report.html")},
	}
}
