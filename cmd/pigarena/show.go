package main

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/urfave/cli/v2"

	"github.com/pigarena/pigarena/arena/solver"
	"github.com/pigarena/pigarena/cmd/internal/cmdline"
	"github.com/pigarena/pigarena/cmd/internal/terminal"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
	"github.com/pigarena/pigarena/results/store"
)

var leaderboardFormats = []results.Format{results.Table, results.JSON, results.CSV, results.Markdown}

func showCommand(out *terminal.Console) *cli.Command {
	return &cli.Command{
		Name:      "show",
		Usage:     "print a recorded tournament's leaderboard",
		ArgsUsage: "FILE",
		Description: `It works while the tournament is still running, and runs no bot.

Examples:
  pigarena show final.db
  # for the course's web page, while the seed is still a secret
  pigarena show final.db --format markdown --hide-seed`,
		Flags:  []cli.Flag{formatFlag(leaderboardFormats...), hideSeedFlag()},
		Action: action(out, show),
	}
}

func show(o *options, out *terminal.Console) error {
	format := o.format()
	r, err := o.record()
	if err != nil {
		return err
	}
	defer r.close()
	return present(out, r.board, format, o.reveal(r.Header()))
}

// reveal lets --hide-seed override the record. A seed that was hidden stays so
// without it, as showing it cannot be undone.
func (o *options) reveal(header store.Header) store.Header {
	if o.IsSet("hide-seed") {
		header.HideSeed = o.Bool("hide-seed")
	}
	return header
}

// A record is an open file that has passed the checks which need no replay.
type record struct {
	*store.File
	path  string
	facts *results.Record
	board *results.Leaderboard
}

// record opens the command's FILE, unless a flag was wrong.
func (o *options) record() (*record, error) {
	if o.err != nil {
		return nil, o.err
	}
	return openRecord(o.Args().First())
}

func openRecord(path string) (*record, error) {
	file, err := openFile(path)
	if err != nil {
		return nil, err
	}
	r := &record{File: file, path: path}
	if r.facts, err = file.Record(); err == nil {
		if r.board, err = r.facts.Leaderboard(); err == nil {
			err = file.Intact(r.board)
		}
	}
	if err != nil {
		r.close()
		return nil, cmdline.Usagef(`%w; "pigarena verify" may say more`, err)
	}
	return r, nil
}

func openFile(path string) (*store.File, error) {
	file, err := store.Open(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, cmdline.Usagef(`there is no record %s: "pigarena run" writes one under runs/, or where --out says`, path)
	case errors.Is(err, store.ErrForeign):
		return nil, cmdline.Usagef(`%w: give a file that "pigarena run" wrote`, err)
	}
	return file, cmdline.Usage(err)
}

// Record spares a second reading.
func (r *record) Record() (*results.Record, error) { return r.facts, nil }

func (r *record) close() { _ = r.Close() } // nothing was written

// present prints a leaderboard, with what only the command line knows.
func present(out *terminal.Console, board *results.Leaderboard, format results.Format, header store.Header) error {
	board.Advice, board.Rerun = separateLeaders(board), header.Rerun+" "+shellLine("--seed", board.Seed)
	if header.HideSeed {
		board.Seed, board.Rerun = "", header.Rerun+" --seed-file FILE"
	}
	if format == results.CSV || format == results.JSON {
		if board.Advice != "" {
			out.Say("%s", board.Advice)
		}
		if board.Partial {
			out.Warn("this leaderboard is partial")
		}
	}
	if format == results.CSV { // which has no place for them
		if board.Sampled {
			out.Say("The tables are a seeded, balanced sample; a late entry changes the sample.")
		}
		out.Say("Digest: %s", board.Digest)
		out.Say("Rerun:  %s", board.Rerun)
	}
	return board.Write(out, format)
}

// separateLeaders says how to tell the first two apart, if plain wins cannot.
func separateLeaders(board *results.Leaderboard) string {
	if board.Scoring != results.Wins || board.Partial || len(board.Standings) < 2 || !board.Standings[0].CloseToNext {
		return ""
	}
	more := fmt.Sprintf("more games (--games %d narrows the intervals to a third)", min(10*int64(board.TableGames), 1e9))
	switch {
	case solver.Covers(board.Rules) != nil:
		return "To separate the leaders, play " + more + "."
	case board.Standings[0].Mode == protocol.Pure && board.Standings[1].Mode == protocol.Pure:
		return "To separate the leaders, use --scoring exact, or play " + more + "."
	default:
		return "To separate the leaders, use --scoring adjusted, or play " + more + "."
	}
}
