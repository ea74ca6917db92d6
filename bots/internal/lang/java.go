package lang

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"

	"github.com/pigarena/pigarena/bots/internal/confine"
	"github.com/pigarena/pigarena/results"
)

var java = &Language{
	Name: "java", Title: "Java", Extensions: []string{".java"}, Starter: "Bot.java", Constants: classConstants,
	Function: Function{starter: "bot.java", camelCase: true, defines: bracedStrategy},
	Declares: regexp.MustCompile(`\b(?:class|record|enum|interface)\s+([\pL\pN_$]+)`),
	Main:     regexp.MustCompile(`\bvoid\s+main\s*\(`), Script: regexp.MustCompile(`(?s)\A#!.*\bjava\b`),
	Probe: Probe{
		Names: []string{"javac"}, Args: []string{"-J-XshowSettings:properties", "-J-version"},
		Install: "a Java Development Kit",
		Read: func(_, output string) Toolchain {
			match := javaHome.FindStringSubmatch(output)
			if match == nil {
				return Toolchain{}
			}
			release, _ := os.ReadFile(filepath.Join(match[1], "release"))
			settings, _ := filepath.Glob("/etc/java*") // where distributions link part of its home to
			program := filepath.Join(match[1], "bin", "java")
			return Toolchain{Path: program, Version: match[1] + string(release), Homes: append(settings, match[1])}
		},
	},
	Compile: compileJava,
	Run:     runJava,
	Limit: func(heapMiB int64, cores int) []string {
		return []string{fmt.Sprintf("-Xmx%dm", heapMiB), fmt.Sprint("-XX:ActiveProcessorCount=", cores),
			"-Xms8m", "-Djava.io.tmpdir=" + confine.Scratch, "-XX:+DisableAttachMechanism"}
	},
	Idioms: Idioms{
		Function: "choose()", Hold: "if (turnTotal >= 20) return Action.HOLD;", Roll: "return Action.ROLL;",
		Loop: "while ((line = input.readLine()) != null)", LoopToEnd: "while ((line = input.readLine()) != null)",
		Flush: "System.out.flush()", Encode: `System.out.println("{\"id\":" + id + ",\"action\":\"roll\"}")`,
		Prompt: `System.out.print("...") before a Scanner`, Debug: "System.err.println(...)",
		Mode: `MODE = "interleaved";`, Seed: "new Random(seed), not Math.random()",
		Random: "Math.random() or new Random()",
	},
}

// mainClassFile, in a build, has the class to run and its arguments, a line each.
const mainClassFile = "main-class"

func runJava(b Build) (Command, error) {
	start, err := os.ReadFile(filepath.Join(b.Out, mainClassFile))
	classes := []string{b.Out}
	for _, place := range slices.Concat(resourceFolders(b), jars(b)) {
		classes = append(classes, b.path(place))
	}
	args := []string{b.Tools.Path, "-XX:+UseSerialGC", "-XX:-UsePerfData", "-XX:-OmitStackTraceInFastThrow",
		"-Dfile.encoding=UTF-8", "-cp", strings.Join(classes, string(filepath.ListSeparator))}
	return Command{Args: append(args, strings.Split(string(start), "\n")...)}, err
}

// resourceFolders are where Maven, Gradle and the editors look for a resource: a folder
// for the purpose, or beside the sources.
func resourceFolders(b Build) (folders []string) {
	for _, file := range NearestFirst(b.Entry, b.Files) {
		if found := resourceFolder.FindString(file); found != "" && !slices.Contains(folders, found) {
			folders = append(folders, found)
		}
	}
	for dir := b.Entry; b.Folder && dir != "."; {
		dir = path.Dir(dir)
		folders = append(folders, dir)
	}
	return folders
}

// jars are the libraries that the bot brings, without what a build tool has made or needs.
func jars(b Build) []string {
	return slices.DeleteFunc(slices.Clone(b.Files), func(file string) bool {
		return !strings.EqualFold(path.Ext(file), ".jar") || toolsFolder.MatchString(file)
	})
}

var (
	resourceFolder = regexp.MustCompile(`^(?:.*?/)?(?:resources|res)/`)
	toolsFolder    = regexp.MustCompile(`(^|/)(target|build|out|gradle)/`)
	javaHome       = regexp.MustCompile(`java\.home = (.*?)\r?\n`)
	javaPackage    = regexp.MustCompile(`(?m)^\s*package\s+([\pL\pN_.$]+)\s*;`)
	javaImports    = regexp.MustCompile(`\A(?:\s*(?:package|import)\s[^;]*;)*`)
	javaName       = regexp.MustCompile(`^[\pL_$][\pL\pN_$]*$`)
	javaToken      = regexp.MustCompile(`[{}]|(public\s+(?:(?:final|abstract)\s+)?)?` +
		`\b(?:class|record|enum|interface)\s+([\pL\pN_$]+)|\bvoid\s+main\s*\(`)
)

// A javaFile is what the start of a bot needs to know of its entry.
type javaFile struct {
	// public is its public class, if any, and owner the binary name of the class that has the wanted method.
	public, owner string
	// compact is set if that method is in no class.
	compact bool
}

// readJava looks for main, or else for the method whose name stands at an offset.
func readJava(bare string, offset int) (f javaFile) {
	var open []string // the classes and other blocks that have not been closed
	class, found := "", false
	for _, at := range javaToken.FindAllStringSubmatchIndex(bare, -1) {
		token := bare[at[0]:at[1]]
		wanted := (offset < 0 && strings.HasSuffix(token, "(")) || (offset >= 0 && at[0] > offset)
		if wanted && !found {
			classes := slices.DeleteFunc(slices.Clone(open), func(name string) bool { return name == "" })
			f.owner, f.compact, found = strings.Join(classes, "$"), len(open) == 0, true
		}
		switch {
		case token == "{":
			open, class = append(open, class), ""
		case token == "}":
			open = open[:max(0, len(open)-1)]
		case at[4] >= 0:
			class = bare[at[4]:at[5]]
			if at[2] >= 0 && len(open) == 0 {
				f.public = class
			}
		}
	}
	if match := javaPackage.FindStringSubmatch(bare); match != nil && f.owner != "" {
		f.owner = match[1] + "." + f.owner
	}
	return f
}

const (
	javaMain       = "public static void main(String[] args)"
	compactRelease = 25
)

// javaRelease takes one that does not say for the newest.
func javaRelease(tools Toolchain) int {
	release := compactRelease
	if _, version, found := strings.Cut(tools.Version, `JAVA_VERSION="`); found {
		_, _ = fmt.Sscanf(version, "%d", &release)
	}
	return release
}

func compileJava(b Build) (Command, error) {
	b.Units = slices.Clone(b.Units)
	if b.Lean || b.Function != "" { // nothing is run as a module, and Eclipse adds this to every project
		for _, file := range b.Files {
			if path.Base(file) == "module-info.java" {
				b.Units = slices.DeleteFunc(b.Units, func(unit string) bool { return unit == file })
				_ = os.Remove(b.path(file)) // else the compiler says why
			}
		}
	}
	text, err := os.ReadFile(b.path(b.Entry))
	if err != nil {
		return Command{}, err
	}
	bare, offset := bareC(string(text)), -1
	if b.Function != "" {
		offset = strategyAt(bracedStrategy, bare, b.Function)
	}
	entry, stem := readJava(bare, offset), strings.TrimSuffix(path.Base(b.Entry), path.Ext(b.Entry))
	if entry.compact {
		if release := javaRelease(b.Tools); b.Function == "" && release < compactRelease {
			return Command{}, &results.Fault{Kind: results.Crash,
				Message: fmt.Sprintf(
					"has its main() outside any class, which needs Java %d, and this machine has Java %d",
					compactRelease, release),
				Advice: "ask the organiser for a newer Java, or put the code in a class with " + javaMain}
		}
		if !javaName.MatchString(stem) || !b.Folder {
			stem = "Main" // the class takes the file's name
		}
		entry.public, entry.owner = stem, stem
	}
	start := []string{entry.owner}
	if b.Function != "" {
		if start, err = addLoopJava(b, entry); err != nil {
			return Command{}, err
		}
		b.Units = append(b.Units, javaLoop)
	} else if entry.owner == "" {
		const advice = "add " + javaMain + " to its class"
		return Command{}, &results.Fault{Kind: results.Crash, Message: "has no main method", Advice: advice}
	}
	if entry.public != "" && !keepsName(b, entry) {
		stem = entry.public
	} else {
		stem = strings.TrimSuffix(path.Base(b.Entry), path.Ext(b.Entry))
	}
	if path.Base(b.Entry) != stem+".java" {
		// javac insists on the name, which a download or a teacher has often changed.
		b.Units[0] = path.Join(path.Dir(b.Entry), stem+".java")
		if err := os.Rename(b.path(b.Entry), b.path(b.Units[0])); err != nil {
			return Command{}, err
		}
	}
	err = os.WriteFile(filepath.Join(b.Out, mainClassFile), []byte(strings.Join(start, "\n")), 0o600)
	for _, file := range append(slices.Clone(b.Files), b.Units[0]) {
		if path.Ext(file) == ".java" {
			err = cmp.Or(err, saveAsUTF8(b.path(file)))
		}
	}
	return javac(b, entry.owner), err
}

// saveAsUTF8 mends a source for javac, which stops at an accent in a comment that was saved on Windows.
func saveAsUTF8(file string) error {
	text, err := os.ReadFile(file)
	from := slices.IndexFunc(text, func(b byte) bool { return b >= utf8.RuneSelf })
	if err != nil || from < 0 { // it has been renamed, or is ASCII
		return nil
	}
	_, name, _ := charset.DetermineEncoding(text[max(0, from-1):], "") // which looks at 1 KiB
	saved, _ := charset.Lookup(name)
	text, err = saved.NewDecoder().Bytes(text)
	return cmp.Or(err, os.WriteFile(file, text, 0o600))
}

// keepsName reports whether a function's class need not be public, so that its errors can name the student's file.
func keepsName(b Build, entry javaFile) bool {
	isOther := func(file string) bool { return file != b.Entry && path.Ext(file) == ".java" }
	return b.Function != "" && path.Ext(b.Entry) == ".java" &&
		(entry.compact || !slices.ContainsFunc(b.Files, isOther))
}

func javac(b Build, owner string) Command {
	for i, unit := range b.Units {
		b.Units[i] = "./" + unit
	}
	// A class with a main of its own is compiled only if it is used, and is found from here.
	root := path.Join(path.Dir(b.Entry), strings.Repeat("../", strings.Count(owner, ".")))
	if !filepath.IsLocal(root) {
		root = "."
	}
	classes := strings.Join(append([]string{"./" + root}, jars(b)...), string(filepath.ListSeparator))
	// -proc:none keeps the bot from running code of its own at build time.
	args := []string{b.Tools.Path + "c", "-J-Xms32m", "-J-Xmx1g", "-J-XX:+UseSerialGC", "-J-XX:-UsePerfData",
		"-J-XX:TieredStopAtLevel=1", "-proc:none", "-nowarn", "-Xprefer:source", "-encoding", "UTF-8",
		"-cp", classes, "-d", b.Out}
	return Command{Args: append(args, b.Units...)}
}

const javaLoop = "pigarena/PigArena.java"

// unseededJava finds the generators that would keep a bot's games from being played again.
var unseededJava = regexp.MustCompile(`\bnew (?:java\.util\.)?Random *\( *` +
	`(?:System\.(?:currentTimeMillis|nanoTime)\(\) *)?\)|` +
	`\b(?:java\.util\.concurrent\.)?ThreadLocalRandom\.current\(\)\.|\b(?:java\.lang\.)?Math\.random *\(`)

// compactImports stand for the module that a compact file imports unasked.
const compactImports = "import java.io.*;import java.math.*;import java.nio.file.*;import java.time.*;" +
	"import java.util.*;import java.util.concurrent.*;import java.util.function.*;import java.util.regex.*;" +
	"import java.util.stream.*;"

// addLoopJava joins a method to the loop, and returns the class to run and its arguments. Every line keeps its number.
func addLoopJava(b Build, entry javaFile) ([]string, error) {
	call, err := b.readCall(bracedStrategy, cParameter)
	if err != nil {
		return nil, err
	}
	isUnit := func(file string) bool { return slices.Contains(b.Units, file) }
	code, unread := b.rewrite(isUnit, func(_, text string) string { return text })
	imports := "import pigarena.PigArena;"
	words := "Words"
	if !regexp.MustCompile(`\b(enum|class|interface|record)\s+Action\b|\.Action;`).MatchString(code) {
		imports += "import pigarena.PigArena.Action;"
		if call.result == "Action" {
			words = "Action"
		}
	}
	if !definesWords(code) {
		imports += "import static pigarena.PigArena." + words + ".*;"
	}
	if !regexp.MustCompile(`\b(enum|class|interface|record)\s+IO\b|\.IO;`).MatchString(code) {
		imports += "import pigarena.PigArena.IO;"
	}
	hasOwnRandom := regexp.MustCompile(`\bclass\s+Random\b`).MatchString(code)
	_, err = b.rewrite(isUnit, func(file, text string) string {
		if file == b.Entry && entry.public != "" && keepsName(b, entry) {
			public := regexp.MustCompile(`\bpublic[\w\s]+\b` + regexp.QuoteMeta(entry.public) + `[\s<{(]`)
			if at := public.FindStringIndex(bareC(text)); at != nil && path.Base(file) != entry.public+".java" {
				text = text[:at[0]] + text[at[0]+len("public"):]
			}
		}
		if file == b.Entry && entry.compact { // compactImports stand for it
			text = strings.Replace(text, "import module java.base;", "", 1)
		}
		head, added := len(javaImports.FindString(bareC(text))), imports
		body := unseededJava.ReplaceAllStringFunc(text[head:], func(found string) string {
			switch {
			case strings.HasSuffix(found, "."):
				return "PigArena.random."
			case strings.HasSuffix(found, "("):
				return "PigArena.random.nextDouble("
			case hasOwnRandom:
				return found
			}
			return "PigArena.random"
		})
		if file == b.Entry && entry.compact { // javac would want a main, and Java 25
			added, body = added+compactImports+"class "+entry.owner+" {", body+"\n}"
		}
		return text[:head] + addedMark + added + addedMark + body
	})
	_, noLoop := writeLoop("PigArena.java", b.path(javaLoop))
	ignored := map[bool]string{false: "rolls", true: "nothing"}[call.readsRolls]
	return []string{"pigarena.PigArena", entry.owner, b.Function, fmt.Sprint(call.parameters), ignored},
		cmp.Or(unread, err, noLoop)
}
