// Package structure tests that the code has the shape that docs/architecture.md describes.
package structure

import (
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const (
	root   = "../../.."
	module = "github.com/pigarena/pigarena/"
	guide  = "docs/architecture.md"
)

// A pkg is what a folder's Go files say, for every system at once: build tags are ignored.
type pkg struct {
	name    string
	docs    []string
	imports []string // of this module, outside tests
}

// readPackages returns the packages by folder.
func readPackages(t *testing.T) map[string]pkg {
	t.Helper()
	packages := map[string]pkg{}
	err := fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		if base := entry.Name(); entry.IsDir() && (base == "testdata" || base[0] == '.' || base[0] == '_') {
			return fs.SkipDir
		}
		if path.Ext(name) != ".go" {
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), path.Join(root, name), nil, parser.ImportsOnly|parser.ParseComments)
		if err != nil {
			return err
		}
		p := packages[path.Dir(name)]
		if !strings.HasSuffix(name, "_test.go") {
			p.name = file.Name.Name
			if file.Doc != nil {
				p.docs = append(p.docs, file.Doc.Text())
			}
			for _, spec := range file.Imports {
				imported, _ := strconv.Unquote(spec.Path.Value) // the parser has checked it
				if dir, ours := strings.CutPrefix(imported, module); ours && !slices.Contains(p.imports, dir) {
					p.imports = append(p.imports, dir)
				}
			}
		}
		packages[path.Dir(name)] = p
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return packages
}

// readOrder returns the folders in the guide's table, from the top.
func readOrder(t *testing.T) (order []string) {
	t.Helper()
	text, err := os.ReadFile(path.Join(root, guide))
	if err != nil {
		t.Fatal(err)
	}
	for _, row := range regexp.MustCompile("(?m)^\\| `([\\w/-]+)` \\|").FindAllSubmatch(text, -1) {
		order = append(order, string(row[1]))
	}
	return order
}

func TestGuideListsEachPackageOnce(t *testing.T) {
	packages, order := readPackages(t), readOrder(t)
	for dir := range packages {
		if !slices.Contains(order, dir) {
			t.Errorf("%s needs a row for %s, below the packages that it imports", guide, dir)
		}
	}
	for i, dir := range order {
		if _, exists := packages[dir]; !exists || slices.Index(order, dir) != i {
			t.Errorf("%s has a row too many for %s", guide, dir)
		}
	}
}

// The guide orders the packages inside a layer, but no edit to it can turn the layers round.
func TestGuideKeepsTheLayers(t *testing.T) {
	layers := []string{"arena/pig", "protocol", "results", "arena/solver", "arena", "bots", "arena/cluster", "cmd"}
	reached := 0
	for _, dir := range readOrder(t) {
		layer := dir
		for layer != "." && !slices.Contains(layers, layer) {
			layer = path.Dir(layer)
		}
		if i := slices.Index(layers, layer); i < reached {
			t.Errorf("%s is out of place in %s: the layers are %v", dir, guide, layers)
		} else {
			reached = i
		}
	}
}

func TestImportsRunOneWay(t *testing.T) {
	order := readOrder(t)
	for dir, p := range readPackages(t) {
		for _, imported := range p.imports {
			if row := slices.Index(order, dir); row >= 0 && slices.Index(order, imported) > row {
				t.Errorf("%s imports %s, which is below it in %s", dir, imported, guide)
			}
		}
	}
}

func TestEachPackageHasOneDocComment(t *testing.T) {
	for dir, p := range readPackages(t) {
		opening := "Package " + p.name + " "
		if p.name == "main" {
			opening = "Command " + path.Base(dir) + " "
		}
		if onlyTests := p.name == ""; !onlyTests && (len(p.docs) != 1 || !strings.HasPrefix(p.docs[0], opening)) {
			t.Errorf("%s needs one doc comment that starts %q, and has %q", dir, opening, p.docs)
		}
	}
}

func TestWhatIsNeverLinked(t *testing.T) {
	const (
		natsClient = "github.com/nats-io/nats.go"
		natsServer = "github.com/nats-io/nats-server/v2/server"
		sqlite     = "modernc.org/sqlite"
	)
	banned := map[string][]string{
		"arena":            {"os/exec", sqlite, natsClient},
		"bots":             {sqlite, natsClient},
		"cmd/pigarena":     {natsServer, "testing"},
		"cmd/pigarena-hub": {sqlite, "testing"},
	}
	// The test cache sees the files that this process reads, not those that go list does.
	readPackages(t)
	if _, err := os.ReadFile(path.Join(root, "go.mod")); err != nil {
		t.Fatal(err)
	}
	for _, system := range []string{"linux", "darwin", "windows"} {
		for _, dir := range slices.Sorted(maps.Keys(banned)) {
			list := exec.CommandContext(t.Context(), "go", "list", "-buildvcs=false", "-deps", module+dir)
			list.Env, list.Stderr = append(os.Environ(), "GOOS="+system, "GOARCH=amd64"), t.Output()
			out, err := list.Output()
			if err != nil {
				t.Fatal(err)
			}
			for linked := range strings.FieldsSeq(string(out)) {
				if slices.Contains(banned[dir], linked) {
					t.Errorf("on %s, %s links %s", system, dir, linked)
				}
			}
		}
	}
}
