package store

// What a file must hold: the tables of its format, and the rows of its checksum.

import (
	"cmp"
	"crypto/sha256"
	"database/sql"
	"embed"
	"fmt"
	"slices"

	"github.com/pigarena/pigarena/results"
)

const (
	applicationID = 0x50494741 // "PIGA"
	newestFormat  = 2
	noticesFormat = 2 // the first with the tables notices, files, findings, opponents, samples and options
)

// formats/N.sql turns format N-1 into format N. A released one never changes: records are compared with it.
//
//go:embed formats
var formats embed.FS

// migrate takes a database from one format to a later one. An empty database is in format 0.
func migrate(db *sql.DB, from, to int) error {
	var steps []byte
	for format := from + 1; format <= to; format++ {
		step, err := formats.ReadFile(fmt.Sprintf("formats/%d.sql", format))
		if err != nil {
			return err
		}
		steps = append(steps, step...)
	}
	const script = "BEGIN IMMEDIATE;%s PRAGMA application_id = %d; PRAGMA user_version = %d; COMMIT"
	_, err := db.Exec(fmt.Sprintf(script, steps, applicationID, to))
	return err
}

// A definition is a table, view, index or trigger.
type definition struct{ name, sql string }

func definitions(db *sql.DB) (all []definition, err error) {
	const statement = `SELECT name, replace(sql, char(13), '') FROM sqlite_schema WHERE coalesce(sql, '') != ''`
	var d definition
	err = query(db, statement, []any{&d.name, &d.sql}, func() error { all = append(all, d); return nil })
	return all, err
}

// definitionsOf builds an empty record of a format, to see what one holds.
func definitionsOf(format int) ([]definition, error) {
	db, err := sql.Open("sqlite", ":memory:")
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(1) // each would have a database of its own
	err = migrate(db, 0, format)
	all, unread := definitions(db)
	return all, cmp.Or(err, unread, db.Close())
}

// checkFormat insists on the tables of the file's own format: a view or trigger in their place would run its SQL.
func (f *File) checkFormat() error {
	var application int
	err := cmp.Or(f.db.QueryRow(`PRAGMA application_id`).Scan(&application),
		f.db.QueryRow(`PRAGMA user_version`).Scan(&f.format))
	switch {
	case err != nil:
		return err
	case application != applicationID:
		return ErrForeign
	case f.format > newestFormat:
		return fmt.Errorf("%w, in format %d; this one reads up to format %d, so upgrade it",
			ErrNewer, f.format, newestFormat)
	case f.format < 1:
		return damaged("its format version is %d", f.format)
	}
	wanted, err := definitionsOf(f.format)
	found, unread := definitions(f.db)
	if err := cmp.Or(err, unread); err != nil {
		return err
	}
	for _, table := range wanted {
		if !slices.Contains(found, table) {
			return damaged("its table %s is missing or altered", table.name)
		}
	}
	if len(found) != len(wanted) {
		return damaged("tables, views, triggers or indexes have been added to it")
	}
	return nil
}

// checksummed is every column but the checksum and what the digest vouches for: hashes, decisions and forfeits.
var checksummed = []string{
	`SELECT json_array(program, created, rerun, seed, commitment, hide_seed, variant, target, players, final_round,
		games, tables, scoring, start_timeout_ns, move_timeout_ns, move_average_ns, max_faults, memory_bytes,
		first_batch, largest_batch, window_games, allow_read, secrets, digest) FROM tournament`,
	`SELECT json_array(id, name, spec, dir, content_hash, sandbox, late, mode, warning, excluded, hex(policy))
		FROM bots ORDER BY id`,
	`SELECT json_array(bots, first_deal, leg, deal, bot, kind, message, advice, output)
		FROM faults ORDER BY bots, first_deal, leg, deal, bot`,
	`SELECT concat_ws(' ', bots, first_deal, leg, deals, seats, wins) FROM batches ORDER BY bots, first_deal, leg`,
	`SELECT concat_ws(' ', bots, first_deal, deals, mean, scatter) FROM rounds ORDER BY bots, first_deal`,
	`SELECT concat_ws(' ', bots, CAST(moving_first * 1e15 AS INTEGER), CAST(moving_second * 1e15 AS INTEGER))
		FROM solved ORDER BY bots`,
}

// checksum catches accidents and casual edits cheaply. It is no signature: anybody can compute a new one.
func (f *File) checksum(q querier) (string, error) {
	sum, statements := sha256.New(), slices.Clip(checksummed)
	if f.format >= noticesFormat { // a migration adds no row, and so keeps the checksum
		statements = append(statements,
			`SELECT json_array(bot, kind, fault, message, output, fix, setting) FROM notices ORDER BY bot`,
			`SELECT json_array(bot, file, rivals) FROM files ORDER BY bot`,
			`SELECT json_array(bot, depends_on, hex(answers)) FROM findings ORDER BY bot`,
			`SELECT json_array('opponent', bot) FROM opponents ORDER BY bot`,
			`SELECT json_array(bots, shares) FROM samples ORDER BY bots`,
			`SELECT json_array(edition, budget_ns, rank_by, source_bytes, house_rules, run) FROM options`)
	}
	for _, statement := range statements {
		var row sql.RawBytes
		if err := query(q, statement, []any{&row}, func() error { sum.Write(row); return nil }); err != nil {
			return "", err
		}
	}
	return fmt.Sprintf("%x", sum.Sum(nil)), nil
}

// Intact checks a finished record's checksum, and its digest against its leaderboard. It replays no game.
func (f *File) Intact(board *results.Leaderboard) error {
	if f.header.Digest == "" {
		return nil
	}
	if board.Digest != f.header.Digest {
		err := damaged("its digest is recorded as %.64s, but its batches give %s", f.header.Digest, board.Digest)
		return f.explain(err)
	}
	sum, err := f.finalChecksum()
	if err == nil && sum != f.header.checksum {
		err = damaged("its settings, bots, faults or results are not as they were when the run ended")
	}
	return f.explain(err)
}

// CheckDatabase has SQLite read the whole file, to make sure that every way of reading it shows the same rows.
func (f *File) CheckDatabase() error {
	var verdict string
	return f.explain(query(f.db, `PRAGMA integrity_check(1)`, []any{&verdict}, func() error {
		if verdict != "ok" {
			return damaged("SQLite reports: %.200s", verdict)
		}
		return nil
	}))
}
