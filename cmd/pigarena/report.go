package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/pigarena/pigarena/cmd/internal/cmdline"
	"github.com/pigarena/pigarena/cmd/internal/contest"
	"github.com/pigarena/pigarena/cmd/internal/terminal"
	"github.com/pigarena/pigarena/cmd/internal/web"
)

func privacyFlags() []cli.Flag {
	const group = "For publishing"
	return []cli.Flag{
		hideSeedFlag(), keyFlag(),
		cmdline.Switch(group, "hide-strategies", "leave out the hold maps, the advice and the replays"),
		cmdline.Switch(group, "hide-output", "leave out whatever bots and compilers printed"),
		cmdline.Switch(group, "anonymous", "show pseudonyms, and no output, even if the record has names"),
	}
}

func reportCommand(out *terminal.Console) *cli.Command {
	return &cli.Command{
		Name:      "report",
		Usage:     "write a tournament as one web page, which works offline",
		ArgsUsage: "FILE [--out PAGE.html]",
		Description: `It runs no bot.

Examples:
  pigarena report final.db --out final.html
  pigarena report final.db --out public.html --hide-strategies --hide-output`,
		Flags:  append(privacyFlags(), cmdline.Text(general, "out", "write the page to `FILE`", "the record's name, with .html")),
		Action: cmdline.Interruptible(action(out, report)),
	}
}

func report(o *options, out *terminal.Console) error {
	source, setup := o.Args().First(), o.setup()
	path := cmp.Or(o.path("out"), strings.TrimSuffix(source, filepath.Ext(source))+".html")
	o.fail(checkReplaceable(path))
	r, err := o.record()
	if err != nil {
		return err
	}
	defer r.Close()
	t, err := o.published(r, setup)
	if err != nil {
		return err
	}
	page, err := web.Report(o.ctx, t, out.Progress)
	if err != nil {
		return err
	}
	if err := makeFolder(filepath.Dir(path), "the report"); err != nil {
		return err
	}
	if err := os.WriteFile(path, page, 0o644); errors.Is(err, fs.ErrPermission) {
		return unwritable(err)
	} else if err != nil {
		return err
	}
	out.Say("Wrote %s", path)
	return nil
}

// checkReplaceable lets a report replace only an earlier report.
func checkReplaceable(path string) error {
	if info, err := os.Stat(path); err != nil || (!info.IsDir() && info.Size() == 0) {
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	start, _ := io.ReadAll(io.LimitReader(file, 256)) // what cannot be read is no report
	if _ = file.Close(); !bytes.Contains(start, []byte(web.Generator)) {
		return fmt.Errorf("%s already exists, and is no report: choose another --out", path)
	}
	return nil
}

// published returns a record as the privacyFlags let a page show it.
func (o *options) published(r *contest.Record, setup contest.Setup) (t web.Tournament, err error) {
	t = web.Tournament{File: terminal.ShellLine(filepath.Base(r.Path)), Record: r}
	t.HideSeed, t.HideStrategies = o.reveal(r.Header).HideSeed, o.Bool("hide-strategies")
	t.HideOutput = o.Bool("hide-output") || o.Bool("anonymous")
	if o.Bool("anonymous") {
		t.Pseudonyms, err = r.Anonymise(setup)
	}
	return t, err
}
