package bots

// A field is a folder of bots. Whoever fills one must agree with this package on what is no bot.

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/pigarena/pigarena/bots/internal/fspath"
	"github.com/pigarena/pigarena/results"
)

// VirtualEnvironmentMark is the file at the top of a Python virtual environment, which is no part of a bot.
const VirtualEnvironmentMark = fspath.VirtualEnvironmentMark

// IsClutter reports whether a file or folder of that name is no part of any bot:
// a hidden one, or one that a system left behind.
func IsClutter(name string) bool { return fspath.IsClutter(name) }

// Contains reports whether a path, which need not exist, is a folder or lies inside it. It follows links.
func Contains(folder, path string) bool {
	return fspath.Within(fspath.Resolve(path), fspath.Resolve(folder))
}

// These files in a field are not bots.
const (
	// RosterFile says whose each bot is.
	RosterFile = "roster.csv"
	// KeyFile says which bot each pseudonym stands for.
	KeyFile = "anonymous.key"
)

// Field returns a spec for each entry of a folder, except clutter, the RosterFile and the KeyFile.
func Field(dir string) ([]Spec, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, fmt.Errorf("cannot read the field, which must be a folder with a file or folder for each bot: %w",
			err)
	}
	var specs []Spec
	for _, entry := range entries {
		if !fspath.IsClutter(entry.Name()) && !strings.EqualFold(entry.Name(), RosterFile) && entry.Name() != KeyFile {
			specs = append(specs, Spec{Path: filepath.Join(dir, entry.Name()), InField: true})
		}
	}
	switch {
	case len(specs) == 0:
		return nil, fmt.Errorf("the field %s is empty: put a file or folder for each bot in it", dir)
	case len(specs) > results.MaxBots:
		return nil, fmt.Errorf("the field %s has %d entries, and the limit is %d bots",
			dir, len(specs), results.MaxBots)
	}
	return specs, nil
}
