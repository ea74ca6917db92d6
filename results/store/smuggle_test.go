package store_test

import "testing"

// To SQLite a blob is another key than the same text or number, but both scan alike.
func TestRowsUnderADisguisedKeyNeverCount(t *testing.T) {
	t.Parallel()
	record, want := recordSample(t)
	for _, forgery := range []string{
		`INSERT INTO rounds SELECT CAST(bots AS BLOB), first_deal, deals, '[0,1]', scatter FROM rounds WHERE first_deal = 20`,
		`INSERT INTO rounds SELECT bots, CAST(first_deal AS BLOB), deals, '[0,1]', scatter FROM rounds WHERE first_deal = 20`,
		`INSERT INTO batches SELECT CAST(bots AS BLOB), first_deal, leg, deals, seats, '[0,10]', hash, forfeits, decisions FROM batches`,
		`INSERT INTO batches SELECT bots, CAST(first_deal AS BLOB), leg, deals, seats, '[0,10]', hash, forfeits, decisions FROM batches`,
		`INSERT INTO batches SELECT bots, first_deal, CAST(leg AS BLOB), deals, seats, '[0,10]', hash, forfeits, decisions FROM batches`,
		`INSERT INTO faults SELECT CAST(bots AS BLOB), first_deal, leg, deal, bot, kind, message, advice, output FROM faults`,
		`INSERT INTO faults SELECT bots, first_deal, leg, CAST(deal AS BLOB), bot, kind, message, advice, output FROM faults`,
		`INSERT INTO solved SELECT CAST(bots AS BLOB), 0, 0 FROM solved`,
	} {
		path := fileWith(t, record)
		check(t, editUnchecked(path, forgery))
		_ = reseal(path) // where that fails, the forgery passes for an unfinished record
		refused(t, forgery, path, want)
	}
}

func TestSQLInARecordIsNeverRun(t *testing.T) {
	t.Parallel()
	record, want := recordSample(t)
	const endless = ` AS WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT max(i) FROM n`
	for _, addition := range []string{
		`CREATE VIEW pragma_user_version` + endless,
		`CREATE VIEW pragma_application_id` + endless,
		`DROP TABLE tournament; CREATE VIEW tournament` + endless,
		// SQLite's check of the file would compute this column.
		`CREATE TABLE extra (size, padding AS (length(zeroblob(size))) NOT NULL); INSERT INTO extra VALUES (1)`,
	} {
		path := fileWith(t, record)
		if check(t, edit(path, addition)); !refused(t, addition, path, want) {
			t.Errorf("%s: accepted", addition)
		}
	}
}
