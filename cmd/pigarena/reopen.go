package main

// Running the bots of a record again.

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/pigarena/pigarena/bots"
	"github.com/pigarena/pigarena/cmd/internal/alias"
	"github.com/pigarena/pigarena/cmd/internal/cmdline"
	"github.com/pigarena/pigarena/cmd/internal/terminal"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
	"github.com/pigarena/pigarena/results/store"
)

// recordedBotFlags belong to the commands that run the bots of a record.
func recordedBotFlags() []cli.Flag {
	return append(machineFlags(), keyFlag(), cmdline.List(general, "field", "look for the bots in `DIR`, by name, if they have moved"))
}

// A stored tournament is a record with what it takes to run its bots.
type stored struct {
	path   string
	header store.Header
	facts  *results.Record
	// key is nil unless the record is anonymous.
	key     *alias.Key
	keyPath string
	// contents has the true hashes of the anonymous bots that have been reopened, which the record disguises.
	contents map[string]string
}

func (o *options) stored(r *record) (stored, error) {
	t := stored{path: r.path, header: r.Header(), facts: r.facts, contents: map[string]string{}}
	if !slices.ContainsFunc(t.facts.Entries, func(e results.Entry) bool { return e.Source.Spec == alias.Hidden }) {
		return t, nil
	}
	var err error
	if t.key, t.keyPath, err = o.findKey(r.path, t.facts); err == nil {
		paths := t.key.Runs[results.Commitment(t.facts.Settings.Seed)]
		t.header.AllowRead, t.header.Secrets = paths.AllowRead, paths.Secrets
	}
	return t, err
}

// spec returns a bot as it was entered, under its real name.
func (t stored) spec(entry results.Entry) bots.Spec {
	bot := alias.Bot{Name: entry.Name, Spec: entry.Source.Spec, Dir: entry.Source.Dir}
	if bot.Spec == alias.Hidden {
		bot = t.key.Bots[entry.Name]
	}
	spec := bots.SpecOf(results.Source{Spec: bot.Spec, Dir: bot.Dir})
	spec.Name = bot.Name
	return spec
}

// asRecorded returns the confinement that the run had, for a record of the user's own.
func (o *options) asRecorded(t stored) bots.Options {
	options := o.botOptions(t.path)
	options.AllowRead = append(options.AllowRead, t.header.AllowRead...)
	if !o.IsSet("sandbox") && slices.ContainsFunc(t.facts.Entries, func(e results.Entry) bool { return e.Source.Sandbox == results.SandboxOff }) {
		options.Sandbox = bots.SandboxOff
	}
	return options
}

// reopenBots builds the wanted bots of a record, after showing what it is about
// to run. The others are stood in for.
func reopenBots(o *options, out *terminal.Console, t stored, options bots.Options, wanted func(results.Entry) bool) (*stable, error) {
	named, fromField := o.specs(o.Args().Tail()...), o.fieldSpecs()
	moved, err := bots.Name(slices.Concat(named, fromField))
	if o.fail(err); o.err != nil {
		return nil, o.err
	}
	options.Secrets = append(options.Secrets, t.header.Secrets...)
	runs := func(e results.Entry) bool { return e.Excluded == "" && wanted(e) }
	var specs []bots.Spec
	var lines []string
	for _, entry := range t.facts.Entries {
		spec := t.spec(entry)
		if i := slices.IndexFunc(moved, func(s bots.Spec) bool { return s.Name == spec.Name }); i >= 0 {
			spec = moved[i]
		}
		switch {
		case !runs(entry):
			if spec.Path != "" {
				options.Secrets = append(options.Secrets, spec.Path)
			}
			spec = bots.Spec{Name: spec.Name, House: "random"} // never run
		case spec.Command != "":
			lines = append(lines, "  "+spec.Name+": "+spec.String()+" (in "+cmp.Or(spec.Dir, ".")+")")
		default:
			lines = append(lines, "  "+spec.Name+": "+spec.String())
		}
		specs = append(specs, spec)
	}
	for _, spec := range moved[:len(named)] {
		if !slices.ContainsFunc(specs, func(s bots.Spec) bool { return s.Name == spec.Name }) {
			return nil, cmdline.Usagef("the record has no bot %q: write NAME=BOT, with the name on the leaderboard", spec.Name)
		}
	}
	if len(lines) > 0 {
		if options.Sandbox == bots.SandboxOff {
			lines = append(lines, "The sandbox is off.")
		} else if len(options.AllowRead) > 0 {
			lines = append(lines, "They may also read: "+strings.Join(options.AllowRead, ", "))
		}
		out.Say("About to run these bots:")
	}
	for _, line := range lines {
		out.Say("%s", line)
	}
	s, err := openBots(o, out, t.facts.Settings, specs, options)
	if err != nil {
		return nil, err
	}
	for i, entry := range t.facts.Entries {
		switch bot := &s.Entrants[i]; {
		case entry.Source.Spec != alias.Hidden:
		case runs(entry):
			t.contents[entry.Name] = bot.Source.Hash
			bot.Name, bot.Source = entry.Name, t.key.Hide(specs[i].Name, bot.Source)
		default: // a stand-in must not take the bot's place in the key
			bot.Name, bot.Source = entry.Name, entry.Source
		}
	}
	return s, nil
}

func everyBot(results.Entry) bool { return true }

const changed = "has changed since it was recorded"

// eachChanged reports each wanted bot whose content is not what the record says.
func (s *stable) eachChanged(o *options, t stored, wanted func(results.Entry) bool, report func(name, how string) error) error {
	for _, entrant := range s.Entrants {
		entry := t.facts.Entry(entrant.Name)
		if entry == nil || entry.Excluded != "" || !wanted(*entry) || entry.Source.Hash == entrant.Source.Hash {
			continue
		}
		how := changed
		if entrant.Source.Hash == "" { // it could not be built, and launching it only says why
			_, err := entrant.Launcher.Launch(o.Context.Context, protocol.Hello{}, s.Settings.Limits)
			if fault, ok := errors.AsType[*results.Fault](err); ok {
				how = fault.Message
			}
		}
		if err := report(t.spec(*entry).Name, how); err != nil {
			return err
		}
	}
	return nil
}
