package course

// Naming and writing the entries of a field.

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/pigarena/pigarena/bots"
)

// Hidden folders of a field, which are no bots.
const (
	EarlierDir = ".earlier" // keeps whatever an import replaced
	stagingDir = ".importing"
)

var word = regexp.MustCompile(`[\pL\pN\pM_]+`)

// slug makes a name that is safe for a folder on every system, and in a list between commas.
func slug(name string) string {
	words := word.FindAllString(strings.ToLower(name), -1)
	const mostBytes = 100 // so that a name and an id fit a file system's 255
	name = fmt.Sprintf("%.50s", strings.Join(words, "-"))
	name = strings.ToValidUTF8(name[:min(len(name), mostBytes)], "")
	if name == "" || bots.IsClutter(name) {
		return "student"
	}
	return name
}

// FileName returns a name for a file of the student's.
func (s Student) FileName() string {
	name := slug(s.Name)
	if s.ID != "" && slug(s.ID) != name {
		name += "-" + slug(s.ID)
	}
	return windowsDevice.ReplaceAllString(name, "${0}_")
}

var windowsDevice = regexp.MustCompile(`^(con|prn|aux|nul|(com|lpt)[0-9¹²³])$`)

func (im *importer) freeName(s Student) string {
	name := s.FileName()
	for n := 2; ; n++ {
		if _, err := im.root.Lstat(name); err != nil && !im.claimed[name] && !slices.Contains(im.bots(), name) {
			return name
		}
		name = fmt.Sprintf("%s-%d", s.FileName(), n)
	}
}

// errField marks trouble with the field's own folder, which is no submission's fault.
var errField = errors.New("cannot write the field")

// place writes the files beside the field first, so that a failure leaves the old folder as it was.
func (im *importer) place(bot string, contents map[string]content) error {
	if err := cmp.Or(im.root.RemoveAll(stagingDir), im.root.Mkdir(stagingDir, 0o750)); err != nil {
		return fmt.Errorf("%w: %w", errField, err)
	}
	if err := writeContents(im.root, stagingDir, contents); err != nil {
		return err
	}
	err := im.setAside(bot)
	if err == nil {
		err = im.root.Rename(stagingDir, bot)
	}
	if err != nil {
		return fmt.Errorf("%w: %w", errField, err)
	}
	return nil
}

func writeContents(root *os.Root, dir string, contents map[string]content) error {
	for _, name := range slices.Sorted(maps.Keys(contents)) {
		target, c := path.Join(dir, name), contents[name]
		err := cmp.Or(root.MkdirAll(path.Dir(target), 0o750), root.WriteFile(target, c.bytes, c.mode()))
		if err != nil {
			return fmt.Errorf("its file %.100s cannot be written: %w", name, cmp.Or(errors.Unwrap(err), err))
		}
	}
	return nil
}

// setAside moves an entry of the field, if it exists, to .earlier.
func (im *importer) setAside(name string) error {
	if _, err := im.root.Lstat(name); errors.Is(err, fs.ErrNotExist) || !filepath.IsLocal(name) {
		return nil
	}
	if err := im.root.MkdirAll(EarlierDir, 0o750); err != nil {
		return err
	}
	for n := 1; ; n++ {
		target := fmt.Sprintf("%s/%s.%d", EarlierDir, path.Base(name), n)
		if _, err := im.root.Lstat(target); err != nil {
			return im.root.Rename(name, target)
		}
	}
}

// saveRoster keeps the old file if it differs: the instructor may have added columns.
func (im *importer) saveRoster() error {
	const draft = ".roster-draft"
	slices.SortStableFunc(im.roster, func(a, b Student) int { return cmp.Compare(a.Bot, b.Bot) })
	encoded := EncodeRoster(im.roster)
	old, err := im.root.ReadFile(bots.RosterFile)
	if len(im.roster) == 0 || (err == nil && string(old) == string(encoded)) {
		return nil
	}
	if err := cmp.Or(im.root.RemoveAll(draft), im.root.WriteFile(draft, encoded, 0o600)); err != nil {
		return err
	}
	if err := im.setAside(bots.RosterFile); err != nil {
		return err
	}
	return im.root.Rename(draft, bots.RosterFile)
}
