package build

import (
	"crypto/sha256"
	"fmt"
	"os"
	"time"
)

// A stamp is how a file was when its bot was prepared.
type stamp struct {
	path     string
	size     int64
	modified time.Time
	content  [sha256.Size]byte
}

func newStamp(path string) (s stamp, err error) {
	info, err := os.Stat(path)
	if err != nil {
		return s, err
	}
	sum := sha256.New()
	err = copyFile(sum, path)
	return stamp{path, info.Size(), info.ModTime(), [sha256.Size]byte(sum.Sum(nil))}, err
}

// watch notes the code of a bot that runs where it is. Its data is left out, as an unconfined bot may write that itself.
func (p *Program) watch(entry string) error {
	const mostWatched = 100
	files := append([]string{entry}, p.source.sources(Python, JavaScript)...)
	for _, file := range files[:min(len(files), mostWatched)] {
		s, err := newStamp(p.source.path(file))
		if err != nil {
			return err
		}
		p.stamps = append(p.stamps, s)
	}
	return nil
}

// Unchanged fails if the bot's code is no longer what was hashed, so that no
// tournament mixes two versions of it.
func (p *Program) Unchanged() error {
	for _, was := range p.stamps {
		if info, err := os.Stat(was.path); err == nil && info.Size() == was.size && info.ModTime().Equal(was.modified) {
			continue
		}
		if now, err := newStamp(was.path); err != nil || now.content != was.content {
			return fmt.Errorf("%s has changed while its bot was playing: restore it, or start anew", was.path)
		}
	}
	return nil
}
