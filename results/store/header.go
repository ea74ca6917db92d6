package store

import (
	"database/sql"
	"encoding/json"
	"strings"
	"time"

	"github.com/pigarena/pigarena/results"
)

// headerText holds the header's columns that are not stored as they are.
type headerText struct{ created, variant, allowRead, secrets string }

// columns points at the header's fields, in the order of the table tournament.
func (h *Header) columns(text *headerText) []any {
	s := &h.Settings
	return []any{
		&h.Program, &text.created, &h.Rerun, &s.Seed, &h.commitment, &h.HideSeed,
		&text.variant, &s.Rules.Target, &s.Rules.Players, &s.Rules.FinalRound, &s.Games, &s.Tables, &s.Scoring,
		&s.Limits.StartTimeout, &s.Limits.MoveTimeout, &s.Limits.MoveAverage, &s.Limits.MaxFaults, &s.Limits.Memory,
		&s.Batching.First, &s.Batching.Largest, &s.Batching.Window, &text.allowRead, &text.secrets, &h.Digest, &h.checksum,
	}
}

func insertHeader(tx *sql.Tx, h Header) error {
	h.commitment, h.Digest, h.checksum = results.Commitment(h.Settings.Seed), "", ""
	columns := h.columns(&headerText{h.Created.UTC().Format(time.RFC3339), h.Settings.Rules.Variant.String(), list(h.AllowRead), list(h.Secrets)})
	_, err := tx.Exec(`INSERT INTO tournament VALUES (?`+strings.Repeat(", ?", len(columns)-1)+`)`, columns...)
	return err
}

func readHeader(q querier) (h Header, err error) {
	var text headerText
	rows := 0
	if err := query(q, `SELECT * FROM tournament LIMIT 2`, h.columns(&text), func() error { rows++; return nil }); err != nil {
		return h, err
	}
	if rows != 1 {
		return h, damaged("it must describe exactly one tournament")
	}
	if h.Created, err = time.Parse(time.RFC3339, text.created); err != nil {
		return h, damaged("its date %.40q is no date", text.created)
	}
	if json.Unmarshal([]byte(text.allowRead), &h.AllowRead) != nil || json.Unmarshal([]byte(text.secrets), &h.Secrets) != nil {
		return h, damaged("its lists of paths are garbled")
	}
	if err := h.Settings.Rules.Variant.UnmarshalText([]byte(text.variant)); err != nil {
		return h, damaged("%v", err)
	}
	if err := h.Settings.Validate(); err != nil {
		return h, damaged("%v", err)
	}
	if h.commitment != results.Commitment(h.Settings.Seed) {
		return h, damaged("its seed does not match the commitment stored with it")
	}
	return h, nil
}
