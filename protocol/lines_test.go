package protocol

import (
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// A choppyReader delivers its text in pieces of the given sizes, over and over.
type choppyReader struct {
	text  string
	sizes []int
	reads int
}

func (r *choppyReader) Read(p []byte) (int, error) {
	n := copy(p[:min(len(p), r.sizes[r.reads%len(r.sizes)])], r.text)
	if r.text, r.reads = r.text[n:], r.reads+1; r.text == "" {
		return n, io.EOF
	}
	return n, nil
}

// checkLines compares Lines with splitting the whole text at once.
func checkLines(t rapid.TB, text string, sizes []int) {
	var want, got []string
	wantErr := io.EOF
	for line := range strings.Lines(text) {
		line, whole := strings.CutSuffix(line, "\n")
		if line = strings.TrimSuffix(line, "\r"); len(line) > MaxLine {
			wantErr = ErrLongLine
			break
		}
		if whole {
			want = append(want, line)
		}
	}
	var lines Lines
	var err error
	for reader := (&choppyReader{text: text, sizes: sizes}); err == nil; {
		var line []byte
		var ok bool
		if line, ok, err = lines.Next(); ok {
			got = append(got, string(line))
		} else if err == nil {
			err = lines.Fill(reader)
		}
		if held := cap(lines.buffer); held > MaxLine+2 || reader.reads > len(text)+1 {
			t.Fatalf("holds %d bytes after %d reads", held, reader.reads)
		}
	}
	if !errors.Is(err, wantErr) || !slices.Equal(got, want) {
		t.Fatalf("got %.20q, %v; want %.20q, %v", got, err, want, wantErr)
	}
}

func TestLinesDoNotDependOnHowInputIsCut(t *testing.T) {
	long := strings.Repeat("x", MaxLine-1)
	pieces := rapid.SampledFrom([]string{"\n", "\r\n", "\r", "x", long})
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(pieces, 0, 12).Draw(t, "pieces"), "")
		// One large size keeps the number of reads small.
		sizes := append(rapid.SliceOfN(rapid.IntRange(1, MaxLine+3), 0, 4).Draw(t, "sizes"), MaxLine/4)
		checkLines(t, text, sizes)
	})
}

func FuzzLines(f *testing.F) {
	for _, ending := range []string{"", "\n", "\r\n", "\r\r\n", "x\n", "\nnext\r\n\n"} {
		for _, cut := range []uint16{0, 1, 2} {
			f.Add(ending, uint32(MaxLine), cut)
			f.Add(ending, uint32(3), cut)
		}
	}
	f.Fuzz(func(t *testing.T, text string, padding uint32, cut uint16) {
		checkLines(t, strings.Repeat("x", int(padding%(2*MaxLine)))+text, []int{MaxLine - 1, int(cut) + 1, 1})
	})
}
