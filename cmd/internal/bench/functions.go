//go:build linux

package main

// Function bots, beside bots with the same strategies and a loop of their own.

import (
	"fmt"
	"strconv"
	"strings"
)

const (
	classSize = 30
	// The conditions to hold on, in Python.
	byScores = "turn_total >= %d + (opponent_score - my_score) / %d"
	byRolls  = "rolls >= %d + (opponent_score - my_score) / %d"
	byChance = "turn_total >= random.randint(%d, %d)"
	// byQuickChance costs so little that the arena's own work shows.
	byQuickChance = "turn_total >= 15 + 10 * random.random()"
)

const randomC = `#include <stdlib.h>

const char *choose(int my_score, int opponent_score, int turn_total) {
    return turn_total >= 15 + rand() % 11 ? "hold" : "roll";
}
`

// pythonFunction has the starter's parameters and its test for the goal.
func pythonFunction(condition string) string {
	return `import random


def choose(my_score, opponent_score, turn_total, goal, rolls):
    if ` + condition + ` or my_score + turn_total >= goal:
        return HOLD
    return ROLL
`
}

func (l *lab) functionClass() {
	for i := range classSize {
		name, pure := fmt.Sprintf("/bot%02d.py", i), fmt.Sprintf(byScores, 14+i%15, 6+i/15)
		mixed := pure
		if n := i - 20; n >= 5 {
			mixed = fmt.Sprintf(byChance, 8+n, 18+n)
		} else if n >= 0 {
			mixed = fmt.Sprintf(byRolls, 4+n%3, 30+10*n)
		}
		l.write("starters"+name, l.pythonStarter("pure", pure))
		l.write("pure"+name, pythonFunction(pure))
		l.write("mixed"+name, pythonFunction(mixed))
	}
	exact := func(field string) float64 { return l.run(2000, "--field", field, "--scoring", "exact").seconds }
	pure, mixed, starters := exact("pure"), exact("mixed"), exact("starters")
	l.note("30 pure Python functions, exact / starters", "s", pure, starters, atMost(0.25))
	l.note("20 pure, 5 by rolls, 5 random, exact / the same", "s", mixed, starters, atMost(1))
}

func (l *lab) randomFunctions() {
	condition := fmt.Sprintf(byChance, 15, 25)
	function := l.decisionRate(sized(60_000), l.write("function.py", pythonFunction(condition)))
	starter := l.decisionRate(sized(20_000), l.write("starter.py", l.pythonStarter("interleaved", condition)))
	l.note("Random Python functions, played / starters", decisionsASecond, function, starter, atLeast(3))

	l.run(2, twice(l.write("function.c", randomC))...) // the reference's build is not timed either
	function = l.decisionRate(sized(400_000), "function.c")
	compiled := l.decisionRate(sized(200_000), l.compiledBot("interleaved"))
	l.note("Random C functions, played / compiled interleaved bots", decisionsASecond, function, compiled, atLeast(2))
}

// liveFunctions keeps the arena and both bots to one core, which is all that the bare calls have.
func (l *lab) liveFunctions() {
	for _, bot := range [][2]string{{"random()", byQuickChance}, {"randint()", fmt.Sprintf(byChance, 15, 25)}} {
		onCores(1, func() {
			file := l.write("function.py", pythonFunction(bot[1]))
			printed := must(l.command("python3", l.write("calls.py", callsSource), file).Output())
			bare := must(strconv.ParseFloat(strings.TrimSpace(string(printed)), 64))
			l.note("Python functions with "+bot[0]+", played / bare calls", decisionsASecond,
				l.decisionRate(100_000, file), bare, atLeast(0.33))
		})
	}
}

// class has no two bots that play alike.
func (l *lab) class() {
	for i := range 300 {
		condition := fmt.Sprintf(byScores, 12+i%20, 4+i/20)
		if i >= 250 {
			condition = fmt.Sprintf(byChance, 8+i%10, 20+2*((i-250)/10))
		} else if i >= 200 {
			condition = fmt.Sprintf(byRolls, 3+i%5, 20+5*((i-200)/5))
		}
		l.write(fmt.Sprintf("class/bot%03d.py", i), pythonFunction(condition))
	}
	const title = "200 pure, 50 by rolls, 50 random Python bots, exact"
	onCores(2, func() {
		took := l.run(2000, "--field", "class", "--scoring", "exact")
		l.note(title, "s", took.seconds, 0, atMost(150))
		l.note(title, "MB", took.megabytes, 0, atMost(1000))
	})
}
