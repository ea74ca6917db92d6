// Command release builds the archives of a release, and their checksums, in dist.
//
// The same commit, tag and version of Go give the same bytes on any machine.
package main

import (
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
)

// A target is a value of GOOS and one of GOARCH.
type target struct{ system, processor string }

func (t target) String() string { return t.system + "/" + t.processor }

var everyTarget = []target{
	{"darwin", "amd64"}, {"darwin", "arm64"},
	{"linux", "amd64"}, {"linux", "arm64"},
	{"windows", "amd64"}, {"windows", "arm64"},
}

func main() {
	targets := everyTarget
	flag.Func("targets", "build only this `list`, such as linux/amd64,windows/arm64", func(list string) (err error) {
		targets, err = parseTargets(list)
		return err
	})
	flag.Parse()
	if flag.NArg() > 0 {
		flag.Usage()
		os.Exit(2)
	}
	if err := release(targets); err != nil {
		fmt.Fprintln(os.Stderr, "release:", err)
		os.Exit(1)
	}
}

// parseTargets returns each target once, in a fixed order.
func parseTargets(list string) ([]target, error) {
	names := strings.Split(list, ",")
	for _, name := range names {
		if !slices.ContainsFunc(everyTarget, func(t target) bool { return t.String() == name }) {
			return nil, fmt.Errorf("%q is not one of %v", name, everyTarget)
		}
	}
	unnamed := func(t target) bool { return !slices.Contains(names, t.String()) }
	return slices.DeleteFunc(slices.Clone(everyTarget), unnamed), nil
}

func release(targets []target) error {
	source, err := findSource()
	if err != nil {
		return err
	}
	dist := filepath.Join(source.root, "dist")
	sumsPath := filepath.Join(dist, "SHA256SUMS")
	// A run that fails must not leave checksums that look like its own.
	if err := errors.Join(os.MkdirAll(dist, 0o755), os.RemoveAll(sumsPath)); err != nil {
		return err
	}
	// Linking and compressing each use one core.
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	sums := make([]string, len(targets))
	for i, t := range targets {
		group.Go(func() error {
			name, archive, err := source.archive(t)
			if err != nil {
				return fmt.Errorf("%v: %w", t, err)
			}
			sums[i] = fmt.Sprintf("%x  %s\n", sha256.Sum256(archive), name)
			return save(filepath.Join(dist, name), archive)
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return save(sumsPath, []byte(strings.Join(sums, "")))
}

func save(path string, content []byte) error {
	fmt.Println(path)
	return os.WriteFile(path, content, 0o644)
}
