//go:build linux

package main

// What the record, the sandbox and the solver cost.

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
