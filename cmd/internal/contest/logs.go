package contest

import (
	"cmp"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
)

const (
	maxLogSize = 1 << 20                                         // how much of each bot's output a run saves
	logCut     = "\n[pigarena: the log is cut here, at 1 MiB]\n" // ends a log that is full, within maxLogSize
)

func newLogs(dir string) (func(name string) io.Writer, error) {
	if err := os.MkdirAll(dir, 0o750); err != nil {
		return nil, Refuse(Invalid, dir, "cannot make the folder for the logs: %w", err)
	}
	return func(name string) io.Writer {
		file := url.QueryEscape(name) // a name may hold a slash
		return &botLog{path: filepath.Join(dir, file[:min(len(file), 200)]+".log"), room: maxLogSize}
	}, nil
}

// A botLog opens its file for each write, so that 2,000 bots need no 2,000 open files.
type botLog struct {
	path string
	mu   sync.Mutex
	room int
}

func (l *botLog) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.room == 0 || len(p) == 0 {
		return len(p), nil
	}
	file, err := os.OpenFile(l.path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return 0, err
	}
	kept := p
	if fits := l.room - len(logCut); len(p) > fits {
		kept = append(slices.Clone(p[:max(fits, 0)]), logCut[max(-fits, 0):]...)
	}
	n, err := file.Write(kept)
	l.room -= n
	return len(p), cmp.Or(err, file.Close())
}

// A flagWriter stands in for a log, and only notes that something was written.
type flagWriter struct{ written *atomic.Bool }

func (w flagWriter) Write(p []byte) (int, error) {
	if len(p) > 0 {
		w.written.Store(true)
	}
	return len(p), nil
}
