package structure

import (
	"flag"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const exportsFile = "testdata/exports.txt"

var addExports = flag.Bool("add-exports", false, "add new exported names to "+exportsFile)

// exportedNames lists those of a file, with fields and methods under their type's.
func exportedNames(file *ast.File) (names []string) {
	add := func(owner string, name *ast.Ident) bool {
		if name.IsExported() {
			names = append(names, owner+name.Name)
		}
		return name.IsExported()
	}
	owner := ""
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.FuncDecl:
			if node.Recv == nil {
				add("", node.Name)
			} else if receiver := strings.TrimPrefix(types.ExprString(node.Recv.List[0].Type), "*"); token.IsExported(receiver) {
				add(receiver+".", node.Name)
			}
		case *ast.ValueSpec:
			for _, name := range node.Names {
				add("", name)
			}
		case *ast.TypeSpec:
			owner = node.Name.Name + "."
			return add("", node.Name)
		case *ast.Field:
			for _, name := range node.Names {
				add(owner, name)
			}
		case *ast.FuncType: // its parameters are no fields
		default:
			return true
		}
		return false
	})
	return names
}

// A release keeps every exported name for good, so adding one is a decision.
func TestExportedNamesAreThePromisedOnes(t *testing.T) {
	var exported []string
	for dir, p := range readPackages(t) {
		if p.name == "main" || strings.Contains(dir, "internal") {
			continue
		}
		sources, _ := filepath.Glob(filepath.Join(root, dir, "*.go")) // the pattern is well formed
		for _, source := range slices.DeleteFunc(sources, func(name string) bool { return strings.HasSuffix(name, "_test.go") }) {
			file, err := parser.ParseFile(token.NewFileSet(), source, nil, parser.SkipObjectResolution)
			if err != nil {
				t.Fatal(err)
			}
			for _, name := range exportedNames(file) {
				exported = append(exported, dir+"."+name)
			}
		}
	}
	text, err := os.ReadFile(exportsFile)
	if err != nil {
		t.Fatal(err)
	}
	promised := strings.Fields(string(text))
	if *addExports {
		promised = slices.Compact(slices.Sorted(slices.Values(append(promised, exported...))))
		if err := os.WriteFile(exportsFile, []byte(strings.Join(promised, "\n")+"\n"), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	for _, name := range promised {
		if !slices.Contains(exported, name) {
			t.Errorf("%s is gone, but Go programs may use it", name)
		}
	}
	for _, name := range exported {
		if !slices.Contains(promised, name) {
			t.Errorf("%s is new: unexport it, or promise it by running this test with -add-exports", name)
		}
	}
}
