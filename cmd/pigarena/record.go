package main

// Opening a record to read it.

import (
	"errors"
	"io/fs"

	"github.com/pigarena/pigarena/cmd/internal/cmdline"
	"github.com/pigarena/pigarena/results"
	"github.com/pigarena/pigarena/results/store"
)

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

// reveal lets --hide-seed override the record. A seed that was hidden stays so
// without it, as showing it cannot be undone.
func (o *options) reveal(header store.Header) store.Header {
	if o.IsSet("hide-seed") {
		header.HideSeed = o.Bool("hide-seed")
	}
	return header
}
