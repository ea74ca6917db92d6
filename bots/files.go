package bots

// Which files make a bot. Whoever fills a field (a folder of bots) or sends one away must agree with this package.

import (
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/pigarena/pigarena/bots/internal/build"
	"github.com/pigarena/pigarena/bots/internal/fspath"
	"github.com/pigarena/pigarena/bots/internal/lang"
	"github.com/pigarena/pigarena/results"
)

// VirtualEnvironmentMark is the file at the top of a Python virtual environment, which is no part of a bot.
const VirtualEnvironmentMark = fspath.VirtualEnvironmentMark

// IsClutter reports whether a name is that of a hidden file or folder, or one that a system left: no part of any bot.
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

// These come with EntryPoint's fault if several files could start the bot, if its program seems
// to be saved as .txt, or if that is in a language which the arena does not build.
var (
	ErrSeveralEntries = build.ErrSeveralEntries
	ErrSavedAsText    = build.ErrSavedAsText
	ErrOtherLanguage  = build.ErrOtherLanguage
)

// EntryPoint returns the file at which a folder's bot starts. For none, or several, errors.As finds a *results.Fault.
func EntryPoint(folder string) (string, error) {
	source, err := Describe(folder)
	return source.File, err
}

// Describe is EntryPoint with more to tell: it sets Hash, File and Rivals, as Open does.
func Describe(folder string) (results.Source, error) {
	source, err := build.Inspect(folder)
	if err != nil {
		return results.Source{}, err
	}
	entry, err := source.Entry()
	return results.Source{Hash: source.Hash, File: entry.File, Rivals: listFiles(entry.Rivals)}, err
}

func listFiles(files []string) string {
	const most = 5
	if len(files) > most {
		files = append(files[:most:most], fmt.Sprint(len(files)-most, " more"))
	}
	return english.WordSeries(files, "and")
}

// IsSource reports whether a file's name is that of a program in a language which the arena builds.
func IsSource(name string) bool {
	_, known := lang.Of(name)
	return known
}

// Pack returns the files of a file or folder bot, for Receive on another machine. They come from Open's snapshot while
// that lasts. After that, it fails if they no longer have the hash that Open gave.
func Pack(path, hash string) ([]byte, error) { return build.Pack(path, hash) }

// Receive returns the path of the bot with that hash in the options' cache. If need be, fetch returns what Pack did.
func Receive(hash string, options Options, fetch func() ([]byte, error)) (string, error) {
	if _, err := hex.DecodeString(hash); err != nil || hash == "" {
		return "", fmt.Errorf("%.80q is no bot's hash", hash)
	}
	return build.Receive(filepath.Join(cacheDir(options.Cache), "received", hash), hash, fetch)
}
