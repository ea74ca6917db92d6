package protocol

import (
	"bytes"
	"cmp"
	"errors"
	"io"
)

// MaxLine is the longest line that a bot may write, in bytes, without its ending.
const MaxLine = 64 << 10

// ErrLongLine is the only error of [Lines.Next]: a line over MaxLine.
var ErrLongLine = errors.New("a line is longer than 64 KiB")

// Lines splits a stream into lines, in bounded memory. Reading is apart from splitting, so that a caller can time each
// read and carry on after a deadline. The zero value is ready to use.
type Lines struct {
	buffer     []byte
	start, end int
	limit      int // 0 means MaxLine
}

// Next returns the next whole line that has been read, without its ending. The
// line is valid until the next Fill. If ok is false, Fill must read more.
func (l *Lines) Next() (line []byte, ok bool, err error) {
	line = l.Partial()
	length := bytes.IndexByte(line, '\n')
	if length >= 0 {
		line = line[:length]
	}
	if n := len(line); n > 0 && line[n-1] == '\r' {
		line = line[:n-1]
	}
	if len(line) > cmp.Or(l.limit, MaxLine) {
		return nil, false, ErrLongLine
	}
	if length < 0 {
		return nil, false, nil
	}
	l.start += length + 1
	return line, true, nil
}

// Partial returns what has been read but not yet returned by Next.
func (l *Lines) Partial() []byte { return l.buffer[l.start:l.end] }

// Fill reads once from r. Call it only after Next has run out of lines.
func (l *Lines) Fill(r io.Reader) error {
	partial := l.Partial()
	if len(partial) == len(l.buffer) {
		l.buffer = make([]byte, max(2*len(partial), MaxLine+len("\r\n")))
	}
	l.start, l.end = 0, copy(l.buffer, partial)
	n, err := r.Read(l.buffer[l.end:])
	l.end += n
	if n > 0 {
		return nil
	}
	return err
}
