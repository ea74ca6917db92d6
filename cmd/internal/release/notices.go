package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
)

// A module is other people's code in the programs.
type module struct {
	dir      string
	packages []string // the linked ones, as paths from dir
}

// notices returns the licences of Go and of every module that a target's programs link.
func (s source) notices(t target) ([]byte, error) {
	listing, err := s.onPrograms(t, "list", "-deps", "-json=ImportPath,Module")
	if err != nil {
		return nil, err
	}
	modules := map[string]module{"Go": {s.goroot, []string{"."}}}
	for decoder := json.NewDecoder(bytes.NewReader(listing)); decoder.More(); {
		var p struct {
			ImportPath string
			Module     *struct {
				Path, Version, Dir string
				Main               bool
			}
		}
		if err := decoder.Decode(&p); err != nil {
			return nil, err
		}
		if m := p.Module; m != nil && !m.Main {
			name := m.Path + " " + m.Version
			dir := path.Clean("." + strings.TrimPrefix(p.ImportPath, m.Path))
			modules[name] = module{m.Dir, append(modules[name].packages, dir)}
		}
	}
	text := []byte("pigarena and pigarena-hub contain the following software, each under its own licence.\n")
	for _, name := range slices.Sorted(maps.Keys(modules)) {
		licences, err := modules[name].licences()
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		for _, f := range licences {
			text = fmt.Appendf(text, "\n======== %s: %s\n\n%s\n", name, f.path, bytes.TrimRight(f.content, "\r\n"))
		}
	}
	return text, nil
}

var licenceName = regexp.MustCompile(`(?i)^(third_party_)?(licen[cs]e|copying|notice|patents)`)

// licences looks in each linked package and the folders above it, as borrowed code keeps its own licence.
func (m module) licences() ([]file, error) {
	folders := []string{"."}
	for _, dir := range m.packages {
		for ; !slices.Contains(folders, dir); dir = path.Dir(dir) {
			folders = append(folders, dir)
		}
	}
	slices.Sort(folders)
	var names []string
	for _, dir := range folders {
		entries, err := fs.ReadDir(os.DirFS(m.dir), dir)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			if licenceName.MatchString(entry.Name()) && path.Ext(entry.Name()) != ".go" {
				names = append(names, path.Join(dir, entry.Name()))
			}
		}
	}
	if len(names) == 0 {
		return nil, fmt.Errorf("no licence file in %s", m.dir)
	}
	return readFiles(m.dir, 0o644, names...)
}
