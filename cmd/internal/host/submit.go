package host

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/dustin/go-humanize"
	"golang.org/x/time/rate"

	"github.com/pigarena/pigarena/bots"
	"github.com/pigarena/pigarena/cmd/internal/contest"
	"github.com/pigarena/pigarena/cmd/internal/course"
	"github.com/pigarena/pigarena/cmd/internal/host/ledger"
	"github.com/pigarena/pigarena/results"
)

const maxVersions = 1000

// A bench is one student's place to work. The contest's mu guards its try.
type bench struct {
	limits  [3]*rate.Limiter // by activity
	perHour int
	try     *trial
}

type activity int

const (
	tries activity = iota
	submissions
	edits // of drafts and of the team's name
)

func (c *Contest) bench(s ledger.Student) *bench {
	c.mu.Lock()
	defer c.mu.Unlock()
	b, perHour := cmp.Or(c.benches[s.ID], new(bench)), c.terms.Quota.Tries
	if b.perHour != perHour {
		hourly := func() *rate.Limiter { return rate.NewLimiter(rate.Limit(perHour)/3600, min(perHour, 20)) }
		b = &bench{[...]*rate.Limiter{hourly(), hourly(), rate.NewLimiter(1, 30)}, perHour, b.try}
		c.benches[s.ID] = b
	}
	return b
}

func (b *bench) allow(a activity) error {
	limit := b.limits[a]
	if limit.Allow() {
		return nil
	}
	wait := time.Duration(math.Ceil((1-limit.Tokens())/float64(limit.Limit()))) * time.Second
	if a == edits {
		return refuse(TooOften, "that was too many changes at once: try again in %v", wait)
	}
	return refuse(TooOften, "you may %s %d times an hour, and %d in a row: try again in %v",
		[...]string{"try a bot", "submit"}[a], b.perHour, limit.Burst(), wait)
}

// An Upload reads a request's files, which may come to so many bytes. It is called only once they are welcome.
type Upload func(limit int64) ([]course.File, error)

// ErrTooLarge is an Upload's error for files past its limit.
var ErrTooLarge = errors.New("too large")

func (c *Contest) isOpenTo(s ledger.Student) error {
	team, err := c.ledger.Team(s.Team)
	switch {
	case c.unconfined != nil:
		return refuse(Closed, "this server cannot confine bots, so it takes none: tell your instructor")
	case team.Removed:
		return refuse(Closed, "your team has been taken out of the contest: ask your instructor")
	}
	return err
}

// receive returns the time at which the last byte had come.
func (c *Contest) receive(s ledger.Student, a activity, upload Upload) (*course.Parcel, time.Time, error) {
	limit := c.currentTerms().Quota.Upload
	if err := c.isOpenTo(s); err != nil {
		return nil, time.Time{}, err
	} else if err := c.bench(s).allow(a); err != nil {
		return nil, time.Time{}, err
	}
	files, err := upload(limit)
	arrived := time.Now()
	if errors.Is(err, ErrTooLarge) {
		return nil, arrived, refuse(TooLarge, "that is more than the limit of %s: hand in only the bot's own files, "+
			"and clear a notebook's outputs", humanize.IBytes(uint64(limit)))
	} else if err != nil {
		return nil, arrived, err
	}
	parcel, err := course.Unpack(files, limit)
	if err != nil {
		return nil, arrived, refuse(contest.Invalid, "that cannot be taken, as %w", err)
	}
	return parcel, arrived, nil
}

// A Receipt says that a version is on the disk.
type Receipt struct {
	Version int64    `json:"version"`
	Notes   []string `json:"notes,omitempty"`
}

// Submit stores a version, late or not. It is judged afterwards.
func (c *Contest) Submit(s ledger.Student, upload Upload) (Receipt, error) {
	if c.Facts().Published > 0 { // and with it the seed
		return Receipt{}, refuse(Closed, "the contest is over, so it takes no more submissions")
	}
	parcel, arrived, err := c.receive(s, submissions, upload)
	if err != nil {
		return Receipt{}, err
	}
	receipt, zipped, storage := Receipt{Notes: parcel.Notes}, parcel.Zip(), c.currentTerms().Quota.Storage
	err = c.change(func(tx ledger.Change) (err error) {
		if s, err = tx.Student(s.ID); err != nil { // their team may have changed during the upload
			return err
		}
		if receipt.Version, err = c.repeated(tx, s, zipped, arrived); receipt.Version != 0 || err != nil {
			receipt.Notes = append(receipt.Notes, "these are the files of your newest version, so that one stands")
			return err
		}
		before, err := tx.Usage(s.ID)
		version := ledger.Version{Student: s.ID, Label: labelOf(parcel), Arrived: arrived}
		var unstored error
		receipt.Version, unstored = tx.AddVersion(version, zipped, parcel.Size())
		after, unknown := tx.Usage(s.ID)
		if after.Versions > maxVersions || after.Bytes > max(storage, before.Bytes) {
			return refuse(TooLarge, "your versions would pass the limit of %s, or of %d: ask your instructor",
				humanize.IBytes(uint64(storage)), maxVersions)
		}
		return cmp.Or(err, unstored, unknown)
	})
	if err != nil {
		return Receipt{}, err
	}
	if err := c.review(s.Team); err != nil { // it is stored all the same
		c.options.Remark("", "a submission will be judged after the next change or restart: %v", err)
	}
	return receipt, nil
}

// repeated returns the id of the team's newest version if that has the same files, as after an answer that was lost,
// or else 0. A partner's counts only once a new one would be late, since each keeps their own if they part.
func (c *Contest) repeated(tx ledger.Change, s ledger.Student, zipped []byte, arrived time.Time) (int64, error) {
	versions, err := tx.Versions(s.Team)
	members, unread := tx.Members(s.Team)
	if err := cmp.Or(err, unread); err != nil || len(versions) == 0 {
		return 0, err
	}
	newest, team := versions[0], record{deadline: deadlineOf(c.currentTerms(), members)}
	isOwn := newest.Student == s.ID || team.isLate(ledger.Version{Arrived: arrived})
	if isOwn && newest.Source == ledger.HashOf(zipped) && (newest.CanPlay || newest.Terms == "") {
		return newest.ID, nil
	}
	return 0, nil
}

func labelOf(parcel *course.Parcel) string {
	files := parcel.Files()
	main := max(0, slices.IndexFunc(files, func(f course.File) bool { return bots.IsSource(f.Name) }))
	label := results.Printable(fmt.Sprintf("%.60s", files[main].Name))
	if len(files) > 1 {
		label += fmt.Sprintf(" and %d more", len(files)-1)
	}
	return label
}

// Restore submits an earlier version's files again.
func (c *Contest) Restore(s ledger.Student, version int64) (Receipt, error) {
	zipped, err := c.Zip(&s, version)
	if err != nil {
		return Receipt{}, err
	}
	again := []course.File{{Name: "again.zip", Content: zipped}}
	return c.Submit(s, func(int64) ([]course.File, error) { return again, nil })
}

// Zip returns a version's files, for one of its team or else, with nil, for the instructor.
func (c *Contest) Zip(reader *ledger.Student, version int64) ([]byte, error) {
	v, err := c.ledger.Version(version)
	if err != nil || (reader != nil && reader.Team != v.Team) {
		return nil, cmp.Or(known(err), ErrUnknown)
	}
	return c.ledger.Source(v.Source)
}

// A SourceFile is one of a version's, for reading.
type SourceFile struct {
	File string `json:"file"`
	Size int    `json:"size"`
	// Text is nil for a file that is not UTF-8, or is too long to show.
	Text *string `json:"text"`
}

// Source is Zip for a page.
func (c *Contest) Source(reader *ledger.Student, version int64) (files []SourceFile, _ error) {
	zipped, err := c.Zip(reader, version)
	if err != nil {
		return nil, err
	}
	parcel, err := course.OpenParcel(zipped)
	if err != nil {
		return nil, err
	}
	for _, f := range parcel.Files() {
		file := SourceFile{File: f.Name, Size: len(f.Content)}
		if len(f.Content) <= MaxDraft && utf8.Valid(f.Content) && !slices.Contains(f.Content, 0) {
			file.Text = new(string(f.Content))
		}
		files = append(files, file)
	}
	return files, nil
}

// Accept lets a late version count, or takes that back.
func (c *Contest) Accept(version int64, accepted bool) error {
	v, err := c.ledger.Version(version)
	if err == nil {
		err = c.change(func(tx ledger.Change) error { return tx.Accept(version, accepted) })
	}
	if err != nil {
		return known(err)
	}
	return c.review(v.Team)
}
