package course

// From what a student handed in to the files of a bot.

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/pigarena/pigarena/bots"
)

// supersededDir, within a bot's folder, keeps the files that a later upload replaced.
const supersededDir = ".superseded"

type content struct {
	bytes      []byte
	executable bool
}

// An unpacker holds one submission in memory, within its limits.
type unpacker struct {
	*submission
	contents map[string]content
	count    int
	size     int64

	mostFiles int
	mostBytes int64
}

func (s *submission) unpacker() *unpacker {
	return &unpacker{submission: s, mostFiles: maxSubmissionFiles, mostBytes: maxSubmissionBytes}
}

// checkSize holds the download to its limits with its zips opened, before anything is written.
// A submission that is past its own limits counts as much as those, since it is refused alone.
func (d *download) checkSize(ctx context.Context) error {
	count, size := 0, int64(0)
	for _, s := range d.submissions {
		u := s.unpacker()
		u.weigh(s.files, 0)
		count, size = count+min(u.count, maxSubmissionFiles), size+min(u.size, maxSubmissionBytes)
		if err := cmp.Or(context.Cause(ctx), checkTotals(count, size)); err != nil {
			return err
		}
	}
	return nil
}

// weigh counts files as add would, and reads only zips.
func (u *unpacker) weigh(files []file, nesting int) {
	_ = u.admit(files) // asked again below
	for _, f := range files {
		if isZip(f.path) && !f.folder && f.refused == "" && nesting < maxNesting && u.admit(nil) == nil {
			inner, _ := openZip(f) // add reports what cannot be opened
			u.weigh(inner, nesting+1)
		}
	}
}

// unpack returns the submission's files by path. An error refuses this submission alone.
func (u *unpacker) unpack(platform Platform) (map[string]content, error) {
	u.contents = map[string]content{}
	// The newest upload comes first, and gets the plain name.
	slices.SortStableFunc(u.files, func(a, b file) int {
		return cmp.Or(cmp.Compare(b.version, a.version), cmp.Compare(copyNumber(b.path), copyNumber(a.path)))
	})
	files := slices.Clone(u.files)
	if err := u.admit(files); err != nil {
		return nil, err
	}
	if platform != Folders {
		u.restoreNames(files, platform)
	}
	if err := u.add(files, 0); err != nil {
		return nil, err
	}
	u.flatten()
	return u.contents, nil
}

// admit counts files against the limits before any is read.
func (u *unpacker) admit(files []file) error {
	for _, f := range files {
		u.count, u.size = u.count+1, u.size+f.size
	}
	switch {
	case u.count > u.mostFiles:
		return fmt.Errorf("it has more than the limit of %d files", u.mostFiles)
	case u.size > u.mostBytes:
		return fmt.Errorf("it unpacks to more than the limit of %s", humanize.IBytes(uint64(u.mostBytes)))
	}
	return nil
}

const uuid = `[[:xdigit:]]{8}(?:-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}`

var (
	// Canvas numbers the first seven uploads of a name, and gives later ones a UUID.
	canvasCopy  = regexp.MustCompile(`^(.+?)(?:(?:-` + uuid + `|-\d{1,2})+(\.[^./]+)|-` + uuid + `)$`)
	browserCopy = regexp.MustCompile(`^(.+?) ?\((\d{1,2})\)(\.[^./]+)$`)
)

// copyNumber returns the 2 of "bot (2).py", or 0.
func copyNumber(name string) int64 {
	if m := browserCopy.FindStringSubmatch(name); m != nil {
		return number(m[2])
	}
	return 0
}

// restoreNames undoes what Canvas, browsers and Notepad do to a file's name.
func (u *unpacker) restoreNames(files []file, platform Platform) {
	var sources [][]byte
	uploaded := map[string]bool{}
	for _, f := range files {
		uploaded[f.path] = true
		if bots.IsSource(f.path) && f.refused == "" {
			text, _ := f.read() // add reports what cannot be read
			sources = append(sources, text)
		}
	}
	taken := map[string]bool{}
	for i := range files {
		f, name := &files[i], files[i].path
		mentioned := slices.ContainsFunc(sources, func(text []byte) bool { return bytes.Contains(text, []byte(name)) })
		if platform == Canvas && !strings.Contains(name, "/") && (!mentioned || bots.IsSource(name)) {
			name = canvasCopy.ReplaceAllString(name, "$1$2")
		}
		if plain := strings.TrimSuffix(name, ".txt"); bots.IsSource(plain) && len(sources) == 0 {
			name = plain
		}
		if plain := browserCopy.ReplaceAllString(name, "$1$3"); bots.IsSource(plain) && !uploaded[plain] {
			name = plain
		}
		if taken[name] {
			u.note("%s was uploaded more than once: the newest is used, and an older one is kept in %s",
				name, supersededDir)
			name = fmt.Sprintf("%s/%d-%s", supersededDir, i, path.Base(f.path))
		}
		f.path, taken[name] = name, true
	}
}

// add reads files, and opens the zips among them.
func (u *unpacker) add(files []file, nesting int) error {
	for _, f := range files {
		switch {
		case f.folder:
		case f.refused != "":
			u.note("%s is left out, as %s", f.path, f.refused)
		case isZip(f.path) && !strings.HasPrefix(f.path, supersededDir):
			if err := u.addZip(f, nesting); err != nil {
				return err
			}
		default:
			u.addFile(f)
		}
	}
	return nil
}

// addZip puts a zip's files beside it, as its author had them.
func (u *unpacker) addZip(f file, nesting int) error {
	if nesting == maxNesting {
		return fmt.Errorf("it has zips inside zips beyond the limit of %d", maxNesting)
	}
	inner, err := openZip(f)
	if errors.Is(err, errTooBig) || errors.Is(err, errTooMany) {
		return fmt.Errorf("%s: %w", abridge(f.path, 80), err)
	} else if err != nil {
		u.note("%s cannot be opened: %v", f.path, err)
		u.addFile(f)
		return nil
	}
	for i := range inner {
		inner[i].path = path.Join(path.Dir(f.path), inner[i].path)
	}
	if err := u.admit(inner); err != nil {
		return err
	}
	return u.add(inner, nesting+1)
}

func (u *unpacker) addFile(f file) {
	text, err := f.read()
	if err != nil {
		u.note("%s is left out, as it cannot be read: %v", f.path, err)
		return
	}
	name := u.fitName(f.path)
	if name == "" {
		return
	}
	if held, taken := u.contents[name]; taken && !bytes.Equal(held.bytes, text) {
		u.note("there are two different %s; the first is used, and the other kept in %s", name, supersededDir)
		name = u.fitName(fmt.Sprintf("%s/%d-%s", supersededDir, maxSubmissionFiles+len(u.contents), path.Base(name)))
	}
	u.contents[name] = content{text, f.executable}
}

// fitName shortens each part of a path that no file system would take. It returns "" if the whole is too long still.
func (u *unpacker) fitName(name string) string {
	const mostPartBytes, mostPathBytes, kept = 255, 3000, 40
	parts := strings.Split(name, "/")
	for i, part := range parts {
		if len(part) > mostPartBytes {
			sum := sha256.Sum256([]byte(part)) // keeps apart names that differ only in the middle
			parts[i] = strings.Replace(abridge(part, kept), "…", fmt.Sprintf("_%x_", sum[:3]), 1)
		}
	}
	fitted := path.Join(parts...)
	if len(fitted) > mostPathBytes && !strings.HasPrefix(name, supersededDir) {
		u.note("%s is left out, as its path is too long", abridge(name, 2*kept))
		return ""
	} else if fitted != name {
		u.note("a name is too long for a file, and is shortened to %s", abridge(fitted, 2*kept))
	}
	return fitted
}

// flatten removes folders that only wrap the bot, so that it starts beside its data.
func (u *unpacker) flatten() {
	for {
		inner, top := map[string]content{}, ""
		for name, c := range u.contents {
			if strings.HasPrefix(name, supersededDir) {
				inner[name] = c
				continue
			}
			dir, rest, nested := strings.Cut(name, "/")
			if !nested || (top != "" && dir != top) || rest == "__init__.py" { // a package needs its name
				return
			}
			top, inner[rest] = dir, c
		}
		if top == "" {
			return
		}
		u.contents = inner
	}
}

// hashContents starts with a letter, so that no spreadsheet takes it for a number.
func hashContents(contents map[string]content) string {
	sum := sha256.New()
	for _, name := range slices.Sorted(maps.Keys(contents)) {
		fmt.Fprintf(sum, "%q %d ", name, len(contents[name].bytes))
		sum.Write(contents[name].bytes)
	}
	return fmt.Sprintf("x%x", sum.Sum(nil)[:10])
}
