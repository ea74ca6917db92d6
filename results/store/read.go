package store

import (
	"context"
	"database/sql"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

const (
	selectBots = `SELECT name, spec, dir, content_hash, sandbox, late, mode, warning, excluded, policy
		FROM bots ORDER BY id`
	selectRounds  = `SELECT bots, first_deal, deals, mean, scatter FROM rounds ORDER BY bots, first_deal`
	selectBatches = `SELECT bots, first_deal, leg, deals, seats, wins, hash`
	selectFaults  = `SELECT bots, first_deal, leg, deal, bot, kind, message, advice, output FROM faults`
)

func (f *File) readNames() error {
	var id int
	var name string
	err := query(f.db, `SELECT id, name FROM bots ORDER BY id`, []any{&id, &name}, func() error {
		if id != len(f.names)+1 || id > results.MaxBots || name == "" || (id > 1 && name <= f.names[id-2]) {
			return damaged("a bot near %.60q has been removed, added or renamed", name)
		}
		f.names, f.ids[name] = append(f.names, name), id
		return nil
	})
	if err != nil {
		return err
	}
	r := reader{File: f, tx: f.db, record: &results.Record{Entries: make([]results.Entry, len(f.names))}}
	if err := r.opponents(); err != nil {
		return err
	}
	if err := f.header.Settings.ValidateFor(r.record.Entries); err != nil {
		return damaged("%v", err)
	}
	return nil
}

// Record reads all but the decisions, as they were at one moment. It checks the
// form of each fact but not its truth: see [File.Intact] and arena.Verify.
func (f *File) Record() (*results.Record, error) {
	tx, err := f.db.BeginTx(context.Background(), &sql.TxOptions{ReadOnly: true})
	if err != nil {
		return nil, f.explain(err)
	}
	if f.header.Digest != "" { // Intact will want it, and it takes a core of its own as long as all the rest
		var summing sync.WaitGroup
		summing.Go(func() { _, _ = f.finalChecksum() })
		defer summing.Wait()
	}
	defer func() { _ = tx.Rollback() }() // nothing was written
	r := reader{File: f, tx: tx, record: &results.Record{Settings: f.header.Settings}}
	steps := []func() error{r.entries, r.notices, r.files, r.findings, r.opponents, r.makeRoom,
		r.rounds, r.legs, r.solved, r.samples}
	for _, read := range steps {
		if err := read(); err != nil {
			return nil, f.explain(err)
		}
	}
	slices.SortFunc(r.record.Matches, func(a, b results.Match) int { return slices.Compare(a.Table, b.Table) })
	return r.record, nil
}

// A reader assembles a Record.
type reader struct {
	*File
	tx      querier
	record  *results.Record
	matches map[string]int // finds a match in the record by its bots column
}

func (r *reader) entries() error {
	var e results.Entry
	var policy []byte
	s, known := &e.Source, map[string][]byte{} // twins share theirs
	columns := []any{&e.Name, &s.Spec, &s.Dir, &s.Hash, &s.Sandbox, &e.Late, &e.Mode, &e.Warning, &e.Excluded, &policy}
	return query(r.tx, selectBots, columns, func() (err error) {
		if mode, _ := protocol.ParseMode(string(e.Mode)); e.Mode != "" && (mode != e.Mode || mode == protocol.Auto) {
			return damaged("the bot %q has the unknown mode %.40q", e.Name, e.Mode)
		}
		if e.Policy = known[string(policy)]; e.Policy == nil {
			e.Policy, err = decompress(e.Name, policy, policySize(r.header.Settings.Rules))
			known[string(policy)] = e.Policy
		}
		r.record.Entries = append(r.record.Entries, e)
		return err
	})
}

// aboutBots reads a table that has a row for some of the bots, unless the format is older.
func (r *reader) aboutBots(table string, columns []any, handle func(*results.Entry) error) error {
	if r.format < noticesFormat {
		return nil
	}
	var id int
	return query(r.tx, `SELECT * FROM `+table, append([]any{&id}, columns...), func() error {
		if id < 1 || id > len(r.record.Entries) {
			return damaged("a row of %s fits no bot", table)
		}
		return handle(&r.record.Entries[id-1])
	})
}

func (r *reader) notices() error {
	var n results.Notice
	columns := []any{&n.Kind, &n.Fault, &n.Message, &n.Output, &n.Fix, &n.Setting}
	return r.aboutBots("notices", columns, func(e *results.Entry) error {
		if kind := e.Notice().Kind; kind != n.Kind && (kind != results.Demoted || n.Kind != results.Errs) {
			return damaged("a row of notices fits no bot")
		}
		n.Bot = e.Name
		e.Cause = new(n)
		return nil
	})
}

func (r *reader) files() error {
	var file, rivals string
	return r.aboutBots("files", []any{&file, &rivals}, func(e *results.Entry) error {
		e.Source.File, e.Source.Rivals = file, rivals
		return nil
	})
}

func (r *reader) findings() error {
	var found results.Finding
	var table []byte
	return r.aboutBots("findings", []any{&found, &table}, func(e *results.Entry) (err error) {
		e.Found = found
		e.Table, err = decompress(e.Name, table, maxTableBytes)
		return err
	})
}

func (r *reader) opponents() error {
	return r.aboutBots("opponents", nil, func(e *results.Entry) error {
		e.Opponent = true
		return nil
	})
}

func (r *reader) samples() error {
	if r.format < noticesFormat {
		return nil
	}
	var key, text string
	return query(r.tx, `SELECT * FROM samples`, []any{&key, &text}, func() error {
		shares, err := appendFloats(nil, text, "a pairing's samples", results.TableSamples)
		if err != nil {
			return err
		}
		i, known := r.matches[key]
		if !known || r.record.Matches[i].Solved == nil || slices.Min(shares) < -0.001 || slices.Max(shares) > 1.001 {
			return damaged("the samples of the table %.60s fit no computed pairing", key)
		}
		copy(r.record.Matches[i].Solved.Samples[:], shares)
		return nil
	})
}

// makeRoom is for the matches, since growing to half a million takes a tenth of the time.
func (r *reader) makeRoom() error {
	var rows int
	const count = `SELECT (SELECT count(*) FROM rounds) + (SELECT count(*) FROM solved)`
	err := query(r.tx, count, []any{&rows}, func() error { return nil })
	tables, _ := r.record.Settings.PlanFor(r.record.Entries)
	room := min(rows, tables)
	r.record.Matches, r.matches = slices.Grow(r.record.Matches, room), make(map[string]int, room)
	return err
}

func (r *reader) match(key string) (*results.Match, error) {
	i, known := r.matches[key]
	if !known {
		table, err := r.parseTable(key)
		if err != nil {
			return nil, err
		}
		for _, name := range table {
			if id := r.ids[name]; id > len(r.record.Entries) || r.record.Entries[id-1].Name != name ||
				r.record.Entries[id-1].Mode == "" || r.record.Entries[id-1].Excluded != "" {
				return nil, damaged("%q has results, but was not admitted to play", name)
			}
		}
		i, r.record.Matches = len(r.record.Matches), append(r.record.Matches, results.Match{Table: table})
		r.matches[key] = i
	}
	return &r.record.Matches[i], nil
}

func (r *reader) rounds() error {
	var key, mean, scatter string
	var first, deals int
	seats := r.header.Settings.Rules.Players
	return query(r.tx, selectRounds, []any{&key, &first, &deals, &mean, &scatter}, func() error {
		match, err := r.match(key)
		if err != nil {
			return err
		}
		moments, err := appendFloats(make([]float64, 0, seats+seats*seats), mean, "a round's mean", seats)
		if err == nil {
			moments, err = appendFloats(moments, scatter, "a round's scatter", seats*seats)
		}
		if err != nil {
			return err
		}
		scores := results.Moments{Deals: deals, Mean: moments[:seats:seats], Scatter: moments[seats:]}
		counts := make([]int, 2*seats)
		huge := func(x float64) bool { return math.Abs(x) > 1e15 }
		repeated := len(match.Rounds) > 0 && match.Rounds[len(match.Rounds)-1].FirstDeal >= first
		if repeated || !r.inSchedule(first, deals) || slices.ContainsFunc(moments, huge) {
			return damaged("the round of %q from deal %d does not fit the settings", match.Table, first)
		}
		match.Rounds = append(match.Rounds, results.Round{FirstDeal: first, Hashes: make([]results.Hash, 0, seats),
			Wins: counts[:seats:seats], Faults: counts[seats:], Scores: scores})
		return nil
	})
}

func (f *File) inSchedule(first, deals int) bool {
	settings := f.header.Settings
	return first >= 0 && deals >= 1 && deals <= settings.Batching.Largest && first <= settings.Deals()-deals
}

// legs counts each batch into its round. Batches of unfinished rounds do not count yet.
func (r *reader) legs() error {
	type place struct {
		key        string
		first, leg int
	}
	charged := map[place][]faultRow{}
	var fault faultRow
	err := query(r.tx, selectFaults, fault.columns(), func() error {
		at := place{fault.key, fault.firstDeal, fault.leg}
		kind := results.Charge{Deal: fault.firstDeal, Fault: results.Fault{Kind: fault.Kind}} // the texts may be long
		charged[at] = append(charged[at], faultRow{Charge: kind, bot: fault.bot})
		return nil
	})
	if err != nil {
		return err
	}
	var row batchRow
	byFirstDeal := func(round results.Round, first int) int { return round.FirstDeal - first }
	// In the order of the index, every row would be a search. So a leg that comes too early waits until the end.
	waiting := map[*results.Round][]results.Batch{}
	err = query(r.tx, selectBatches+` FROM batches`, row.columns(), func() error {
		i, known := r.matches[row.key]
		if !known {
			return nil
		}
		match := &r.record.Matches[i]
		n, found := slices.BinarySearchFunc(match.Rounds, row.FirstDeal, byFirstDeal)
		if !found {
			return nil
		}
		batch, err := r.parseBatch(row, match.Table)
		for _, fault := range charged[place{row.key, row.FirstDeal, row.Leg}] {
			if err == nil {
				err = r.charge(&batch, fault.bot, fault.Charge)
			}
		}
		if round := &match.Rounds[n]; err == nil && batch.Leg == len(round.Hashes) {
			round.Count(&batch)
		} else if err == nil {
			waiting[round] = append(waiting[round], batch)
		}
		return err
	})
	for round, legs := range waiting {
		slices.SortFunc(legs, func(a, b results.Batch) int { return a.Leg - b.Leg })
		for i := range legs {
			round.Count(&legs[i])
		}
	}
	return err
}

func (r *reader) solved() error {
	var key string
	var solved results.Solved
	return query(r.tx, `SELECT * FROM solved`, []any{&key, &solved.First, &solved.Second}, func() error {
		match, err := r.match(key)
		if err != nil {
			return err
		}
		possible := math.Abs(solved.First-0.5) < 0.501 && math.Abs(solved.Second-0.5) < 0.501
		if !possible || len(match.Table) != 2 {
			return damaged("the exact result of %q is impossible", match.Table)
		}
		match.Solved = new(solved)
		return nil
	})
}

type batchRow struct {
	results.Batch
	key, seats, wins string
	hash             []byte
}

func (b *batchRow) columns() []any {
	return []any{&b.key, &b.FirstDeal, &b.Leg, &b.Deals, &b.seats, &b.wins, &b.hash}
}

func (f *File) parseBatch(row batchRow, table []string) (results.Batch, error) {
	b := row.Batch
	wrong := func(how string) error {
		return damaged("the batch of %q from deal %d, leg %d, %s", table, b.FirstDeal, b.Leg, how)
	}
	if !f.inSchedule(b.FirstDeal, b.Deals) || b.Leg < 0 || b.Leg >= len(table) || len(row.hash) != len(b.Hash) {
		return b, wrong("does not fit the settings")
	}
	seats, err := appendInts(make([]int, 0, pig.MaxPlayers), row.seats, "a batch's seats", len(table))
	if err != nil {
		return b, err
	}
	wins, err := appendInts(make([]int, 0, pig.MaxPlayers), row.wins, "a batch's win counts", len(table))
	if err != nil {
		return b, err
	}
	b.Table, b.Hash, b.Seats, b.Wins = table, results.Hash(row.hash), make([]int, 0, len(seats)), make([]int, len(wins))
	left := b.Deals
	for seat, id := range seats {
		bot := slices.IndexFunc(table, func(name string) bool { return f.ids[name] == id })
		if bot < 0 || slices.Contains(b.Seats, bot) {
			return b, wrong("seats the wrong bots")
		}
		if wins[seat] < 0 || wins[seat] > left {
			return b, wrong(fmt.Sprintf("has the win counts %v in %d games", wins, b.Deals))
		}
		b.Seats, b.Wins[bot], left = append(b.Seats, bot), wins[seat], left-wins[seat]
	}
	return b, nil
}

type faultRow struct {
	results.Charge
	key                 string
	firstDeal, leg, bot int
}

func (f *faultRow) columns() []any {
	return []any{&f.key, &f.firstDeal, &f.leg, &f.Deal, &f.bot, &f.Kind, &f.Message, &f.Advice, &f.Output}
}

func (f *File) charge(b *results.Batch, id int, charge results.Charge) error {
	charge.Seat = slices.IndexFunc(b.Seats, func(bot int) bool { return f.ids[b.Table[bot]] == id })
	if charge.Seat < 0 || charge.Deal < b.FirstDeal || charge.Deal >= b.FirstDeal+b.Deals {
		return damaged("a fault at the table of %q lies outside its batch", b.Table)
	}
	b.Charges = append(b.Charges, charge)
	return nil
}

// Batches returns the stored legs of one range of a table's deals, in order.
func (f *File) Batches(table []string, firstDeal int) ([]results.Batch, error) {
	var batches []results.Batch
	var row batchRow
	var forfeits []byte
	var fault faultRow
	key := f.tableKey(table)
	rows, err := f.batches.Query(key, firstDeal)
	err = eachRow(rows, err, append(row.columns(), &forfeits, &row.Decisions), func() error {
		batch, err := f.parseBatch(row, table)
		if err == nil {
			err = decodeForfeits(&batch, forfeits)
		}
		batches = append(batches, batch)
		return err
	})
	if err != nil || len(batches) == 0 {
		return nil, f.explain(err)
	}
	rows, err = f.faults.Query(key, firstDeal)
	err = eachRow(rows, err, fault.columns(), func() error {
		for i := range batches {
			if batches[i].Leg == fault.leg {
				return f.charge(&batches[i], fault.bot, fault.Charge)
			}
		}
		return nil // its batch was written after ours were read
	})
	return batches, f.explain(err)
}
