package main

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/dustin/go-humanize/english"
	"github.com/urfave/cli/v2"

	"github.com/pigarena/pigarena/bots/starters"
	"github.com/pigarena/pigarena/cmd/internal/cmdline"
	"github.com/pigarena/pigarena/cmd/internal/terminal"
)

var languages = []string{"python", "javascript", "java", "c", "go"}

func newCommand(out *terminal.Console) *cli.Command {
	return &cli.Command{
		Name:      "new",
		Usage:     "write a starter bot in " + english.WordSeries(languages, "or"),
		ArgsUsage: "LANGUAGE DIR",
		Description: `Examples:
  pigarena new python mybot
  pigarena check mybot`,
		Action: action(out, writeStarter),
	}
}

func writeStarter(o *options, out *terminal.Console) error {
	language, dir := o.Args().Get(0), o.Args().Get(1)
	starter, err := starters.For(language)
	if err != nil {
		return cmdline.Usage(err)
	}
	if err := os.MkdirAll(dir, 0o750); err != nil {
		return cmdline.Usagef("cannot make the folder for the bot: %w", err)
	}
	path := filepath.Join(dir, starter.File)
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if errors.Is(err, fs.ErrExist) {
		return cmdline.Usagef("%s already exists, and is never overwritten: choose another folder", path)
	} else if err != nil {
		return cmdline.Usagef("cannot write the starter: %w", err)
	}
	_, err = file.Write(starter.Source)
	if err = cmp.Or(err, file.Close()); err != nil {
		return err
	}
	return out.Print("Wrote "+path+". Edit its function choose(), then try it with:", "  "+shellLine("pigarena", "check", path))
}
