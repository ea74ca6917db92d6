package main

import (
	"path/filepath"
	"strings"

	"github.com/dustin/go-humanize/english"
	"github.com/urfave/cli/v2"

	"github.com/pigarena/pigarena/bots/starters"
	"github.com/pigarena/pigarena/cmd/internal/cmdline"
	"github.com/pigarena/pigarena/cmd/internal/terminal"
)

var languages = starters.Languages()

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
		if _, wrong := starters.For(dir); wrong == nil {
			return cmdline.Usagef("the language comes first: write %s", terminal.ShellLine("pigarena", "new", dir, language))
		}
		return cmdline.Usage(err)
	}
	if err := makeFolder(dir, "the bot"); err != nil {
		return err
	}
	path := filepath.Join(dir, starter.File)
	if err := createFile(path, starter.Source, 0o644, "is never overwritten: choose another folder"); err != nil {
		return err
	}
	folder := dir
	if isHouseBot(dir) || strings.HasPrefix(dir, "-") { // which check would not take for a path
		folder = "./" + dir
	}
	return out.Print("Wrote "+path+". Edit its function choose(), then try it with:", "  "+terminal.ShellLine("pigarena", "check", folder))
}
