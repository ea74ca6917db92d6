package host

// A version's files on the disk, and the bot that is built from them.

import (
	"cmp"
	"context"
	"crypto/rand"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/pigarena/pigarena/bots"
	"github.com/pigarena/pigarena/cmd/internal/contest"
	"github.com/pigarena/pigarena/cmd/internal/course"
	"github.com/pigarena/pigarena/cmd/internal/host/ledger"
	"github.com/pigarena/pigarena/cmd/internal/measure"
	"github.com/pigarena/pigarena/results"
)

// pathOf has few entries on each level, since a bot's snapshot gets a link to each of its neighbours.
func (c *Contest) pathOf(v ledger.Version) string {
	return c.path(scratchDir, v.Source[:1], v.Source[1:2], v.Source[2:32])
}

// unpack puts a version's files at its path, unless they are there.
func (c *Contest) unpack(v ledger.Version) error {
	path := c.pathOf(v)
	if _, err := os.Stat(path); err == nil {
		return nil
	}
	parcel, err := c.parcelOf(v)
	if err != nil {
		return err
	}
	draft, err := c.spread(parcel)
	if err == nil {
		err = cmp.Or(os.MkdirAll(filepath.Dir(path), 0o700), os.Rename(draft, path))
	}
	_ = os.RemoveAll(draft)
	if _, missing := os.Stat(path); missing == nil { // a team with the same files may have come first
		return nil
	}
	return err
}

// spread writes files into a new folder.
func (c *Contest) spread(parcel *course.Parcel) (string, error) {
	random := rand.Text()
	dir := c.path(scratchDir, "new", random[:1], random[1:])
	return dir, parcel.Write(dir)
}

func (c *Contest) parcelOf(v ledger.Version) (*course.Parcel, error) {
	zipped, err := c.ledger.Source(v.Source)
	if err != nil {
		return nil, err
	}
	return course.OpenParcel(zipped)
}

// open builds one bot on this machine. The log may be nil. remove is to be called in any case, once it has played.
func (c *Contest) open(ctx context.Context, settings results.Settings, path string,
	log io.Writer) (_ *contest.Field, remove func(), _ error) {
	setup := c.options.Setup
	if log != nil {
		setup.Log = func(string) io.Writer { return log }
	}
	return setup.OpenOne(ctx, settings, bots.Spec{Name: measure.Name, Path: path})
}

// shorten hides the folders above a bot's own files.
func shorten(n results.Notice, path string) results.Notice {
	for _, text := range []*string{&n.Message, &n.Output, &n.Fix} {
		*text = withoutFolder(*text, path)
	}
	return n
}

func withoutFolder(text, path string) string {
	return strings.NewReplacer(path+string(filepath.Separator), "", path, "your folder").Replace(text)
}
