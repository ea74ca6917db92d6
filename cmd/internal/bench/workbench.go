//go:build linux

package main

// The commands for strategy authors.

const (
	twoConstants = `BASE = 14
PACE = 6


def choose(my_score, opponent_score, turn_total, goal, rolls):
    if turn_total >= BASE + (opponent_score - my_score) / PACE or my_score + turn_total >= goal:
        return HOLD
    return ROLL
`
	keepPace = `BASE = 12
PACE = 2
RACE = 71


def choose(my_score, opponent_score, turn_total):
    if max(my_score, opponent_score) >= RACE:
        return ROLL
    return HOLD if turn_total >= BASE + round((opponent_score - my_score) / PACE) else ROLL
`
)

// tuning has keep-pace's formula too, which takes Python over twice as long and is asked about more positions.
func (l *lab) tuning() {
	const candidates = 30
	for _, bot := range [][2]string{{"the class's function", twoConstants}, {"keep-pace's formula", keepPace}} {
		onCores(2, func() {
			took := l.pigarena("tune", l.write("tuned.py", bot[1]), "--param", "BASE=16..25", "--param", "PACE=6..10:2",
				"--against", "optimal", "--sandbox", "require")
			l.note("tune, exact, on two cores: "+bot[0], "candidates/s", candidates/took.seconds, 0, atLeast(5))
		})
	}
}

func (l *lab) exporting() {
	export := func(games int) cost {
		l.run(games, "hold:20", "keep-pace")
		return l.pigarena("export", record, "--each", "decision")
	}
	few, many := export(20_000), export(200_000)
	l.note("export of decisions, 200,000 games / 20,000", "s", many.seconds, few.seconds, atMost(11))
	l.note("export of decisions, 200,000 games / 20,000", "MB", many.megabytes, few.megabytes, atMost(flat))
}
