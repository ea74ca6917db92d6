package main

import (
	"cmp"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"sync"
)

// maxLogSize is how much of each bot's output a run saves.
const maxLogSize = 1 << 20

// logCut ends a log that is full, within maxLogSize.
const logCut = "\n[pigarena: the log is cut here, at 1 MiB]\n"

func newLogs(dir string) (func(name string) io.Writer, error) {
	if err := makeFolder(dir, "--logs"); err != nil {
		return nil, err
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
