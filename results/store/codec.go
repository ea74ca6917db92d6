package store

// How values are written in columns.

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"encoding/json"
	"io"
	"slices"
	"strconv"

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

func parseList[T int | float64](text, what string, length int) ([]T, error) {
	values := make([]T, 0, length)
	if err := json.Unmarshal([]byte(text), &values); err != nil || len(values) != length {
		return nil, damaged("%s, %.60q, is not a list of %d numbers", what, text, length)
	}
	return values, nil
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
	ids, err := parseList[int](key, "a table", f.header.Settings.Rules.Players)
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

// seatOf returns where a bot sits in a batch, or -1.
func (f *File) seatOf(b *results.Batch, id int) int {
	return slices.IndexFunc(b.Seats, func(bot int) bool { return f.ids[b.Table[bot]] == id })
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
		if deal += fields[0]; deal >= b.FirstDeal+b.Deals || fields[1] >= len(b.Seats) || len(b.Forfeits) >= b.Deals*pig.MaxPlayers {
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

func decompress(name string, compressed []byte, rules pig.Rules) (policy []byte, err error) {
	if compressed == nil {
		return nil, nil
	}
	// A policy has under a bit for each three numbers below the target, which the solver keeps small.
	side := int64(min(rules.Target, 256) + 8)
	limit := side * side * side / 8
	r, err := zlib.NewReader(bytes.NewReader(compressed))
	if err == nil {
		policy, err = io.ReadAll(io.LimitReader(r, limit+1))
	}
	if err != nil || int64(len(policy)) > limit {
		return nil, damaged("the policy of %q is garbled", name)
	}
	return slices.Clip(bytes.Clone(policy)), nil
}
