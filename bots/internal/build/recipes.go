package build

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

// A recipe compiles c.src into c.out.
type recipe func(context.Context, *Builder, *compilation) error

var recipes = map[Language]recipe{C: compileC, CPP: compileC, Java: compileJava, Go: compileGo}

// units returns the entry, and the files in the given languages that are not programs of their own.
func (c *compilation) units(languages ...Language) []string {
	others := slices.DeleteFunc(c.source.sources(languages...), func(file string) bool { return file == c.entry || c.source.canStart(file) })
	return append([]string{c.entry}, others...)
}

var includedSource = regexp.MustCompile(`#\s*include\s*"([^"]+)"`)

func compileC(ctx context.Context, b *Builder, c *compilation) error {
	// Contraction would make a bot's arithmetic differ between processors.
	args := []string{c.tools.path, "-O2", "-ffp-contract=off", "-I.", "-o", filepath.Join(c.out, binaryName)}
	units := c.units(C)
	if c.language == CPP {
		args, units = append(args, "-std=gnu++20"), c.units(C, CPP)
	}
	included := map[string]bool{}
	for _, unit := range units {
		text, err := os.ReadFile(c.path(unit))
		if err != nil {
			return err
		}
		for _, match := range includedSource.FindAllSubmatch(text, -1) {
			included[path.Join(path.Dir(unit), string(match[1]))] = true
		}
	}
	for _, unit := range units {
		if !included[unit] {
			language, _ := LanguageOf(unit)
			args = append(args, "-x", string(language), "./"+unit) // "./" keeps a name from being an option
		}
	}
	return b.run(ctx, c, nil, append(args, "-lm", "-pthread")...)
}

func compileGo(ctx context.Context, b *Builder, c *compilation) error {
	module := path.Dir(c.entry)
	for !slices.Contains(c.source.files, path.Join(module, "go.mod")) && module != "." {
		module = path.Dir(module)
	}
	var err error
	if !slices.Contains(c.source.files, path.Join(module, "go.mod")) {
		// Without a go line, the language would be that of Go 1.16.
		err = c.write("go.mod", []byte("module bot\n\ngo "+goRelease.FindStringSubmatch(c.tools.version + " go1.21")[1]+"\n"))
	}
	target := "."
	if !c.source.Folder {
		target = "main.go" // named, it is built even if it says go:build ignore
		// A name such as my_linux.go or _draft.go would change what is built.
		err = errors.Join(err, os.Rename(c.path(c.entry), c.path("main.go")))
	}
	if err != nil {
		return err
	}
	cache := c.tools.goCache
	if !filepath.IsAbs(cache) { // there is no home folder
		cache = filepath.Join(b.Cache, "go")
	}
	if err := os.MkdirAll(cache, 0o700); err != nil {
		return err
	}
	c.caches = []string{cache}
	modules := cmp.Or(c.tools.goModules, filepath.Join(b.Cache, "go-modules"))
	settings := []string{"GOCACHE=" + cache, "GOMODCACHE=" + modules, "GOROOT=" + c.tools.homes[0], "CGO_ENABLED=0", "GOTOOLCHAIN=local", "GOPROXY=off", "GOWORK=off", "GOFLAGS=", "GOOS=", "GOARCH="}
	return b.run(ctx, c, settings, c.tools.path, "build", "-C", c.path(path.Dir(c.entry)), "-trimpath", "-buildvcs=false", "-o", filepath.Join(c.out, binaryName), target)
}

var goRelease = regexp.MustCompile(`(?m)(?:^| )go(1\.\d+)`)

// mainClassFile, in a Java build, names the class to run.
const mainClassFile = "main-class"

var (
	javaPackage = regexp.MustCompile(`(?m)^\s*package\s+([\pL\pN_.$]+)\s*;`)
	javaToken   = regexp.MustCompile(`[{}]|(public\s+(?:(?:final|abstract)\s+)?)?\b(?:class|record|enum|interface)\s+([\pL\pN_$]+)|\bvoid\s+main\s*\(`)
)

// readJava returns a file's public class, if any, and the full name of the class that has main.
func readJava(text string) (public, main string) {
	text = bareCode(text)
	depth, class := 0, ""
	for _, token := range javaToken.FindAllStringSubmatch(text, -1) {
		switch {
		case token[0] == "{":
			depth++
		case token[0] == "}":
			depth--
		case token[2] != "" && depth == 0:
			if class = token[2]; token[1] != "" {
				public = class
			}
		case token[2] == "" && main == "":
			main = class
		}
	}
	if match := javaPackage.FindStringSubmatch(text); match != nil && main != "" {
		main = match[1] + "." + main
	}
	return public, main
}

func compileJava(ctx context.Context, b *Builder, c *compilation) error {
	text, err := os.ReadFile(c.path(c.entry))
	if err != nil {
		return err
	}
	public, main := readJava(string(text))
	if main == "" {
		return unfit("add public static void main(String[] args) to its class", "has no main method")
	}
	units := c.units(Java)
	if public != "" && path.Base(c.entry) != public+".java" {
		// javac insists on the name, which a download or a teacher has often changed.
		units[0] = path.Join(path.Dir(c.entry), public+".java")
		if err := os.Rename(c.path(c.entry), c.path(units[0])); err != nil {
			return err
		}
	}
	encoding := "UTF-8"
	for i, unit := range units {
		if text, err := os.ReadFile(c.path(unit)); err == nil && !utf8.Valid(text) {
			encoding = "ISO-8859-1" // reads any byte, such as an accent in a comment saved on Windows
		}
		units[i] = "./" + unit
	}
	// A class with a main of its own is compiled only if it is used, and is found from here.
	root := path.Join(path.Dir(c.entry), strings.Repeat("../", strings.Count(main, ".")))
	if !filepath.IsLocal(root) {
		root = "."
	}
	javac := strings.TrimSuffix(c.tools.path, "java") + "javac"
	// -proc:none keeps the bot from running code of its own at build time.
	args := []string{javac, "-J-Xms32m", "-J-Xmx1g", "-J-XX:+UseSerialGC", "-J-XX:-UsePerfData", "-J-XX:TieredStopAtLevel=1", "-proc:none", "-nowarn", "-encoding", encoding, "-cp", "./" + root, "-d", c.out}
	if err := b.run(ctx, c, nil, append(args, units...)...); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(c.out, mainClassFile), []byte(main), 0o600)
}
