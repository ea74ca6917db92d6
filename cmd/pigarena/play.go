package main

import (
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"

	"github.com/dustin/go-humanize/english"
	"github.com/urfave/cli/v2"

	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/arena/solver"
	"github.com/pigarena/pigarena/cmd/internal/cmdline"
	"github.com/pigarena/pigarena/cmd/internal/contest"
	"github.com/pigarena/pigarena/cmd/internal/livegame"
	"github.com/pigarena/pigarena/cmd/internal/present"
)

func playCommand() *cli.Command {
	return &cli.Command{
		Name: "play", ArgsUsage: "[BOT...] [--humans N]",
		Usage: "play Pig in the terminal, against bots or people",
		Description: `Type r or just Enter to roll, h to hold, ? for a hint and q to quit. A BOT is
easy, medium, hard or anything that "pigarena run" takes; medium fills empty seats.

Examples:
  # against medium
  pigarena play
  pigarena play hard --hints
  pigarena play mybot.py --humans 2 --final-round`,
		Flags: slices.Concat(ruleFlags(), seedFlags(), limitFlags(), processFlags(), []cli.Flag{
			configFlag(),
			cmdline.Text(general, "humans", "`N` people share the keyboard", "1"),
			cmdline.Switch(general, "hints", "show the chance to win after each choice"),
		}),
		Action: botAction(play),
	}
}

func play(o *options) error {
	o.lacksSeed = !o.wasTyped("seed-file")
	settings, humans, opponents := o.settings(), 1, o.Args().Slice()
	if o.lacksSeed && !o.wasTyped("seed") { // a config's would give every game the same dice
		settings.Seed = contest.NewSeed()
	}
	parse(o, "humans", &humans, between(0, pig.MaxPlayers))
	for humans+len(opponents) < settings.Rules.Players && o.err == nil {
		opponents = append(opponents, "medium")
	}
	seats := humans + len(opponents)
	if seats > pig.MaxPlayers || (o.wasTyped("players") && seats != settings.Rules.Players) {
		o.fail(fmt.Errorf("%s and %s are too many for the table: it seats up to %d, or as many as --players says",
			english.Plural(humans, "person", "people"), english.Plural(len(opponents), "bot", ""), pig.MaxPlayers))
	}
	settings.Rules.Players = seats
	setup := o.setup(opponents...)
	if uncovered := solver.Covers(settings.Rules); uncovered != nil && slices.Contains(opponents, "optimal") {
		o.fail(fmt.Errorf("the bot optimal needs the solver, but %w: play hard", uncovered))
	}
	if o.err != nil {
		return o.err
	}
	field, err := contest.Open(o.ctx, settings, setup)
	if err == nil {
		err = field.TryStarting(o.ctx)
	}
	if err != nil {
		return err
	}
	var players []livegame.Player
	for n := range humans {
		players = append(players, livegame.Player{Name: fmt.Sprint("Player ", n+1)})
	}
	for _, bot := range field.Entrants {
		players = append(players, livegame.Player{Name: bot.Name, Launcher: bot.Launcher})
	}
	dice := rand.New(rand.NewChaCha8(sha256.Sum256([]byte(settings.Seed))))
	game, steps, err := livegame.New(o.ctx, settings, players, dice)
	if err != nil {
		return err
	}
	defer game.Close()
	return present.Play(o.ctx, o.out, os.Stdin, game, steps, o.Bool("hints"))
}
