package main

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/urfave/cli/v2"

	"github.com/pigarena/pigarena/bots/starters"
)

func newCommand(out *console) *cli.Command {
	return &cli.Command{
		Name:      "new",
		Usage:     "write a starter bot in python, javascript, java, c or go",
		UsageText: "pigarena new LANGUAGE DIR",
		Description: `Example:
  pigarena new python mybot`,
		Action: func(c *cli.Context) error {
			args, err := arguments(c, "LANGUAGE", "DIR")
			if err != nil {
				return err
			}
			return writeStarter(out, args[0], args[1])
		},
	}
}

func writeStarter(out *console, language, dir string) error {
	starter, err := starters.For(language)
	if err != nil {
		return usage(err)
	}
	if err := os.MkdirAll(dir, 0o750); err != nil {
		return usagef("cannot make the folder for the bot: %w", err)
	}
	path := filepath.Join(dir, starter.File)
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if errors.Is(err, fs.ErrExist) {
		return usagef("%s already exists, and is never overwritten: choose another folder", path)
	} else if err != nil {
		return usagef("cannot write the starter: %w", err)
	}
	_, err = file.Write(starter.Source)
	if err = cmp.Or(err, file.Close()); err != nil {
		return err
	}
	return out.print("Wrote "+path+". Edit its function choose(), then try it with:", "  "+shellLine("pigarena", "check", path))
}
