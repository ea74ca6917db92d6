package ladder

import (
	"cmp"
	"context"
	"errors"
	"os"
	"time"

	"github.com/pigarena/pigarena/bots"
	"github.com/pigarena/pigarena/cmd/internal/contest"
	"github.com/pigarena/pigarena/cmd/internal/host/queue"
	"github.com/pigarena/pigarena/cmd/internal/notebook"
	"github.com/pigarena/pigarena/results"
	"github.com/pigarena/pigarena/results/store"
)

// A snapshot is the ladder at one moment.
type snapshot struct {
	record     *contest.Record
	book       *notebook.Notebook
	isComplete bool
}

// load leaves the ladder empty if the record is of no use: everything in it can be done again.
func (l *Ladder) load() {
	r, err := contest.OpenRecord(l.Path)
	if err != nil {
		if refusal, ok := errors.AsType[*contest.Refusal](err); !ok || refusal.Code != contest.NoRecord {
			l.Remark("", "the ladder is played anew, as %v", err)
		}
		return
	}
	defer r.Close()
	book := notebook.New(l.settings)
	if !sameGames(r.Facts.Settings, l.settings) || notebook.Copy(book, r.Facts, r) != nil {
		return
	}
	l.book = book
	for _, entry := range r.Facts.Entries {
		isConfinedAsNow := (entry.Source.Sandbox == results.SandboxOff) == (l.Sandbox == bots.SandboxOff)
		if entry.Mode != "" && isConfinedAsNow && bots.SpecOf(entry.Source).Path != "" {
			l.wanted[entry.Name] = entry
		}
	}
}

// keepSaving spends a tenth of one core at most.
func (l *Ladder) keepSaving(ctx context.Context) {
	for s := range l.unsaved {
		began := time.Now()
		if err := l.save(s); err != nil {
			l.Remark("", "the ladder's record was not saved, which costs only time after a restart: %v", err)
		} else {
			l.Saved()
		}
		queue.Sleep(ctx, 10*time.Since(began))
	}
}

func (l *Ladder) save(s snapshot) error {
	next := l.Path + ".next"
	_ = os.Remove(next) // left by a kill; Create says so if it stays
	writer, err := store.Create(next, s.record.Header, s.record.Facts.Entries)
	if err != nil {
		return err
	}
	if err = notebook.Copy(writer, s.record.Facts, s.book); err == nil && s.isComplete {
		err = writer.Finish(s.record.Board)
	}
	if err = cmp.Or(err, writer.Close()); err != nil {
		_, _ = os.Remove(next), os.Remove(next+"-wal") // the disk may be full
		return err
	}
	return os.Rename(next, l.Path)
}
