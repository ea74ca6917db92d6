package structure

// The Go API, held against what has been promised of it.

import (
	"flag"
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const (
	releasedAPI = "testdata/api/released.txt" // no program writes to it
	addedAPI    = "testdata/api/added.txt"
)

var addExports = flag.Bool("add-exports", false, "promise the new exported names, by appending them to "+addedAPI)

// A release keeps every exported name for good, so adding one is a decision.
func TestAPIIsThePromisedOne(t *testing.T) {
	promised, err := parseAPI(readText(t, releasedAPI) + readText(t, addedAPI))
	if err != nil {
		t.Fatal(err)
	}
	broken, added := compareAPI(promised, describeAPI(loadPublicPackages(t), promised))
	for _, problem := range broken {
		t.Errorf("%s, but Go programs may rely on it", problem)
	}
	if len(added) == 0 {
		return
	}
	if !*addExports || t.Failed() {
		t.Fatalf("these are new: unexport them, or promise them by running this test with -add-exports\n%s", added)
	}
	if err := os.WriteFile(addedAPI, []byte(readText(t, addedAPI)+added.String()), 0o644); err != nil {
		t.Fatal(err)
	}
}

func readText(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// loadPublicPackages reads the compiler's own account of them, which the build cache mostly has.
func loadPublicPackages(t *testing.T) (packages []*types.Package) {
	t.Helper()
	args := []string{"list", "-buildvcs=false", "-export", "-f", "{{.ImportPath}} {{.Export}}"}
	for dir, p := range readPackages(t) {
		if p.name != "" && p.name != "main" && !slices.Contains(strings.Split(dir, "/"), "internal") {
			args = append(args, module+dir)
		}
	}
	list := exec.CommandContext(t.Context(), "go", args...)
	list.Stderr = t.Output()
	out, err := list.Output()
	if err != nil {
		t.Fatal(err)
	}
	files := map[string]string{}
	for line := range strings.Lines(string(out)) {
		path, file, _ := strings.Cut(strings.TrimSpace(line), " ")
		files[path] = file
	}
	compiled := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) {
		return os.Open(files[path])
	})
	for _, path := range slices.Sorted(maps.Keys(files)) {
		p, err := compiled.Import(path)
		if err != nil {
			t.Fatal(err)
		}
		packages = append(packages, p)
	}
	return packages
}

// An api says what each name is. As text, it has a line "name: what" for each.
type api map[string]string

func (a api) String() string {
	var text strings.Builder
	for _, name := range slices.Sorted(maps.Keys(a)) {
		fmt.Fprintf(&text, "%s: %s\n", name, a[name])
	}
	return text.String()
}

// parseAPI refuses a second line for a name, with which an addition could overrule the release.
func parseAPI(text string) (api, error) {
	a := api{}
	for line := range strings.Lines(text) {
		name, what, _ := strings.Cut(strings.TrimSpace(line), ": ")
		switch {
		case name == "" || name[0] == '#':
		case what == "":
			return nil, fmt.Errorf("the line %q does not say what it promises", name)
		case a[name] != "":
			return nil, fmt.Errorf("%s is promised twice", name)
		default:
			a[name] = what
		}
	}
	return a, nil
}

func compareAPI(promised, now api) (broken []string, added api) {
	added = maps.Clone(now)
	for _, name := range slices.Sorted(maps.Keys(promised)) {
		delete(added, name)
		switch was, is := promised[name], now[name]; {
		case is == "":
			broken = append(broken, fmt.Sprintf("%s is gone (%s)", name, was))
		case was != is && was != promoted+is && was != onPointer+is:
			broken = append(broken, fmt.Sprintf("%s has changed from (%s) to (%s)", name, was, is))
		}
	}
	return broken, added
}
