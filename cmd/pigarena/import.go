package main

import (
	"errors"

	"github.com/urfave/cli/v2"

	"github.com/pigarena/pigarena/cmd/internal/cmdline"
	"github.com/pigarena/pigarena/cmd/internal/course"
	"github.com/pigarena/pigarena/cmd/internal/present"
	"github.com/pigarena/pigarena/cmd/internal/terminal"
	"github.com/pigarena/pigarena/results"
)

func importCommand(out *terminal.Console) *cli.Command {
	return &cli.Command{
		Name:      "import",
		Usage:     "turn a course platform's download into a field of bots",
		ArgsUsage: "ARCHIVE DIR",
		Description: `ARCHIVE is a Canvas, Moodle or Gradescope download, zipped or unpacked, or a
folder of repositories. Import again to take in resubmissions.

Examples:
  pigarena import submissions.zip class
  pigarena run --field class`,
		Flags:  []cli.Flag{formatFlag(results.Table, results.JSON)},
		Action: cmdline.Interruptible(action(out, importClass)),
	}
}

func importClass(o *options, out *terminal.Console) error {
	format, archive, dir := o.format(), o.Args().Get(0), o.Args().Get(1)
	if o.err != nil {
		return o.err
	}
	outcome, err := course.ImportDownload(o.ctx, archive, dir)
	switch {
	case errors.Is(err, course.ErrBadInput):
		return cmdline.Usage(err)
	case err != nil:
		return err
	case format == results.JSON:
		return results.WriteJSON(out, outcome)
	default:
		return out.Print(present.Import(outcome, dir)...)
	}
}
