//go:build linux

package main

import (
	_ "embed"
	"fmt"
	"strings"

	"github.com/pigarena/pigarena/bots/starters"
)

var (
	//go:embed _bots/bulk.c
	bulkSource string
	//go:embed _bots/plain.py
	plainSource string
	//go:embed _bots/calls.py
	callsSource string
)

// edit replaces old and new pairs of text, each of which must be there.
func edit(source string, oldNew ...string) string {
	for i := 0; i < len(oldNew); i += 2 {
		if !strings.Contains(source, oldNew[i]) {
			check(fmt.Errorf("a bot's source no longer has %q", oldNew[i]))
		}
	}
	return strings.NewReplacer(oldNew...).Replace(source)
}

// compiledBot returns the path of a program that does nothing but answer.
func (l *lab) compiledBot(mode string) string {
	program := l.path("bulk-" + mode)
	l.measure("cc", "-O2", "-o", program, l.write("bulk.c", edit(bulkSource, "interleaved", mode)))
	return program
}

func (l *lab) plainBot(mode string) string {
	return l.write("plain_"+mode+".py", edit(plainSource, "interleaved", mode))
}

// pythonStarter returns the starter that has a loop of its own, with another mode and another condition to hold on.
func (l *lab) pythonStarter(mode, condition string) string {
	source := string(must(starters.For("python")).Source)
	return edit(source, `MODE = "pure"`, `MODE = "`+mode+`"`, "turn_total >= 10", condition)
}

func twice(bot string) []string { return []string{"a=" + bot, "b=" + bot} }

// houseField names that many house bots, which take the specs in turn.
func houseField(bots int, specs ...string) (field []string) {
	for i := range bots {
		field = append(field, fmt.Sprintf("student.number.%04d=%s", i, specs[i%len(specs)]))
	}
	return field
}

func mixedField(bots int) []string {
	specs := []string{"keep-pace", "score-base", "four-turns"}
	for total := 12; total < 40; total++ {
		specs = append(specs, fmt.Sprint("hold:", total))
	}
	return houseField(bots, specs...)
}
