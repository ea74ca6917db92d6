package store

import (
	"cmp"
	"database/sql"
	"embed"
	"fmt"
	"slices"
)

const (
	applicationID = 0x50494741 // "PIGA"
	newestFormat  = 2
	// noticesFormat is the first with the table notices.
	noticesFormat = 2
)

// formats/N.sql turns format N-1 into format N. A released one never changes: records are compared with it.
//
//go:embed formats
var formats embed.FS

// migrate takes a database from one format to a later one. An empty database is in format 0.
func migrate(db *sql.DB, from, to int) error {
	script := "BEGIN IMMEDIATE;"
	for format := from + 1; format <= to; format++ {
		step, err := formats.ReadFile(fmt.Sprintf("formats/%d.sql", format))
		if err != nil {
			return err
		}
		script += string(step)
	}
	_, err := db.Exec(fmt.Sprintf("%s PRAGMA application_id = %d; PRAGMA user_version = %d; COMMIT", script, applicationID, to))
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
	err := cmp.Or(f.db.QueryRow(`PRAGMA application_id`).Scan(&application), f.db.QueryRow(`PRAGMA user_version`).Scan(&f.format))
	switch {
	case err != nil:
		return err
	case application != applicationID:
		return ErrForeign
	case f.format > newestFormat:
		return fmt.Errorf("%w, in format %d; this one reads up to format %d, so upgrade it", ErrNewer, f.format, newestFormat)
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
