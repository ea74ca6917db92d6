//go:build linux

package main

// What the record, the sandbox and the solver cost, and how the costs grow.

import "strings"

func (l *lab) recording() {
	const bots, games, liveGames = 50, 4000, 400_000
	const policyGames = bots * (bots - 1) / 2 * games
	var fromPolicies float64 // seconds a game
	for _, work := range []struct {
		name       string
		games, all int
		field      []string
	}{
		{"from policies", games, policyGames, mixedField(bots)},
		{"live", liveGames, liveGames, twice(l.compiledBot("interleaved"))},
	} {
		without, with := l.runWith(work.games, work.field, "--no-record"), l.run(work.games, work.field...)
		if fromPolicies == 0 {
			fromPolicies = with.seconds / policyGames
		}
		l.note("Recorded / unrecorded, "+work.name, "s", with.seconds, without.seconds, goal{})
		l.note("The record, "+work.name, "bytes/game", 1e6*l.megabytes(record)/float64(work.all), 0, goal{})
		verify := l.pigarena("verify", record).seconds / float64(work.all)
		l.note("verify, "+work.name+" / playing from policies", "ns/game", 1e9*verify, 1e9*fromPolicies, goal{})
	}
}

func (l *lab) confinement() {
	compiled := l.compiledBot("interleaved")
	compare := func(games int, field []string) (confined, unconfined float64) {
		return l.run(games, field...).seconds, l.runWith(games, field, "--out", record, "--sandbox", "off").seconds
	}
	confined, unconfined := compare(sized(200_000), twice(compiled))
	l.note("Confined / unconfined, compiled bots", "s", confined, unconfined, goal{})
	confined, unconfined = compare(sized(5000), twice(l.plainBot("interleaved")))
	l.note("Confined / unconfined, plain Python bots", "s", confined, unconfined, goal{})

	// Batches of one game, one at a time, are all launches. Each bot is also launched once to be tried.
	const bots = 10
	const launches = 2*bots*(bots-1) + bots
	confined, unconfined = compare(2, append(houseField(bots, compiled), "--workers", "1"))
	l.note("Confined / unconfined, a launch", "ms", 1000*confined/launches, 1000*unconfined/launches, goal{})
}

// solver counts in games of the bare loop, which take the machine's speed out.
func (l *lab) solver() {
	const bots = 150
	bare := bareLoop()
	onCores(1, func() {
		pairing := l.run(2000, append(mixedField(bots), "--scoring", "exact")...).seconds / (bots * (bots - 1) / 2)
		solve := l.pigarena("solve", "--at", "0,0,0").seconds
		l.note("An exact pairing, in a run of 150 bots", "bare games", bare*pairing, 0, goal{})
		l.note("Solving classic Pig to 100, as a whole process", "bare games", bare*solve, 0, goal{})
	})
}

// houseRules plays enough games for making the policies to count little.
func (l *lab) houseRules() {
	const games = 1_000_000
	rate := func(args ...string) float64 {
		return games / l.run(games, append(args, "hold:20", "keep-pace")...).seconds
	}
	twoDice := rate("--variant", "two-dice")
	for _, rules := range []string{"doubles-roll-again", "swap"} {
		l.note("Games under "+rules+" / two-dice", "games/s", rate("--rules", rules), twoDice, atLeast(0.5))
	}
	onCores(1, func() {
		solve := func(args ...string) float64 { return l.pigarena(append(args, "--at", "0,0,0")...).seconds }
		classic := solve("solve")
		l.note("Solving swap / classic", "s", solve("solve", "--rules", "swap"), classic, atMost(20))
		l.note("Solving classic with a final round / without", "s", solve("solve", "--final-round"), classic, goal{})
	})
	crowd := strings.Fields("hold:20 hold:22 hold:25 hold:28 --players 4")
	l.note("Four players, adjusted / by wins", "s", l.run(games/10, append(crowd, "--scoring", "adjusted")...).seconds,
		l.run(games/10, crowd...).seconds, goal{})
}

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
