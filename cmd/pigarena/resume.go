package main

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/pigarena/pigarena/bots"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
	"github.com/pigarena/pigarena/results/store"
)

// recordedBotFlags belong to the commands that run the bots of a record.
func recordedBotFlags() []cli.Flag {
	return append(machineFlags(), listFlag(general, "field", "look for the bots in `DIR`, by name, if they have moved"))
}

func resumeCommand(out *console) *cli.Command {
	return &cli.Command{
		Name:      "resume",
		Usage:     "finish an interrupted tournament",
		UsageText: "pigarena resume FILE [[NAME=]BOT...]",
		Description: `It runs the commands in the record, so resume only records that you trust.
Give a BOT or --field only for bots that have moved; their content must be unchanged.

Example:
  pigarena resume final.db`,
		Flags:  append(recordedBotFlags(), formatFlag(leaderboardFormats...), hideSeedFlag()),
		Action: interruptible(func(c *cli.Context) error { return resume(newOptions(c), out) }),
	}
}

func resume(o *options, out *console) error {
	format, path := o.format(leaderboardFormats...), o.Args().First()
	if o.NArg() == 0 || o.err != nil {
		_, err := arguments(o.Context, "FILE")
		return cmp.Or(o.err, err)
	}
	r, err := openRecord(path)
	if err != nil {
		return err
	}
	r.close()
	header := o.reveal(r.Header())
	if header.Digest != "" {
		out.say("%s is already finished.", path)
		return present(out, r.board, format, header)
	}
	writer, err := store.Resume(path)
	if err != nil {
		return err
	}
	defer func() { _ = writer.Close() }() // play has reported any error
	botOptions := o.botOptions(path)
	botOptions.AllowRead = append(botOptions.AllowRead, header.AllowRead...)
	if !o.IsSet("sandbox") && slices.ContainsFunc(r.facts.Entries, func(e results.Entry) bool { return e.Source.Sandbox == results.SandboxOff }) {
		botOptions.Sandbox = bots.SandboxOff
	}
	s, err := reopenBots(o, out, r.facts, botOptions)
	if err != nil {
		return err
	}
	defer s.close()
	if err := s.eachChanged(o, r.facts, func(name, how string) error {
		return usagef(`cannot resume: the bot %s %s; restore it, or start anew and keep the other matches with "pigarena run --reuse %s"`, name, how, path)
	}); err != nil {
		return err
	}
	board, err := s.play(o, out, writer, path)
	if err != nil {
		return err
	}
	return present(out, board, format, header)
}

// reopenBots builds a record's bots, after showing what it is about to run.
func reopenBots(o *options, out *console, facts *results.Record, botOptions bots.Options) (*stable, error) {
	named, fromField := o.specs(o.Args().Tail()...), o.fieldSpecs()
	moved, err := bots.Name(slices.Concat(named, fromField))
	if o.fail(err); o.err != nil {
		return nil, o.err
	}
	for _, spec := range moved[:len(named)] {
		if facts.Entry(spec.Name) == nil {
			return nil, usagef("the record has no bot %q: write NAME=BOT, with the name on the leaderboard", spec.Name)
		}
	}
	out.say("About to run these bots:")
	var specs []bots.Spec
	for _, entry := range facts.Entries {
		spec := recordedSpec(entry)
		if i := slices.IndexFunc(moved, func(s bots.Spec) bool { return s.Name == entry.Name }); i >= 0 {
			spec = moved[i]
		}
		switch {
		case entry.Excluded != "":
			if spec.Path != "" {
				botOptions.Secrets = append(botOptions.Secrets, spec.Path)
			}
			spec = bots.Spec{Name: entry.Name, House: "random"} // stands in for a bot that is never run
		case spec.Command != "":
			out.say("  %s: %v (in %s)", spec.Name, spec, cmp.Or(spec.Dir, "."))
		default:
			out.say("  %s: %v", spec.Name, spec)
		}
		specs = append(specs, spec)
	}
	if botOptions.Sandbox == bots.SandboxOff {
		out.say("The sandbox is off.")
	} else if len(botOptions.AllowRead) > 0 {
		out.say("They may also read: %s", strings.Join(botOptions.AllowRead, ", "))
	}
	return openBots(o, out, facts.Settings, specs, botOptions)
}

func recordedSpec(entry results.Entry) bots.Spec {
	text := entry.Source.Spec
	if command, ok := strings.CutPrefix(text, "cmd:"); ok && command != "" {
		return bots.Spec{Name: entry.Name, Command: command, Dir: entry.Source.Dir}
	}
	if _, err := bots.House(text); err == nil {
		return bots.Spec{Name: entry.Name, House: text}
	}
	return bots.Spec{Name: entry.Name, Path: text}
}

const changed = "has changed since it was recorded"

// eachChanged reports each bot whose content is not what the record says.
func (s *stable) eachChanged(o *options, facts *results.Record, report func(name, how string) error) error {
	for _, entrant := range s.Entrants {
		entry := facts.Entry(entrant.Name)
		if entry.Excluded != "" || entry.Source.Hash == entrant.Source.Hash {
			continue
		}
		how := changed
		if entrant.Source.Hash == "" { // it could not be built, and launching it only says why
			_, err := entrant.Launcher.Launch(o.Context.Context, protocol.Hello{}, s.Settings.Limits)
			if fault, ok := errors.AsType[*results.Fault](err); ok {
				how = fault.Message
			}
		}
		if err := report(entrant.Name, how); err != nil {
			return err
		}
	}
	return nil
}
