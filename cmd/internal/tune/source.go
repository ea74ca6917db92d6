package tune

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pigarena/pigarena/bots"
	"github.com/pigarena/pigarena/cmd/internal/contest"
	"github.com/pigarena/pigarena/cmd/internal/span"
	"github.com/pigarena/pigarena/cmd/internal/whole"
	"github.com/pigarena/pigarena/results"
)

// A Param is a constant, with the values to try.
type Param struct {
	Name  string
	Range span.Span
}

// ParseParam reads NAME=LOW..HIGH[:STEP].
func ParseParam(text string) (Param, error) {
	name, numbers, found := strings.Cut(text, "=")
	if name = strings.TrimSpace(name); !found || name == "" {
		return Param{}, errors.New("write NAME=LOW..HIGH or NAME=LOW..HIGH:STEP, such as HOLD_AT=15..30")
	}
	values, err := span.Parse(numbers)
	return Param{name, values}, err
}

// A source is a bot's files, with some of their constants left open.
type source struct {
	path      string
	params    []Param
	constants []bots.Constant // follow the params
	files     map[string][]byte
}

func readSource(spec bots.Spec, params []Param) (*source, error) {
	if spec.Path == "" {
		return nil, fmt.Errorf("%s has no source to change: give a bot that is a file or a folder", spec)
	}
	all, files, err := bots.Constants(spec.Path)
	if fault, ok := errors.AsType[*results.Fault](err); ok {
		return nil, fmt.Errorf("the bot %s: %s", fault.Message, fault.Advice)
	} else if err != nil {
		return nil, err
	}
	s := &source{path: spec.Path, files: files}
	for _, param := range params {
		c, err := s.find(all, param.Name)
		if err != nil {
			return nil, err
		}
		if s.hasPoint(c) && !c.Whole && param.Range.IsWhole() { // so 0..1 means more than its two ends
			param.Range = param.Range.Fine()
		}
		if c.Whole && !param.Range.IsWhole() {
			return nil, fmt.Errorf("%s holds only whole numbers (%s): give it a range of those, or another type",
				c.Name, s.place(c))
		} else if slices.Contains(s.constants, c) {
			return nil, fmt.Errorf("%s is given two ranges: keep one", c.Name)
		}
		s.params, s.constants = append(s.params, param), append(s.constants, c)
	}
	if len(params) == 0 {
		return nil, fmt.Errorf("no constant is named to tune: %s", s.offer(all, ""))
	}
	return s, nil
}

func (s *source) find(all []bots.Constant, name string) (bots.Constant, error) {
	named := slices.DeleteFunc(slices.Clone(all), func(c bots.Constant) bool { return c.Name != name })
	switch len(named) {
	case 0:
		return bots.Constant{}, fmt.Errorf("%s has no constant %.60s: %s", s.path, name, s.offer(all, name))
	case 1:
		return named[0], nil
	}
	return bots.Constant{}, fmt.Errorf("%s is set in two places (%s, and %s): keep one",
		name, s.place(named[0]), s.place(named[1]))
}

// offer says what can be tuned.
func (s *source) offer(all []bots.Constant, typed string) string {
	const form = "a constant is set to a plain number outside any function, as in HOLD_AT = 20"
	var names []string
	for _, c := range all {
		names = append(names, c.Name)
	}
	if i, _ := results.Nearest(typed, names); i >= 0 {
		return "did you mean " + names[i] + "?"
	} else if names == nil {
		return form
	}
	return "it has " + contest.ListNames(names) + "; " + form
}

func (s *source) place(c bots.Constant) string {
	return fmt.Sprintf("%s, line %d", c.File, 1+bytes.Count(s.files[c.File][:c.Start], []byte("\n")))
}

// hasPoint reports whether a constant is written as a fraction is, which in most languages decides its type.
func (s *source) hasPoint(c bots.Constant) bool {
	return bytes.ContainsAny(s.files[c.File][c.Start:c.End], ".eE")
}

// written returns the values that the source has.
func (s *source) written() Values {
	values := Values{}
	for _, c := range s.constants {
		values[c.Name] = c.Value
	}
	return values
}

// with returns the files that the values change.
func (s *source) with(values Values) map[string][]byte {
	changed := map[string][]byte{}
	lastFirst := func(a, b bots.Constant) int { return b.Start - a.Start }
	for _, c := range slices.SortedFunc(slices.Values(s.constants), lastFirst) {
		content, isChanged := changed[c.File]
		if !isChanged {
			content = s.files[c.File]
		}
		// If one value has a point, so do all, or some candidates would divide as whole numbers.
		text := span.Text(values[c.Name])
		if s.hasPoint(c) || !s.params[slices.Index(s.constants, c)].Range.IsWhole() {
			if !strings.Contains(text, ".") {
				text += ".0"
			}
			text += c.Suffix
		}
		changed[c.File] = slices.Concat(content[:c.Start], []byte(text), content[c.End:])
	}
	return changed
}

func (s *source) isFolder() bool {
	info, err := os.Stat(s.path)
	return err == nil && info.IsDir()
}

// checkOut refuses a place where the best version would not be a bot like the first.
func (s *source) checkOut(out string) error {
	switch extension := filepath.Ext(s.path); {
	case out == "":
	case s.isFolder() && bots.Contains(s.path, out):
		return fmt.Errorf("%s lies inside the bot, which is copied there: choose a folder beside it", out)
	case s.isFolder() && bots.IsSource(out):
		return fmt.Errorf("the bot is a folder, and so its best version is too: %s names a file", out)
	case !s.isFolder() && !strings.EqualFold(filepath.Ext(out), extension):
		return fmt.Errorf("%s must end in %s, as the bot does", out, extension)
	}
	return nil
}

// save writes the bot with some values, to a path that must not exist.
func (s *source) save(out string, values Values) error {
	const mode = 0o640
	changed := s.with(values)
	if !s.isFolder() {
		return whole.Create(out, mode, whole.Bytes(changed[s.constants[0].File]))
	}
	if err := os.Mkdir(out, 0o750); err != nil {
		return err
	}
	err := os.CopyFS(out, ownFiles{os.DirFS(s.path), changed})
	for file, content := range changed {
		err = cmp.Or(err, whole.Create(filepath.Join(out, filepath.FromSlash(file)), mode, whole.Bytes(content)))
	}
	if err != nil {
		return errors.Join(err, os.RemoveAll(out))
	}
	return nil
}

// ownFiles is a bot's folder without what is no part of it, and without the files that are written anew.
type ownFiles struct {
	fs.FS
	changed map[string][]byte
}

func (f ownFiles) ReadLink(name string) (string, error)   { return fs.ReadLink(f.FS, name) }
func (f ownFiles) Lstat(name string) (fs.FileInfo, error) { return fs.Lstat(f.FS, name) }

func (f ownFiles) ReadDir(dir string) ([]fs.DirEntry, error) {
	entries, err := fs.ReadDir(f.FS, dir)
	return slices.DeleteFunc(entries, func(entry fs.DirEntry) bool {
		name := path.Join(dir, entry.Name())
		_, noEnvironment := fs.Stat(f.FS, path.Join(name, bots.VirtualEnvironmentMark))
		return bots.IsClutter(entry.Name()) || noEnvironment == nil || f.changed[name] != nil
	}), err
}
