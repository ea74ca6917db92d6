// Command release builds the archives of a release, and their checksums, in dist.
//
// The same commit, tag and version of Go give the same bytes on any machine.
package main

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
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
	if flag.Parse(); flag.NArg() > 0 {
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
	return slices.DeleteFunc(slices.Clone(everyTarget), func(t target) bool { return !slices.Contains(names, t.String()) }), nil
}

func release(targets []target) error {
	source, err := findSource()
	if err != nil {
		return err
	}
	dist := filepath.Join(source.root, "dist")
	if err := os.MkdirAll(dist, 0o755); err != nil {
		return err
	}
	// A run that fails must not leave checksums that look like its own.
	sumsPath := filepath.Join(dist, "SHA256SUMS")
	if err := os.Remove(sumsPath); err != nil && !errors.Is(err, os.ErrNotExist) {
		return err
	}
	var sums bytes.Buffer
	for _, t := range targets {
		b, err := source.bundle(t)
		if err != nil {
			return fmt.Errorf("%v: %w", t, err)
		}
		name, pack := b.name+".tar.gz", b.writeTarGz
		if t.system == "windows" {
			name, pack = b.name+".zip", b.writeZip
		}
		var archive bytes.Buffer
		if err := pack(&archive); err != nil {
			return err
		}
		path := filepath.Join(dist, name)
		if err := os.WriteFile(path, archive.Bytes(), 0o644); err != nil {
			return err
		}
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(archive.Bytes()), name)
		fmt.Println(path)
	}
	if err := os.WriteFile(sumsPath, sums.Bytes(), 0o644); err != nil {
		return err
	}
	fmt.Println(sumsPath)
	return nil
}
