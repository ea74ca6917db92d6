package store_test

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/pigarena/pigarena/results"
	"github.com/pigarena/pigarena/results/store"
)

// Records are compared with these files. To change the schema, add a format.
func TestAReleasedFormatNeverChanges(t *testing.T) {
	t.Parallel()
	for format, want := range map[int]string{
		1: "016f5a0a5211656120dd63e81ad02e069d27bfc5dc6358b5c13d476477f04cd8",
		2: "0d024d4f601e1ed5733bf229250d673335ad84cb07fc3dffd10e3d0fd8693179",
	} {
		if got := fmt.Sprintf("%x", sha256.Sum256(must(os.ReadFile(fmt.Sprintf("formats/%d.sql", format))))); got != want {
			t.Errorf("format %d has been edited", format)
		}
	}
}

// inFormat1 returns the sample as format 1 holds it, after some more edits.
func inFormat1(t *testing.T, edits string) string {
	t.Helper()
	record, _ := recordSample(t)
	path := fileWith(t, record)
	check(t, edit(path, `DELETE FROM notices; DELETE FROM options`))
	check(t, reseal(path))
	check(t, edit(path, `DROP TABLE notices; DROP TABLE files; DROP TABLE findings; DROP TABLE samples; DROP TABLE options;
		DROP TABLE opponents; PRAGMA user_version = 1;`+edits))
	return path
}

func TestAnOlderFormatIsReadAsItIs(t *testing.T) {
	t.Parallel()
	path := inFormat1(t, "")
	before := must(os.ReadFile(path))
	board, err := verify(path)
	check(t, err)
	if n := board.Notices; len(n) != 1 || n[0].Bot != "unfit" || n[0].Message != "panicked: no start" {
		t.Errorf("the exclusion is %#v", n)
	}
	if !bytes.Equal(before, must(os.ReadFile(path))) {
		t.Error("reading rewrote the record")
	}
}

func TestResumingMigratesAnOlderFormat(t *testing.T) {
	t.Parallel()
	_, want := recordSample(t)
	path := inFormat1(t, `UPDATE tournament SET digest = '', checksum = ''; DELETE FROM rounds; DELETE FROM batches; DELETE FROM faults;
		UPDATE bots SET excluded = ''`)
	finish(t, must(store.Resume(path)), sample())
	if diff := cmp.Diff(want, must(verify(path))); diff != "" {
		t.Error(diff)
	}
}

func TestMigratingKeepsAFinishedRecordsSeal(t *testing.T) {
	t.Parallel()
	path := inFormat1(t, "")
	check(t, must(store.Resume(path)).Close())
	if _, err := verify(path); err != nil || columnsOf(t, path)["notices"] == nil {
		t.Errorf("%v, with the tables %v", err, columnsOf(t, path))
	}
}

func TestARecordMustHaveTheTablesOfItsOwnFormat(t *testing.T) {
	t.Parallel()
	record, want := recordSample(t)
	for _, forgery := range []string{`PRAGMA user_version = 1`, `DROP TABLE notices`, `UPDATE notices SET bot = 1`} {
		path := fileWith(t, record)
		check(t, edit(path, forgery))
		if !refused(t, forgery, path, want) {
			t.Errorf("%s: accepted", forgery)
		}
	}
}

func TestAnOlderFormatIsInTheFirstEditionWhateverItsSeed(t *testing.T) {
	t.Parallel()
	f := must(store.Open(inFormat1(t, fmt.Sprintf(`UPDATE tournament SET seed = 'e2-x', commitment = '%s'`, results.Commitment("e2-x")))))
	if edition := f.Header().Settings.Edition; edition != results.FirstEdition {
		t.Errorf("it is in edition %d", edition)
	}
	check(t, f.Close())
}

func TestALaterEditionAsksForAnUpgrade(t *testing.T) {
	t.Parallel()
	record, _ := recordSample(t)
	path := fileWith(t, record)
	check(t, edit(path, `UPDATE options SET edition = 3`))
	if _, err := store.Open(path); !errors.Is(err, store.ErrNewer) {
		t.Errorf("got %v", err)
	}
}

func TestHouseRulesInARecordAreUntrusted(t *testing.T) {
	t.Parallel()
	record, _ := recordSample(t)
	const sound = `roll = [{when = "ones > 0", then = "wipe"}]`
	for says, edits := range map[string]string{
		"dice is out of range": `UPDATE tournament SET variant = 'house'; UPDATE options SET edition = 2, house_rules = 'dice = 99'`,
		"divides by zero": `UPDATE tournament SET variant = 'house'; UPDATE options SET edition = 2, house_rules = '` + sound +
			`' || char(10) || 'hold = [{score = "1 / opponent"}]'`,
		"go only together":  `UPDATE options SET edition = 2, house_rules = '` + sound + `'`,
		"does not have its": `UPDATE tournament SET variant = 'house'; UPDATE options SET edition = 1, house_rules = '` + sound + `'`,
	} {
		path := fileWith(t, record)
		check(t, edit(path, edits))
		if _, err := store.Open(path); !errors.Is(err, store.ErrDamaged) || !strings.Contains(err.Error(), says) {
			t.Errorf("got %v, want %q", err, says)
		}
	}
}
