package structure

// The check of the API, tried on small packages.

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"
	"testing"
)

type onePackage struct{ *types.Package }

func (p onePackage) Import(string) (*types.Package, error) { return p.Package, nil }

// describeExample describes a package p, which may use an internal package in.
func describeExample(t *testing.T, public, internal string, promised api) api {
	t.Helper()
	check := func(path, source string, imported *types.Package) *types.Package {
		files := token.NewFileSet()
		file, err := parser.ParseFile(files, path, source, 0)
		if err != nil {
			t.Fatal(err)
		}
		config := types.Config{Importer: onePackage{imported}}
		p, err := config.Check(module+path, files, []*ast.File{file}, nil)
		if err != nil {
			t.Fatal(err)
		}
		return p
	}
	if internal != "" {
		public = `import "in"; ` + public
	}
	in := check("p/internal/in", "package in; "+internal, nil)
	return describeAPI([]*types.Package{check("p", "package p; "+public, in)}, promised)
}

func TestAPICheckJudgesChanges(t *testing.T) {
	const (
		bot   = `type Bot struct{ Name string }; func (*Bot) Play(Dice) {}; type Dice interface{ Roll() []Bot }; `
		moved = `type Bot = in.Bot; type Dice = in.Dice; `
		open  = `func Open(map[string]*Bot, ...func(Dice)) (b Bot) { return }`
	)
	for _, c := range []struct {
		name, was, now, internal string
		broken, added            string // the names, between commas
	}{
		{name: "renamed parameters", was: `func F[T any](a T, f func(b byte)) (c any) { return }`,
			now: `func F[U interface{}](x U, _ func(uint8)) interface{} { return 1 }`},
		{name: "types moved behind aliases", was: bot + open, now: moved + open, internal: bot},
		{name: "moved and renamed", was: bot + open, now: `type Bot = in.Robot; type Dice = in.Dice; ` + open,
			internal: strings.ReplaceAll(bot, "Bot", "Robot")},
		{name: "moved constant", was: `type K int; const C K = 1`,
			now: `type K = in.K; const C = in.C`, internal: `type K int; const C K = 1`},
		{name: "unexported changes", was: `type S struct{ a int }`, now: `type S struct{ b string }; func (S) m() {}`},
		{name: "interface split", was: `type I interface{ A(); B() }`,
			now: `type I interface{ B(); a }; type a interface{ A() }`},
		{name: "method now on the value", was: `type S int; func (*S) M() {}`, now: `type S int; func (S) M() {}`},
		{name: "field now direct", was: `type S struct{ e }; type e struct{ A int }`, now: `type S struct{ A int }`},

		{name: "new name", now: `var V int`, added: "p.V"},
		{name: "new aliases", was: `type M int; var V M`, now: `type M int; var V M; type A = M; type Z = M`,
			added: "p.A,p.Z"},
		{name: "new members behind an alias", was: `type S struct{}`, now: `type S = in.S`,
			internal: `type S struct{ A int }; func (*S) M() {}`, added: "p.S.A,p.S.M"},
		{name: "new promoted members", was: `type S struct{}`, now: `type S struct{ *e }; type e = in.E`,
			internal: `type E struct{ *E; A int }; func (E) M() {}`,
			added:    "p.S.A,p.S.E,p.S.M,p/internal/in.E,p/internal/in.E ==,p/internal/in.E.A,p/internal/in.E.E,p/internal/in.E.M"},

		{name: "removed name", was: `func F() {}`, broken: "p.F"},
		{name: "parameter", was: `func F(int) {}`, now: `func F(int64) {}`, broken: "p.F"},
		{name: "result", was: `func F() {}`, now: `func F() error { return nil }`, broken: "p.F"},
		{name: "variadic", was: `func F(...int) {}`, now: `func F([]int) {}`, broken: "p.F"},
		{name: "constraint", was: `func F[T ~int | string]() {}`, now: `func F[T int | string]() {}`, broken: "p.F"},
		{name: "type argument", was: `type G[T any] []T; var V G[int]`, now: `type G[T any] []T; var V G[bool]`,
			broken: "p.V"},
		{name: "channel", was: `var V chan int`, now: `var V <-chan int`, broken: "p.V"},
		{name: "func made a variable", was: `func F() {}`, now: `var F = func() {}`, broken: "p.F"},
		{name: "constant's value", was: `const (A = iota; B)`, now: `const (A = iota; _; B)`, broken: "p.B"},
		{name: "constant's type", was: `const C = 1`, now: `const C int = 1`, broken: "p.C"},
		{name: "underlying type", was: `type H [32]byte`, now: `type H [16]byte`, broken: "p.H"},
		{name: "removed field", was: `type S struct{ A, B int }`, now: `type S struct{ A int }`, broken: "p.S.B"},
		{name: "field's type", was: `type S struct{ A int }`, now: `type S struct{ A uint }`, broken: "p.S.A"},
		{name: "field now promoted", was: `type S struct{ A int }`, now: `type S struct{ e }; type e struct{ A int }`,
			broken: "p.S.A"},
		{name: "JSON tag", was: "type S struct{ A int `json:\"a\"` }", now: "type S struct{ A int `json:\"b\"` }",
			broken: "p.S.A"},
		{name: "no longer comparable", was: `type S struct{}`, now: `type S struct{ a []int }`, broken: "p.S =="},
		{name: "removed method", was: `type S int; func (S) M() {}`, now: `type S int`, broken: "p.S.M"},
		{name: "method now on the pointer", was: `type S int; func (S) M() {}`, now: `type S int; func (*S) M() {}`,
			broken: "p.S.M"},
		{name: "wider interface", was: `type I interface{ A() }`, now: `type I interface{ A(); B() }`, broken: "p.I"},
		{name: "sealed interface", was: `type I interface{ A() }`, now: `type I interface{ A(); b() }`, broken: "p.I"},
		{name: "two types made one", was: `type A []int; type B []int`, now: `type A = B; type B []int`, broken: "p.A"},
		{name: "change behind an alias", was: bot, now: moved, internal: strings.Replace(bot, "(Dice)", "()", 1),
			broken: "p.Bot.Play"},
		{name: "a copy is no alias", was: `type K []int; var V K`, now: `type K in.K; var V in.K`, internal: `type K []int`,
			broken: "p.V", added: "p/internal/in.K"},
		{name: "member of an unexported type", was: `var V s; type s struct{ A int }`, now: `var V s; type s struct{}`,
			broken: "p.s.A"},
	} {
		t.Run(c.name, func(t *testing.T) {
			promised, err := parseAPI(describeExample(t, c.was, "", nil).String())
			if err != nil {
				t.Fatal(err)
			}
			broken, added := compareAPI(promised, describeExample(t, c.now, c.internal, promised))
			var names []string
			for _, problem := range broken {
				name, _, _ := strings.Cut(strings.Replace(problem, " has changed ", " is ", 1), " is ")
				names = append(names, name)
			}
			if strings.Join(names, ",") != c.broken {
				t.Errorf("broken: %q, want %q", broken, c.broken)
			}
			if got := strings.Join(slices.Sorted(maps.Keys(added)), ","); got != c.added {
				t.Errorf("added: %q, want %q", got, c.added)
			}
		})
	}
}

func TestAdditionCannotOverruleAPromise(t *testing.T) {
	for _, addition := range []string{"p.F: func(int)\n", "p.F\n"} {
		if _, err := parseAPI("# released\np.F: func()\n" + addition); err == nil {
			t.Errorf("%q is accepted", addition)
		}
	}
}
