package main

import (
	"bytes"
	"debug/buildinfo"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// A source is the clone to release, and the Go that builds it.
type source struct{ root, goroot string }

func findSource() (source, error) {
	out, err := output(exec.Command("go", "env", "GOMOD", "GOROOT"))
	if err != nil {
		return source{}, err
	}
	gomod, goroot, _ := strings.Cut(strings.TrimSpace(string(out)), "\n")
	if filepath.Base(gomod) != "go.mod" {
		return source{}, errors.New("run this inside a clone of Pig Arena")
	}
	return source{filepath.Dir(gomod), goroot}, nil
}

func output(cmd *exec.Cmd) ([]byte, error) {
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%s: %w\n%s", strings.Join(cmd.Args[:2], " "), err, stderr.Bytes())
	}
	return out, nil
}

// onPrograms runs go on the programs, overriding the user's settings that would change them.
func (s source) onPrograms(t target, args ...string) ([]byte, error) {
	cmd := exec.Command("go", append(args, "./cmd/pigarena", "./cmd/pigarena-hub")...)
	cmd.Dir = s.root
	cmd.Env = append(cmd.Environ(), "GOOS="+t.system, "GOARCH="+t.processor, "GOAMD64=v1", "GOARM64=v8.0",
		"CGO_ENABLED=0", "GOFLAGS=-trimpath", "GOEXPERIMENT=", "GOFIPS140=off", "GOWORK=off")
	return output(cmd)
}

// archive builds, gathers and packs all that goes into a target's archive.
func (s source) archive(t target) (name string, content []byte, err error) {
	bin, err := os.MkdirTemp("", "pigarena-release-")
	if err != nil {
		return "", nil, err
	}
	defer func() { _ = os.RemoveAll(bin) }()
	if _, err := s.onPrograms(t, "build", "-buildvcs=true", "-ldflags=-s -w", "-o", bin); err != nil {
		return "", nil, err
	}
	built, builtErr := readFiles(bin, 0o755, ".")
	manual, manualErr := readFiles(s.root, 0o644, "LICENSE", "README.md", "docs")
	notices, noticesErr := s.notices(t)
	if err := errors.Join(builtErr, manualErr, noticesErr); err != nil {
		return "", nil, err
	}
	version, committed, err := stamp(built[0].content)
	if err != nil {
		return "", nil, err
	}
	files := append(append(built, manual...), file{"NOTICES.txt", 0o644, notices})
	b := bundle{fmt.Sprintf("pigarena_%s_%s_%s", version, t.system, t.processor), committed, files}
	name, pack := b.name+".tar.gz", b.writeTarGz
	if t.system == "windows" {
		name, pack = b.name+".zip", b.writeZip
	}
	var archive bytes.Buffer
	err = pack(&archive)
	return name, archive.Bytes(), err
}

// stamp reads what Go took from git, so that an archive's name and its program's --version agree.
func stamp(program []byte) (version string, committed time.Time, err error) {
	info, err := buildinfo.Read(bytes.NewReader(program))
	if err != nil {
		return "", committed, err
	}
	for _, setting := range info.Settings {
		if setting.Key == "vcs.time" {
			committed, err = time.Parse(time.RFC3339, setting.Value)
			return info.Main.Version, committed, err
		}
	}
	return "", committed, errors.New("the build has no version: a release is made in a git clone")
}

// readFiles reads files, and whole folders, under root. It leaves out hidden
// files, which git may be ignoring on one machine only.
func readFiles(root string, mode fs.FileMode, names ...string) (files []file, _ error) {
	tree := os.DirFS(root)
	for _, name := range names {
		err := fs.WalkDir(tree, name, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() || strings.HasPrefix(entry.Name(), ".") {
				return err
			}
			content, err := fs.ReadFile(tree, path)
			files = append(files, file{path, mode, content})
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return files, nil
}
