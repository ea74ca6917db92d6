package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/arena/solver"
	"github.com/pigarena/pigarena/cmd/internal/cmdline"
	"github.com/pigarena/pigarena/cmd/internal/contest"
	"github.com/pigarena/pigarena/cmd/internal/rubric"
	"github.com/pigarena/pigarena/cmd/internal/terminal"
)

// remedies say what to type after a use case has refused. SUBJECT stands for the refusal's.
var remedies = map[contest.Code]string{
	contest.NoRecord:       `: "pigarena run" writes one under runs/, or where --out says`,
	contest.NotARecord:     `: give a file that "pigarena run" wrote`,
	contest.Unreadable:     `; "pigarena verify" may say more`,
	contest.RecordExists:   `: choose another --out, or finish it with "pigarena resume"`,
	contest.NoRecordFolder: "; choose another with --out, or give --no-record",
	contest.Unwritable:     ": choose another --out",
	contest.Unfinished:     ": finish it first, with pigarena resume SUBJECT",
	contest.NoKey: ": this step is the organiser's, who gives the private key with --key FILE; " +
		"anybody else can use show, replay, and verify without --rerun",
	contest.NoSeed:        `: "pigarena seed --out FILE" makes one`,
	contest.NothingToRead: "; --allow-read needs a file or folder that exists",
	contest.LoneBot:       `, as in "pigarena run SUBJECT hold:20"`,
	contest.CannotPlay:    `: "pigarena check SUBJECT" shows why`,
	contest.NoResponse:    `: search for a good strategy with "pigarena tune" or "pigarena train"`,
	contest.NoGames:       ": for games to export, run with --scoring adjusted or wins",
	contest.NoStudents:    `: grade a tournament that "pigarena run --field" played`,
	contest.CannotResume:  `; restore it, or start anew and keep the other matches with "pigarena run --reuse SUBJECT"`,
	contest.CannotGrade:   `; restore it, say where it is with --field, or play it with "pigarena run --reuse SUBJECT"`,
	contest.CannotRerun:   "; say where it is now with NAME=BOT or --field",
}

// advise gives a use case's error its remedy and its exit status.
func (o *options) advise(err error) error {
	if stopped, ok := errors.AsType[contest.Stopped](err); ok {
		again := terminal.ShellLine("pigarena", "resume", stopped.Path)
		if o.hasHub() {
			again += " --hub TOKEN"
		}
		o.out.Say("Whatever was finished is kept. To go on, run: %s", again)
	}
	refusal, refused := errors.AsType[*contest.Refusal](err)
	switch exit, _ := errors.AsType[cmdline.Exit](err); {
	case refused && exit.Status != cmdline.Failed:
		remedy := strings.ReplaceAll(remedies[refusal.Code], "SUBJECT", terminal.ShellLine(refusal.Subject))
		return cmdline.Usagef("%w%s", err, remedy)
	case errors.Is(err, rubric.ErrOrder):
		return cmdline.Usage(err)
	case errors.Is(err, solver.ErrUnsettled):
		return cmdline.Usagef(`%w: change the rules, or compare bots by playing them, with hard for optimal`, err)
	case errors.Is(err, arena.ErrTooFewBots):
		return fmt.Errorf(`%w: "pigarena check BOT" shows why a bot cannot`, err)
	}
	return err
}
