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

	"github.com/pigarena/pigarena/cmd/internal/alias"
	"github.com/pigarena/pigarena/cmd/internal/cmdline"
	"github.com/pigarena/pigarena/cmd/internal/terminal"
	"github.com/pigarena/pigarena/cmd/internal/web"
	"github.com/pigarena/pigarena/results"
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
	source := o.Args().First()
	path := cmp.Or(o.path("out"), strings.TrimSuffix(source, filepath.Ext(source))+".html")
	o.fail(checkReplaceable(path))
	r, err := o.record()
	if err != nil {
		return err
	}
	defer r.close()
	privacy, err := o.privacy(out, r.facts)
	if err != nil {
		return err
	}
	page, err := web.Report(o.Context.Context, o.webTournament(r, privacy), out.Progress)
	if out.EndProgress(); err != nil {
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

func (o *options) privacy(out *terminal.Console, facts *results.Record) (web.Privacy, error) {
	privacy := web.Privacy{HideStrategies: o.Bool("hide-strategies"), HideOutput: o.Bool("hide-output") || o.Bool("anonymous")}
	var named []results.Entry
	for _, entry := range facts.Entries {
		if entry.Source.Spec != alias.Hidden && !isPlainHouseBot(entry.Name, entry.Source) {
			named = append(named, entry)
		}
	}
	if !o.Bool("anonymous") || len(named) == 0 {
		return privacy, nil
	}
	key, err := o.ownKey(out)
	if err != nil {
		return privacy, err
	}
	pseudonyms := map[string]string{}
	for _, entry := range named {
		key.Hide(entry.Name, entry.Source)
		pseudonyms[entry.Name] = key.Pseudonym(entry.Name)
	}
	privacy.Rename = func(name string) string { return cmp.Or(pseudonyms[name], name) }
	return privacy, key.Save(o.keyPath())
}

func (o *options) webTournament(r *record, privacy web.Privacy) web.Tournament {
	privacy.HideSeed = o.reveal(r.Header()).HideSeed
	r.board.Partial = r.board.Partial || r.Header().Digest == ""
	return web.Tournament{File: shellLine(filepath.Base(r.path)), Archive: r, Facts: r.facts, Board: r.board, Privacy: privacy}
}
