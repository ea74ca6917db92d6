package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"
	"github.com/urfave/cli/v2"

	"github.com/pigarena/pigarena/cmd/internal/cmdline"
	"github.com/pigarena/pigarena/cmd/internal/contest"
	"github.com/pigarena/pigarena/cmd/internal/handout"
	"github.com/pigarena/pigarena/cmd/internal/terminal"
)

// handoutCommands make what an organiser gives away before a contest.
func handoutCommands() []*cli.Command {
	publicFlags := func(more ...cli.Flag) []cli.Flag {
		return slices.Concat(settingFlags(), more,
			[]cli.Flag{cmdline.Text(general, "points", "a full grade is `N` points", "100")})
	}
	return []*cli.Command{{
		Name: "handout", ArgsUsage: "DIR [--config FILE]",
		Usage: "save a contest's rules, limits and rubric for its students, without its seed",
		Description: `The seed is read only for its edition.

Examples:
  pigarena handout students --config contest.toml
  # then, on a student's machine
  pigarena check mybot.py --config students/contest.toml`,
		Flags: publicFlags(), Action: action(saveHandout),
	}, {
		Name: "autograder", ArgsUsage: "FILE [--config FILE]",
		Usage: "make the zip of a Gradescope autograder",
		Description: `It holds this program and the contest's rules, limits and rubric, but not its seed.

Examples:
  pigarena autograder autograder.zip --config contest.toml
  # on macOS or Windows, with the program from the archive for Linux on amd64
  pigarena autograder autograder.zip --points 20 --program linux/pigarena`,
		Flags: publicFlags(
			cmdline.List(general, "language", "install `LANGUAGE`, in place of python, java and c"),
			cmdline.Text(general, "program", "take the pigarena for Linux on amd64 from `FILE`", "this program")),
		Action: action(saveAutograder),
	}}
}

func (o *options) publicContest() handout.Contest {
	if _, err := os.Stat(o.String("seed-file")); err != nil && !o.wasTyped("seed-file") {
		o.lacksSeed = true // it is yet to be made, and so will be of the latest edition
	}
	c := handout.Contest{Settings: o.settings(), Points: 100}
	c.Rubric = o.rubric(c.Settings)
	parse(o, "points", &c.Points, fullGrade)
	o.fail(c.Settings.Validate())
	return c
}

func saveHandout(o *options) error {
	dir := o.Args().First()
	files, err := o.publicContest().Files()
	if err = cmp.Or(o.err, err); err == nil {
		err = makeFolder(dir, "the handout")
	}
	for _, file := range files {
		err = cmp.Or(err, cmdline.Usage(checkNewFile(filepath.Join(dir, file.Name))))
	}
	for i := 0; err == nil && i < len(files); i++ {
		err = createFile(filepath.Join(dir, files[i].Name), files[i].Content, files[i].Mode, chooseAnother)
	}
	if err != nil {
		return err
	}
	try := terminal.ShellLine("pigarena", "check", "mybot.py", "--config", filepath.Join(dir, handout.ConfigFile))
	return o.out.Print("Saved the settings in "+dir+", with no seed.", "Students try a bot with: "+try)
}

func saveAutograder(o *options) error {
	path, public, wanted := o.Args().First(), o.publicContest(), []string(nil)
	for _, language := range o.StringSlice("language") {
		if wanted = append(wanted, strings.ToLower(language)); !slices.Contains(languages, strings.ToLower(language)) {
			o.fail(fmt.Errorf("--language cannot be %.60q: use %s", language, english.WordSeries(languages, "or")))
		}
	}
	if wanted == nil {
		wanted = handout.DefaultLanguages
	}
	self, err := os.Executable()
	program := cmp.Or(o.path("program"), self)
	o.fail(checkNewFile(path))
	if err = cmp.Or(o.err, err); err != nil {
		return err
	}
	if _, _, err := public.Rubric.Fit(o.ctx, public.Settings); err != nil { // now, and not at each upload
		return err
	}
	content, err := public.Autograder(program, contest.NewSeed(), wanted)
	if errors.As(err, new(handout.ProgramError)) {
		return cmdline.Usagef("%w: unpack that release archive, and give its program with --program", err)
	} else if err != nil {
		return cmdline.Usage(err)
	}
	if err := createFile(path, content, 0o640, chooseAnother); err != nil {
		return err
	}
	o.out.Say(`Saved %s. In Gradescope, set the autograder's points to %g, and upload it under "Configure Autograder".`,
		path, public.Points)
	return nil
}
