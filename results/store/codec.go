package store

// How values are written in columns.

import (
	"bytes"
	"compress/zlib"
	"database/sql"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/results"
)

// list writes a JSON array, which SQLite's json_each can take apart.
func list[T int | float64 | string](values []T) string {
	if len(values) == 0 {
		return "[]"
	}
	encoded, _ := json.Marshal(values) // fails only on a number that is not finite, which no game yields
	return string(encoded)
}

// appendList reads a list of so many numbers. A large record has millions, for which encoding/json is too slow.
func appendList[T int | float64](values []T, text, what string, length int,
	parse func(string) (T, error)) ([]T, error) {
	items, isOpened := strings.CutPrefix(text, "[")
	items, isSound := strings.CutSuffix(items, "]")
	isSound = isSound && isOpened && strings.Count(items, ",") == length-1
	for i := 0; isSound && i < length; i++ {
		var item string
		item, items, _ = strings.Cut(items, ",")
		value, err := parse(strings.TrimSpace(item))
		values, isSound = append(values, value), err == nil
	}
	if !isSound {
		return nil, damaged("%s, %.60q, is not a list of %d numbers", what, text, length)
	}
	return values, nil
}

func appendInts(values []int, text, what string, length int) ([]int, error) {
	return appendList(values, text, what, length, strconv.Atoi)
}

func appendFloats(values []float64, text, what string, length int) ([]float64, error) {
	return appendList(values, text, what, length, func(item string) (float64, error) {
		x, err := strconv.ParseFloat(item, 64)
		if math.IsNaN(x) || math.IsInf(x, 0) {
			return 0, strconv.ErrRange
		}
		return x, err
	})
}

// tableKey is the bots column: the ids of a table's bots, ascending.
func (f *File) tableKey(table []string) string {
	key := []byte{'['}
	for _, name := range table {
		key = append(strconv.AppendInt(key, int64(f.ids[name]), 10), ',')
	}
	key[len(key)-1] = ']'
	return string(key)
}

func (f *File) parseTable(key string) ([]string, error) {
	ids, err := appendInts(make([]int, 0, pig.MaxPlayers), key, "a table", f.header.Settings.Rules.Players)
	if err != nil {
		return nil, err
	}
	table := make([]string, len(ids))
	for i, id := range ids {
		if id < 1 || id > len(f.names) || (i > 0 && id <= ids[i-1]) {
			return nil, damaged("the table %.60s names a bot that is not in the record, or out of order", key)
		}
		table[i] = f.names[id-1]
	}
	if f.tableKey(table) != key {
		return nil, damaged("the table %.60q is not written plainly", key)
	}
	return table, nil
}

// encodeForfeits writes three varints a forfeit: the deals since the last one, the seat and the rolls.
func encodeForfeits(b *results.Batch) (encoded []byte) {
	last := b.FirstDeal
	for _, forfeit := range b.Forfeits {
		for _, n := range [...]int{forfeit.Deal - last, forfeit.Seat, forfeit.Rolls} {
			encoded = binary.AppendUvarint(encoded, uint64(n))
		}
		last = forfeit.Deal
	}
	return encoded
}

func decodeForfeits(b *results.Batch, encoded []byte) error {
	for deal := b.FirstDeal; len(encoded) > 0; {
		var fields [3]int
		for i := range fields {
			n, size := binary.Uvarint(encoded)
			if size <= 0 || n >= 1<<31 {
				return damaged("a list of forfeits is garbled")
			}
			fields[i], encoded = int(n), encoded[size:]
		}
		deal += fields[0]
		if deal >= b.FirstDeal+b.Deals || fields[1] >= len(b.Seats) || len(b.Forfeits) >= b.Deals*pig.MaxPlayers {
			return damaged("a forfeit lies outside its batch")
		}
		b.Forfeits = append(b.Forfeits, results.Forfeit{Deal: deal, Seat: fields[1], Rolls: fields[2]})
	}
	return nil
}

func compress(policy []byte) []byte {
	if policy == nil {
		return nil
	}
	var out bytes.Buffer
	w := zlib.NewWriter(&out)
	_, _ = w.Write(policy) // a buffer cannot fail
	_ = w.Close()
	return out.Bytes()
}

// policySize allows a bit for each three numbers below the target, which the solver keeps small.
func policySize(rules pig.Rules) int64 {
	side := int64(min(rules.Target, 256) + 8)
	return side * side * side / 8
}

// maxTableBytes is twice what the arena makes of any bot.
const maxTableBytes = 64 << 20

func decompress(name string, compressed []byte, limit int64) (policy []byte, err error) {
	if compressed == nil {
		return nil, nil
	}
	r, err := zlib.NewReader(bytes.NewReader(compressed))
	if err == nil {
		policy, err = io.ReadAll(io.LimitReader(r, limit+1))
	}
	if err != nil || int64(len(policy)) > limit {
		return nil, damaged("the policy of %q is garbled", name)
	}
	return slices.Clip(bytes.Clone(policy)), nil
}

// headerText holds the header's columns that are not stored as they are.
type headerText struct{ created, variant, allowRead, secrets string }

// columns points at the header's fields, in the order of the table tournament.
func (h *Header) columns(text *headerText) []any {
	s := &h.Settings
	return []any{
		&h.Program, &text.created, &h.Rerun, &s.Seed, &h.commitment, &h.HideSeed,
		&text.variant, &s.Rules.Target, &s.Rules.Players, &s.Rules.FinalRound, &s.Games, &s.Tables, &s.Scoring,
		&s.Limits.StartTimeout, &s.Limits.MoveTimeout, &s.Limits.MoveAverage, &s.Limits.MaxFaults, &s.Limits.Memory,
		&s.Batching.First, &s.Batching.Largest, &s.Batching.Window, &text.allowRead, &text.secrets,
		&h.Digest, &h.checksum,
	}
}

func insertHeader(tx *sql.Tx, h Header) error {
	h.Settings = h.Settings.InLeastEdition()
	h.commitment, h.Digest, h.checksum = results.Commitment(h.Settings.Seed), "", ""
	created := h.Created.UTC().Format(time.RFC3339)
	columns := h.columns(&headerText{created, h.Settings.Rules.Variant.String(), list(h.AllowRead), list(h.Secrets)})
	_, err := tx.Exec(`INSERT INTO tournament VALUES (?`+strings.Repeat(", ?", len(columns)-1)+`)`, columns...)
	s, house := h.Settings, ""
	if s.Rules.House != nil {
		house = s.Rules.House.Text()
	}
	if err == nil {
		_, err = tx.Exec(`INSERT INTO options VALUES (?, ?, ?, ?, ?, ?)`,
			s.Edition, s.Limits.Budget, s.RankBy, s.Limits.Source, house, h.Run)
	}
	return err
}

// readOptions leaves a record that began in format 1 in the first edition, whatever its seed starts with.
func (f *File) readOptions() error {
	s, rows, house := &f.header.Settings, 0, ""
	if s.Edition = results.FirstEdition; f.format < noticesFormat {
		return nil
	}
	columns := []any{&s.Edition, &s.Limits.Budget, &s.RankBy, &s.Limits.Source, &house, &f.header.Run}
	return query(f.db, `SELECT * FROM options LIMIT 2`, columns, func() error {
		if rows++; rows > 1 {
			return damaged("it has two rows of options")
		} else if s.Edition > results.LatestEdition {
			return fmt.Errorf("%w, in edition %d; this one knows up to edition %d, so upgrade it",
				ErrNewer, s.Edition, results.LatestEdition)
		} else if house == "" {
			return nil
		}
		rules, err := pig.ParseRules(house)
		if s.Rules.House = rules.House; err != nil {
			return damaged("its house rules are wrong: %v", err)
		}
		return nil
	})
}

func (f *File) readHeader() error {
	h, text, rows := &f.header, &headerText{}, 0
	err := query(f.db, `SELECT * FROM tournament LIMIT 2`, h.columns(text), func() error { rows++; return nil })
	if err != nil {
		return err
	}
	if rows != 1 {
		return damaged("it must describe exactly one tournament")
	}
	if h.Created, err = time.Parse(time.RFC3339, text.created); err != nil {
		return damaged("its date %.40q is no date", text.created)
	}
	if json.Unmarshal([]byte(text.allowRead), &h.AllowRead) != nil ||
		json.Unmarshal([]byte(text.secrets), &h.Secrets) != nil {
		return damaged("its lists of paths are garbled")
	}
	if err := h.Settings.Rules.Variant.UnmarshalText([]byte(text.variant)); err != nil {
		return damaged("%v", err)
	}
	if err := f.readOptions(); err != nil {
		return err
	}
	if err := h.Settings.Validate(); err != nil {
		return damaged("%v", err)
	}
	if h.Settings != h.Settings.InLeastEdition() {
		return damaged("its edition does not have its rules or its scoring")
	}
	if h.commitment != results.Commitment(h.Settings.Seed) {
		return damaged("its seed does not match the commitment stored with it")
	}
	return nil
}
