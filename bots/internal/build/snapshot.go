package build

// Each bot runs from a copy of its own. A process keeps its copies in a folder that it
// holds locked, so that another can tell when they have been left behind.

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/gofrs/flock"

	"github.com/pigarena/pigarena/bots/internal/confine"
	"github.com/pigarena/pigarena/bots/internal/fspath"
)

const (
	// storePrefix is hidden, so that copies are no part of a bot whose folder holds the cache.
	storePrefix = ".pigarena-snapshots-"
	// lockName also shows whether programs may run in the store, on any system.
	lockName = "lock.exe"
)

// A store is this process's folder of snapshots for one cache.
type store struct {
	dir   string
	lock  *flock.Flock
	users int
}

var (
	storesMu sync.Mutex
	stores   = map[string]*store{}
	// snapshots has the hash of each whole one, by its path.
	snapshots sync.Map
)

// Snapshot copies a bot's files and hashes the copy. It lasts until Remove is called or the
// Source is collected. The files in replaced get that content. What the bot is to blame for is a *results.Fault.
func Snapshot(path, cache string, replaced map[string][]byte) (*Source, error) {
	original, err := list(path)
	if err != nil {
		return nil, blame(path, err)
	}
	s := *original
	if err := s.reserve(cache); err != nil {
		return nil, fmt.Errorf("cannot keep a copy of a bot (PIGARENA_CACHE names another folder): %w", err)
	}
	runtime.AddCleanup(&s, func(remove func()) { remove() }, s.Remove)
	if err = s.copyFrom(original, replaced); err == nil {
		err = s.hash()
	}
	if err != nil {
		s.Remove()
		return nil, blame(path, err)
	}
	snapshots.Store(s.Path, s.Hash)
	return &s, nil
}

// reserve moves Path under a new Root in the cache's store, and sets Remove.
func (s *Source) reserve(cache string) (err error) {
	storesMu.Lock()
	defer storesMu.Unlock()
	kept := stores[cache]
	if kept == nil || sizeOf(kept.lock.Path()) < 0 { // its last snapshot has gone, or the cache was deleted
		if kept, err = openStore(cache); err != nil {
			return err
		}
		stores[cache] = kept
	}
	root, err := os.MkdirTemp(kept.dir, "")
	if err != nil {
		return err
	}
	kept.users++
	s.Root = root
	path := s.underRoot(s.Origin)
	s.Path = path
	s.Remove = sync.OnceFunc(func() {
		snapshots.Delete(path)
		_ = os.RemoveAll(root) // what is left goes with the store
		storesMu.Lock()
		defer storesMu.Unlock()
		kept.users--
		if kept.users == 0 {
			kept.remove()
		}
	})
	return nil
}

func (s *Source) underRoot(original string) string {
	return filepath.Join(s.Root, strings.TrimPrefix(original, filepath.VolumeName(original)))
}

// openStore prefers a place where programs may run to one where they may not, and the cache to the temporary folder.
func openStore(cache string) (_ *store, failure error) {
	for _, anywhere := range []bool{false, true} {
		for _, root := range []string{cache, os.TempDir()} {
			kept, err := newStore(fspath.Resolve(root))
			if err != nil {
				failure = cmp.Or(failure, err)
				continue
			}
			if _, noexec := exec.LookPath(kept.lock.Path()); noexec == nil || anywhere {
				return kept, nil
			}
			kept.remove()
		}
	}
	return nil, failure
}

// newStore also removes the stores of processes that have ended.
func newStore(root string) (*store, error) {
	if err := os.MkdirAll(root, 0o700); err != nil {
		return nil, err
	}
	entries, _ := os.ReadDir(root) // a later run will try again
	for _, entry := range entries {
		if !entry.IsDir() || !strings.HasPrefix(entry.Name(), storePrefix) {
			continue
		}
		// A new one may not be locked yet.
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > 10*time.Second {
			old := storeIn(filepath.Join(root, entry.Name()))
			if free, err := old.lock.TryLock(); free || errors.Is(err, fs.ErrNotExist) {
				old.remove()
			}
		}
	}
	dir, err := os.MkdirTemp(root, storePrefix)
	if err != nil {
		return nil, err
	}
	kept := storeIn(dir)
	err = os.WriteFile(kept.lock.Path(), nil, 0o700)
	_, _ = kept.lock.TryLock() // where there are no locks, nobody else gets one either
	return kept, err
}

func storeIn(dir string) *store {
	return &store{dir: dir, lock: flock.New(filepath.Join(dir, lockName), flock.SetFlag(os.O_RDWR))}
}

func (s *store) remove() {
	_ = s.lock.Close()      // Windows removes no open file
	_ = os.RemoveAll(s.dir) // a later run will try again
}

// copyFrom copies what is hashed. The rest of a folder is linked, so that the bot still finds it.
func (s *Source) copyFrom(original *Source, replaced map[string][]byte) error {
	for _, dir := range s.folders {
		if err := os.MkdirAll(s.path(dir), 0o700); err != nil {
			return err
		}
	}
	for _, file := range s.files {
		if content, isReplaced := replaced[file]; isReplaced {
			if err := writeFile(s.path(file), 0o600, bytes.NewReader(content)); err != nil {
				return err
			}
			continue
		}
		// A link stays one, as interpreters look for imports beside its target.
		target, isLink := s.links[file]
		if isLink && slices.Contains(s.files, target) && os.Symlink(s.path(target), s.path(file)) == nil {
			continue
		}
		info, err := os.Stat(original.path(file))
		if err != nil {
			return err
		}
		content, err := os.Open(original.path(file))
		if err != nil {
			return err
		}
		if err := errors.Join(writeFile(s.path(file), info.Mode(), content), content.Close()); err != nil {
			return err
		}
	}
	for _, other := range s.others {
		target := original.path(other)
		if inside, isLink := s.links[other]; isLink {
			target = s.path(inside)
		}
		link(target, s.path(other))
	}
	return nil
}

// linkSurroundings puts what lies beside and above the original around the copy too. So that a field
// does not cost the square of its size, a crowded folder gives only what the code names or Node looks for.
// So do the folders further up, if the sandbox would keep the bot from all that is in them.
func (s *Source) linkSurroundings(sandbox Sandbox, code string) {
	const mostLinks = 20_000 // to one folder's entries, from all the bots
	code += " node_modules package.json"
	for inner := s.Origin; inner != filepath.Dir(inner); inner = filepath.Dir(inner) {
		entries, _ := os.ReadDir(filepath.Dir(inner)) // then the bot could not list them either
		isClosed := inner != s.Origin && sandbox.confines() && sandbox.Shared == nil &&
			!slices.ContainsFunc(confine.SystemPaths(), func(path string) bool { return fspath.Within(inner, path) })
		linksAll := !isClosed && len(sandbox.Secrets)*len(entries) <= mostLinks
		for _, entry := range entries {
			name := entry.Name()
			if linksAll || strings.Contains(code, strings.TrimSuffix(name, filepath.Ext(name))) {
				target := filepath.Join(filepath.Dir(inner), name)
				link(target, s.underRoot(target))
			}
		}
	}
}

// link does what it can: Windows may allow only hard links, and only to files on the same drive.
func link(target, path string) {
	// Through a link, Python would leave code there that a later copy could take for its own.
	if filepath.Base(path) != "__pycache__" && os.Symlink(target, path) != nil {
		_ = os.Link(target, path)
	}
}

// writeFile makes one file of a snapshot, a build or a parcel.
func writeFile(path string, mode fs.FileMode, content io.Reader) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	if mode&0o111 != 0 {
		// A child that is forked meanwhile would hold the file open, and so keep it from being run.
		syscall.ForkLock.RLock()
		defer syscall.ForkLock.RUnlock()
		mode |= 0o100
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, mode&0o755|0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, io.LimitReader(content, maxBytes+1)) // it may have grown since it was listed
	return errors.Join(err, file.Close())
}
