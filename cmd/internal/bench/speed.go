//go:build linux

package main

// How fast the arena plays.

import "runtime"

const decisionsASecond = "decisions/s"

// sized scales a number of games, so that a run takes some seconds on any number of cores.
func sized(gamesACore int) int { return gamesACore * runtime.NumCPU() }

func (l *lab) compiled() {
	bot := l.compiledBot("interleaved")
	rate := l.decisionRate(sized(200_000), bot)
	l.note("Compiled interleaved bots / pipe ceiling", decisionsASecond, rate, l.drive(pipeCeiling, bot), atLeast(0.5))
	l.note("Compiled interleaved bots / lock-step", decisionsASecond, rate, l.drive(lockStep, bot), atLeast(25))
}

func (l *lab) python() {
	bot := l.plainBot("interleaved")
	rate, ceiling := l.decisionRate(sized(10_000), bot), l.drive(pipeCeiling, "python3", bot)
	l.note("Plain Python interleaved bots / pipe ceiling", decisionsASecond, rate, ceiling, atLeast(0.8))
}

func (l *lab) sequential() {
	compiled, plain := l.compiledBot("sequential"), l.plainBot("sequential")
	l.note("Compiled sequential bots / lock-step", decisionsASecond,
		l.decisionRate(sized(8000), compiled), l.drive(lockStep, compiled), atLeast(1))
	l.note("Plain Python sequential bots / lock-step", decisionsASecond,
		l.decisionRate(sized(4000), plain), l.drive(lockStep, "python3", plain), atLeast(1))
}

// policies plays the default games a pairing, and includes making the policies.
func (l *lab) policies() {
	const bots, games = 100, 2000
	rateOn := func(cores int, flags ...string) (rate float64) {
		field := append(mixedField(bots), flags...)
		onCores(cores, func() { rate = bots * (bots - 1) / 2 * games / l.run(games, field...).seconds })
		return rate
	}
	two, one, bare, twoDice := rateOn(2), rateOn(1), bareLoop(), rateOn(1, "--variant", "two-dice")
	l.note("Games from policies, one core / bare loop", "games/s", one, bare, atLeast(0.8))
	l.note("Games from policies, two dice / one die", "games/s", twoDice, one, atLeast(0.75))
	l.note("Games from policies, two cores / one", "games/s", two, one, atLeast(1.85))

	// Cores that share hardware, as in a virtual machine, give less than double to anything.
	other := make(chan float64)
	go func() { other <- bareLoop() }()
	l.note("The bare loop, two cores / one", "games/s", bareLoop()+<-other, bare, goal{})
}

func (l *lab) starter() {
	starter := l.decisionRate(sized(20_000), l.write("starter.py", l.pythonStarter("interleaved", "turn_total >= 20")))
	plain := l.decisionRate(sized(6000), l.plainBot("interleaved"))
	l.note("The Python starter / the plain Python bot", decisionsASecond, starter, plain, atLeast(2))
}
