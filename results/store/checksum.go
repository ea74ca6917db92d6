package store

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/pigarena/pigarena/results"
)

// checksummed is every column but the checksum itself and those that the digest
// vouches for: the batches' hashes, decisions and forfeits.
var checksummed = []string{
	`SELECT json_array(program, created, rerun, seed, commitment, hide_seed, variant, target, players, final_round, games, tables, scoring,
		start_timeout_ns, move_timeout_ns, move_average_ns, max_faults, memory_bytes, first_batch, largest_batch, window_games, allow_read, secrets, digest) FROM tournament`,
	`SELECT json_array(id, name, spec, dir, content_hash, sandbox, late, mode, warning, excluded, hex(policy)) FROM bots ORDER BY id`,
	`SELECT json_array(bots, first_deal, leg, deal, bot, kind, message, advice, output) FROM faults ORDER BY bots, first_deal, leg, deal, bot`,
	`SELECT concat_ws(' ', bots, first_deal, leg, deals, seats, wins) FROM batches ORDER BY bots, first_deal, leg`,
	`SELECT concat_ws(' ', bots, first_deal, deals, mean, scatter) FROM rounds ORDER BY bots, first_deal`,
	`SELECT concat_ws(' ', bots, CAST(moving_first * 1e15 AS INTEGER), CAST(moving_second * 1e15 AS INTEGER)) FROM solved ORDER BY bots`,
}

// checksum catches accidents and casual edits cheaply. It is no signature:
// anybody can compute a new one.
func (f *File) checksum(q querier) (string, error) {
	sum, statements := sha256.New(), slices.Clip(checksummed)
	if f.format >= noticesFormat { // a migration adds no row, and so keeps the checksum
		statements = append(statements, `SELECT json_array(bot, kind, fault, message, output, fix, setting) FROM notices ORDER BY bot`)
	}
	for _, statement := range statements {
		var row []byte
		if err := query(q, statement, []any{&row}, func() error { sum.Write(row); return nil }); err != nil {
			return "", err
		}
	}
	return fmt.Sprintf("%x", sum.Sum(nil)), nil
}

// Intact checks a finished record's checksum, and its digest against the
// leaderboard that was derived from it. It replays no game.
func (f *File) Intact(board *results.Leaderboard) error {
	if f.header.Digest == "" {
		return nil
	}
	if board.Digest != f.header.Digest {
		return f.explain(damaged("its digest is recorded as %.64s, but its batches give %s", f.header.Digest, board.Digest))
	}
	sum, err := f.checksum(f.db)
	if err == nil && sum != f.header.checksum {
		err = damaged("its settings, bots, faults or results are not as they were when the run ended")
	}
	return f.explain(err)
}

// CheckDatabase has SQLite read the whole file, to make sure that every way of
// reading it shows the same rows.
func (f *File) CheckDatabase() error {
	var verdict string
	return f.explain(query(f.db, `PRAGMA integrity_check(1)`, []any{&verdict}, func() error {
		if verdict != "ok" {
			return damaged("SQLite reports: %.200s", verdict)
		}
		return nil
	}))
}
