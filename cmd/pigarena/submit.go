package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/pigarena/pigarena/cmd/internal/cmdline"
	"github.com/pigarena/pigarena/cmd/internal/course"
	"github.com/pigarena/pigarena/cmd/internal/host"
	"github.com/pigarena/pigarena/cmd/internal/host/site"
	"github.com/pigarena/pigarena/cmd/internal/present"
)

const linkVariable = "PIGARENA_LINK"

func submitCommand() *cli.Command {
	return &cli.Command{
		Name: "submit", ArgsUsage: "BOT --link LINK",
		Usage: "hand in a bot to a hosted contest",
		Description: `BOT is a file, a notebook, a folder or a zip. Exits with 0 if it is stored and
can play, 1 if it is stored but cannot, and 2 if it was refused.

Examples:
  pigarena submit mybot.py --link "https://pig.example.edu/enter#SECRET"`,
		Flags:  []cli.Flag{cmdline.Text(general, "link", "your private `LINK` to the contest", "$"+linkVariable)},
		Action: cmdline.Interruptible(action(submit)),
	}
}

func submit(o *options) error {
	path, link := o.Args().First(), cmp.Or(o.String("link"), os.Getenv(linkVariable))
	if link == "" {
		return cmdline.Usagef("submit needs --link, with the private link that your instructor gave you")
	}
	client, err := site.NewClient(link)
	if err != nil {
		return cmdline.Usage(err)
	}
	desk, err := client.Desk(o.ctx)
	if err != nil {
		return err
	}
	parcel, err := course.ReadParcel(path, desk.MaxUpload)
	if errors.Is(err, fs.ErrNotExist) {
		return cmdline.Usagef("there is no file or folder %s", path)
	} else if err != nil {
		return cmdline.Usagef("%s cannot be handed in, as %w", path, err)
	}
	receipt, err := client.Submit(o.ctx, parcel)
	if err != nil {
		return err
	}
	if err := o.out.Print(fmt.Sprintf("Stored for %s, of the team %s.", desk.Name, desk.Team.Name)); err != nil {
		return err
	}
	for _, note := range append(parcel.Notes, receipt.Notes...) {
		o.out.Say("Note: %s.", note)
	}
	slow := time.AfterFunc(5*time.Second, func() { o.out.Say("Waiting for its verdict. Ctrl-C leaves it stored.") })
	version, err := client.Await(o.ctx, receipt.Version)
	if slow.Stop(); err != nil {
		return cmdline.Exit{Status: cmdline.Failed, Cause: fmt.Errorf("it is stored, but has no verdict yet: %w", err)}
	}
	if err := o.out.Print(present.Version(version)...); err != nil || version.State != host.CannotPlay {
		return err
	}
	return cmdline.Exit{Status: cmdline.Failed}
}
