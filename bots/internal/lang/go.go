package lang

import (
	"cmp"
	"errors"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
)

var golang = &Language{
	Name: "go", Title: "Go", Aliases: []string{"golang"}, Extensions: []string{".go"}, Starter: "bot.go",
	Main: regexp.MustCompile(`(?m)^func main\(\)`),
	Probe: Probe{
		Names: []string{"go"}, Args: []string{"env", "GOROOT", "GOCACHE", "GOMODCACHE", "GOVERSION"}, Install: "Go",
		Read: func(_, output string) Toolchain {
			lines := outputLines(output)
			if len(lines) != 4 {
				return Toolchain{}
			}
			// Distributions link parts of the root to /usr/share, which every program may read.
			return Toolchain{
				Path: filepath.Join(lines[0], "bin", "go"), Version: lines[3], Homes: []string{lines[0], lines[2]},
				goCache: lines[1], goModules: lines[2],
			}
		},
	},
	Compile: compileGo, Static: true, Run: runBinary,
	Idioms: Idioms{
		Function: "choose()", Hold: "if turnTotal >= 20 { return Hold }", Roll: "return Roll",
		Loop: "for scanner.Scan()", LoopToEnd: "for scanner.Scan() { ... }",
		Flush: "Flush on the bufio.Writer", Encode: "json.NewEncoder(os.Stdout).Encode(reply)",
		Prompt: `fmt.Print("...") before fmt.Scan`, Debug: "fmt.Fprintln(os.Stderr, ...)",
		Mode: `const mode = "interleaved"`, Seed: "rand.New(rand.NewSource(seed))",
	},
}

var goRelease = regexp.MustCompile(`(?m)(?:^| )go(1\.\d+)`)

func compileGo(b Build) (Command, error) {
	module := path.Dir(b.Entry)
	for !slices.Contains(b.Files, path.Join(module, "go.mod")) && module != "." {
		module = path.Dir(module)
	}
	var err error
	if !slices.Contains(b.Files, path.Join(module, "go.mod")) {
		// Without a go line, the language would be that of Go 1.16.
		release := goRelease.FindStringSubmatch(b.Tools.Version + " go1.21")[1]
		err = os.WriteFile(b.path("go.mod"), []byte("module bot\n\ngo "+release+"\n"), 0o600)
	}
	target := "."
	if !b.Folder {
		target = "main.go" // named, it is built even if it says go:build ignore
		// A name such as my_linux.go or _draft.go would change what is built.
		err = errors.Join(err, os.Rename(b.path(b.Entry), b.path("main.go")))
	}
	cache, modules := b.Tools.goCache, cmp.Or(b.Tools.goModules, filepath.Join(b.Cache, "go-modules"))
	if !filepath.IsAbs(cache) { // there is no home folder
		cache = filepath.Join(b.Cache, "go")
	}
	dir := b.path(path.Dir(b.Entry))
	return Command{
		Args: []string{b.Tools.Path, "build", "-C", dir, "-trimpath", "-buildvcs=false", "-o", b.binary(), target},
		Env: []string{"GOCACHE=" + cache, "GOMODCACHE=" + modules, "GOROOT=" + b.Tools.Homes[0], "CGO_ENABLED=0",
			"GOTOOLCHAIN=local", "GOPROXY=off", "GOWORK=off", "GOFLAGS=", "GOOS=", "GOARCH="},
		Caches: []string{cache},
	}, errors.Join(err, os.MkdirAll(cache, 0o700))
}
