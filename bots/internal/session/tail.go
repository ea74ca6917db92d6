package session

import (
	"io"
	"net/url"
	"path/filepath"
	"strings"
	"sync"
)

const tailSize = 2048

// A tail keeps the end of a bot's output, with its author's paths in place of its snapshot's.
type tail struct {
	log   io.Writer
	paths []spelling
	// held ends the standard error so far, and may be the start of a path.
	held string
	mu   sync.Mutex
	last []byte
}

// A spelling is one way to write the snapshot's folder and the author's.
type spelling struct{ copy, original string }

// spellings covers a plain path, a quoted one on Windows, and the URL that Node shows for a module.
func (p *Program) spellings() []spelling {
	if p.Copy == "" {
		return nil
	}
	quoted := func(path string) string { return strings.ReplaceAll(path, `\`, `\\`) }
	asURL := func(path string) string { return (&url.URL{Path: filepath.ToSlash(path)}).EscapedPath() }
	return []spelling{
		{"file://" + asURL(p.Copy), "file://" + asURL(p.Original)}, {p.Copy, p.Original},
		{quoted(p.Copy), quoted(p.Original)}, {asURL(p.Copy), asURL(p.Original)},
	}
}

func (t *tail) restore(text string) string {
	for _, path := range t.paths {
		text = strings.ReplaceAll(text, path.copy, path.original)
	}
	return text
}

// Write takes the standard error, in which a path may be split between two calls.
func (t *tail) Write(p []byte) (int, error) {
	text := t.restore(t.held + string(p))
	end := len(text)
	for _, path := range t.paths {
		for i := max(0, len(text)-len(path.copy)); i < end; i++ {
			if strings.HasPrefix(path.copy, text[i:]) {
				end = i
			}
		}
	}
	t.add(text[:end])
	t.held = text[end:]
	return len(p), nil
}

// flush follows the last Write.
func (t *tail) flush() {
	t.add(t.held)
	t.held = ""
}

func (t *tail) add(text string) {
	if t.log != nil && text != "" {
		_, _ = io.WriteString(t.log, text) // a log that fails must not block the bot
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.last = append(t.last, text[max(0, len(text)-tailSize):]...)
	if len(t.last) > 2*tailSize {
		t.last = t.last[:copy(t.last, t.last[len(t.last)-tailSize:])]
	}
}

func (t *tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return strings.TrimSpace(strings.ToValidUTF8(string(t.last[max(0, len(t.last)-tailSize):]), "\uFFFD"))
}
