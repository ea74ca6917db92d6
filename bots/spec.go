// Package bots turns a house bot's name, a source file, a folder, an executable or a command line into an entrant.
package bots

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/kballard/go-shellquote"
	"golang.org/x/text/unicode/norm"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/bots/internal/build"
	"github.com/pigarena/pigarena/results"
)

const commandPrefix = "cmd:"

// A Spec says which bot to enter.
type Spec struct {
	// Name is empty for the default.
	Name string
	// Exactly one of House, Path and Command is set.
	House   string
	Path    string
	Command string
	// Dir is where Command runs. Empty means the working directory.
	Dir string

	// InField marks a Path that a contestant made, which may not be a link to a rival.
	InField bool
	// Opponent is as in arena.Entrant.
	Opponent bool
}

// String returns the spec as Parse reads it, without its name.
func (s Spec) String() string {
	if s.Command != "" {
		return commandPrefix + s.Command
	}
	return s.House + s.Path
}

func (s Spec) isContestantsLink() bool {
	info, err := os.Lstat(s.Path)
	return s.InField && err == nil && info.Mode().Type() == os.ModeSymlink
}

// SpecOf returns the spec, without a name, that Open described as source. It does not look at the disk.
func SpecOf(source results.Source) Spec {
	if command, ok := strings.CutPrefix(source.Spec, commandPrefix); ok && command != "" {
		return Spec{Command: command, Dir: source.Dir}
	}
	if house, _, _ := findHouse(source.Spec); house != nil {
		return Spec{House: source.Spec}
	}
	return Spec{Path: source.Spec}
}

// Parse reads "[NAME=]SPEC". Relative paths start at dir, which may be empty. A
// path to nothing is no error here: that bot is excluded when it is opened.
func Parse(text, dir string) (Spec, error) {
	var spec Spec
	resolve := func(path string) string {
		if dir == "" || filepath.IsAbs(path) {
			return path
		}
		return filepath.Join(dir, path)
	}
	// The part with the "=" must exist too, as a ".." after it would cancel it.
	isPath := func(name, rest string) bool {
		part, _, _ := strings.Cut(filepath.ToSlash(rest), "/")
		return exists(resolve(name+"="+part)) && exists(resolve(text))
	}
	name, rest, named := strings.Cut(text, "=")
	if named && !strings.HasPrefix(text, commandPrefix) && !isPath(name, rest) {
		spec.Name = strings.TrimSpace(name)
		if spec.Name == "" || rest == "" {
			return spec, fmt.Errorf("the bot %q lacks a name or a program: write NAME=SPEC, as in mine=bot.py", text)
		}
		text = rest
	}
	if command, ok := strings.CutPrefix(text, commandPrefix); ok {
		spec.Command, spec.Dir = strings.TrimSpace(command), dir
		_, err := spec.words()
		return spec, err
	}
	if house, _, err := findHouse(text); house != nil || err != nil {
		spec.House = text
		return spec, err
	}
	spec.Path = resolve(text)
	info, err := os.Stat(spec.Path)
	switch {
	case text == "":
		return spec, errors.New("a bot is empty: name a house bot, a file, a folder or a cmd: line")
	case err != nil && !IsSource(text) && !strings.ContainsAny(text, `/\`):
		folder, _ := filepath.Abs(dir) // empty only if the working directory is gone
		folder = cmp.Or(folder, ".")
		advice := suggestBot(text, folder)
		if _, err := exec.LookPath(text); err == nil && !strings.HasPrefix(advice, "did you") {
			advice = fmt.Sprintf(`give a source file alone, or a whole command as "cmd:%s ..."`, text)
		}
		return spec, fmt.Errorf("%q is neither a house bot nor a file or folder in %s: %s", text, folder, advice)
	case err == nil && !info.IsDir() && !IsSource(text) && !build.IsExecutable(spec.Path):
		what := ""
		if other := build.OtherLanguage(text); other != "" {
			what = "the arena does not build " + other + "; "
		} else if strings.EqualFold(filepath.Ext(text), ".zip") {
			what = "unzip it, and give its folder; "
		}
		return spec, fmt.Errorf("cannot run %q: %sa bot is %s, or a line such as \"cmd:ruby bot.rb\"",
			text, what, build.Kinds)
	}
	return spec, nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func (s Spec) words() ([]string, error) {
	line := s.Command
	if filepath.Separator == '\\' {
		line = strings.ReplaceAll(line, `\`, "\x00") // on Windows it escapes nothing, so it is hidden from Split
	}
	words, err := shellquote.Split(line)
	for i := 0; filepath.Separator == '\\' && i < len(words); i++ {
		words[i] = strings.ReplaceAll(words[i], "\x00", `\`)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot split the bot %q into words: close its quotes (%w)", s.String(), err)
	}
	if len(words) == 0 || words[0] == "" {
		return nil, errors.New(`a cmd: bot has no command: write one such as "cmd:python3 bot.py"`)
	}
	return words, nil
}

// suggestBot offers the house bot, or the bot in the folder, that is nearest to what was typed.
func suggestBot(typed, folder string) string {
	if filepath.Base(folder) == typed {
		return `did you mean ".", the folder itself?`
	}
	var files, names []string
	entries, _ := os.ReadDir(folder) // a folder that cannot be listed suggests nothing
	for _, entry := range entries {
		name := entry.Name()
		if IsSource(name) {
			name = strings.TrimSuffix(name, filepath.Ext(name))
		} else if !entry.IsDir() || name[0] == '.' {
			continue
		}
		files, names = append(files, entry.Name()), append(names, name)
	}
	advice, houseEdits := suggestHouse(typed)
	if i, edits := results.Nearest(typed, names); edits < houseEdits {
		return "did you mean " + files[i] + "?"
	}
	return advice
}

// suggestHouse also returns how near its offer is. It keeps the number that was typed, as in "hold-25".
func suggestHouse(typed string) (advice string, edits int) {
	word := strings.TrimRightFunc(typed, func(r rune) bool { return !unicode.IsLetter(r) })
	number := strings.TrimLeftFunc(typed[len(word):], func(r rune) bool { return !unicode.IsDigit(r) })
	var families []string
	for _, house := range HouseBots() {
		families = append(families, strings.TrimSuffix(house.Name, ":N"))
	}
	i, edits := results.Nearest(word, families)
	if i < 0 {
		return `"pigarena bots" lists the house bots`, edits
	}
	return "did you mean " + strings.Replace(HouseBots()[i].Name, ":N", ":"+cmp.Or(number, "N"), 1) + "?", edits
}

// Name returns the specs with every name set, in NFC. Default names that clash
// are told apart by their paths, so the order of the specs changes no name.
func Name(specs []Spec) ([]Spec, error) {
	named := slices.Clone(specs)
	taken, groups := map[string]bool{}, map[string][]claim{}
	for i := range named {
		spec := &named[i]
		if spec.Name == "" {
			c := claim{spec, spec.candidates()}
			groups[c.candidate(0)] = append(groups[c.candidate(0)], c)
			continue
		}
		spec.Name = cleanName(spec.Name)
		if taken[spec.Name] {
			return nil, fmt.Errorf("two bots are named %q: give each a name of its own", spec.Name)
		}
		taken[spec.Name] = true
	}
	// Lone claims come first, so that a longer name never displaces one.
	for _, key := range slices.SortedFunc(maps.Keys(groups), func(a, b string) int {
		return cmp.Or(cmp.Compare(len(groups[a]), len(groups[b])), cmp.Compare(a, b))
	}) {
		settle(groups[key], taken)
	}
	return named, nil
}

func cleanName(name string) string { return norm.NFC.String(strings.ToValidUTF8(name, "\uFFFD")) }

// A claim is a spec's possible names, from the shortest to the most specific.
type claim struct {
	spec  *Spec
	names []string
}

func (c claim) candidate(level int) string {
	name := []rune(cleanName(c.names[min(level, len(c.names)-1)]))
	const room = arena.MaxName - len("#2000")
	return string(name[max(0, len(name)-room):])
}

// identity ends in the command, which tells "cmd:easy" from the house's easy.
func (c claim) identity() string {
	return c.names[len(c.names)-1] + "\x00" + c.spec.Dir + "\x00" + c.spec.Command
}

// settle names a group at the first level that tells its different bots apart. Copies of one bot are numbered.
func settle(group []claim, taken map[string]bool) {
	slices.SortStableFunc(group, func(a, b claim) int { return cmp.Compare(a.identity(), b.identity()) })
	levels := 0
	for _, c := range group {
		levels = max(levels, len(c.names))
	}
	level := 0
	for level < levels && !distinct(group, level, taken) {
		level++
	}
	for _, c := range group {
		name := c.candidate(level)
		for n := 2; taken[name]; n++ {
			name = fmt.Sprintf("%s#%d", c.candidate(level), n)
		}
		c.spec.Name, taken[name] = name, true
	}
}

func distinct(group []claim, level int, taken map[string]bool) bool {
	owners := map[string]string{}
	for _, c := range group {
		name := c.candidate(level)
		if owner, owned := owners[name]; taken[name] || (owned && owner != c.identity()) {
			return false
		}
		owners[name] = c.identity()
	}
	return true
}

func (s Spec) candidates() []string {
	if s.House != "" {
		return []string{s.House}
	}
	if s.Command != "" {
		// Without folders, a name and so the dice are the same on another machine.
		words, _ := s.words()
		for i, word := range words {
			if !strings.ContainsAny(word, " \t\n") {
				words[i] = filepath.Base(word)
			}
		}
		return []string{cmp.Or(strings.Join(words, " "), s.Command), s.Command}
	}
	path, err := filepath.Abs(s.Path)
	if err != nil {
		path = s.Path
	}
	extension := filepath.Ext(path)
	info, err := os.Stat(path)
	if extension == filepath.Base(path) || (err == nil && info.IsDir() && !IsSource(path)) {
		extension = "" // the dot in a folder such as ada.lovelace is part of its name
	}
	var names []string
	parts := strings.Split(filepath.ToSlash(path), "/")
	for first := range slices.Backward(parts) {
		name := cmp.Or(strings.Join(parts[first:], "/"), "/")
		names = append(names, strings.TrimSuffix(name, extension), name)
	}
	return names
}
