package main

// Which bots a command is given.

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/arena/solver"
	"github.com/pigarena/pigarena/bots"
	"github.com/pigarena/pigarena/cmd/internal/cmdline"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

// specs reads bots that were named on the command line.
func (o *options) specs(texts ...string) []bots.Spec { return o.specsIn("", texts) }

func (o *options) specsIn(dir string, texts []string) []bots.Spec {
	if len(texts) > results.MaxBots {
		o.fail(fmt.Errorf("%d bots are too many: the limit is %d", len(texts), results.MaxBots))
		return nil
	}
	specs := make([]bots.Spec, len(texts))
	for i, text := range texts {
		var err error
		specs[i], err = bots.Parse(text, dir)
		o.fail(err)
	}
	return specs
}

// fieldSpecs reads the --field flags.
func (o *options) fieldSpecs() (specs []bots.Spec) {
	for _, dir := range o.StringSlice("field") {
		entries, err := bots.Field(dir)
		o.fail(err)
		// In "--field ." the folder of records is no bot.
		specs = append(specs, slices.DeleteFunc(entries, func(s bots.Spec) bool { return s.Path == defaultRecordDir })...)
	}
	return specs
}

// missingBot returns an error for the first spec that is a path to nothing.
func missingBot(specs []bots.Spec) error {
	for _, spec := range specs {
		if _, err := os.Stat(spec.Path); spec.Path != "" && err != nil {
			return cmdline.Usagef("the bot %s is missing: there is no such file or folder, so check the path", spec.Path)
		}
	}
	return nil
}

// checkField refuses a field that cannot play, before anything is built.
func checkField(settings results.Settings, specs []bots.Spec) error {
	named, err := bots.Name(specs)
	if err != nil {
		return cmdline.Usage(err)
	}
	draft, present := arena.Tournament{Settings: settings}, 0
	for i, spec := range named {
		if uncovered := solver.Covers(settings.Rules); spec.House == "optimal" && uncovered != nil {
			return cmdline.Usagef("the bot optimal needs the solver, but %w: enter hard or keep-pace instead", uncovered)
		}
		if missingBot(named[i:i+1]) == nil {
			present++
		}
		draft.Entrants = append(draft.Entrants, arena.InProcess(spec.Name, protocol.Bot{}))
	}
	if err := draft.Validate(); err != nil {
		if len(specs) == 1 && settings.Rules.Players == 2 && strings.HasSuffix(err.Error(), "enter more bots") {
			err = fmt.Errorf(`%w, as in "%s"`, err, shellLine("pigarena", "run", specs[0].String(), "hold:20"))
		}
		return cmdline.Usage(err)
	}
	if present < settings.Rules.Players {
		return missingBot(specs)
	}
	return nil
}

func isHouseBot(name string) bool {
	_, err := bots.House(name)
	return err == nil
}
