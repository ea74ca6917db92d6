package session

import (
	"io"
	"strings"
	"sync"
)

const tailSize = 2048

// A tail keeps the end of a bot's output.
type tail struct {
	log  io.Writer
	mu   sync.Mutex
	last []byte
}

func (t *tail) Write(p []byte) (int, error) {
	if t.log != nil {
		_, _ = t.log.Write(p) // a log that fails must not block the bot
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.last = append(t.last, p[max(0, len(p)-tailSize):]...)
	if len(t.last) > 2*tailSize {
		t.last = t.last[:copy(t.last, t.last[len(t.last)-tailSize:])]
	}
	return len(p), nil
}

func (t *tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return strings.TrimSpace(strings.ToValidUTF8(string(t.last[max(0, len(t.last)-tailSize):]), "\uFFFD"))
}
