package bots

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/bots/internal/lang"
)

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

// settle names a group at the first level that tells its different bots apart.
// Copies of one bot are numbered.
func settle(group []claim, taken map[string]bool) {
	slices.SortFunc(group, func(a, b claim) int { return cmp.Compare(a.identity(), b.identity()) })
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
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		if _, isSource := lang.Of(path); !isSource {
			extension = "" // the dot in a folder such as ada.lovelace is part of its name
		}
	}
	if extension == filepath.Base(path) {
		extension = ""
	}
	var names []string
	parts := strings.Split(filepath.ToSlash(path), "/")
	for first := range slices.Backward(parts) {
		name := cmp.Or(strings.Join(parts[first:], "/"), "/")
		names = append(names, strings.TrimSuffix(name, extension), name)
	}
	return names
}
