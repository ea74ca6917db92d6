package lang

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/pigarena/pigarena/bots/internal/confine"
	"github.com/pigarena/pigarena/results"
)

var java = &Language{
	Name: "java", Title: "Java", Extensions: []string{".java"}, Starter: "Bot.java",
	Main: regexp.MustCompile(`\bvoid\s+main\s*\(`), Script: regexp.MustCompile(`(?s)\A#!.*\bjava\b`),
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
	Run: func(b Build) (Command, error) {
		class, err := os.ReadFile(filepath.Join(b.Out, mainClassFile))
		return Command{Args: []string{b.Tools.Path, "-XX:+UseSerialGC", "-XX:-UsePerfData", "-Dfile.encoding=UTF-8",
			"-cp", b.Out, string(class)}}, err
	},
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
	},
}

// mainClassFile, in a build, names the class to run.
const mainClassFile = "main-class"

var (
	javaHome    = regexp.MustCompile(`java\.home = (.*?)\r?\n`)
	javaPackage = regexp.MustCompile(`(?m)^\s*package\s+([\pL\pN_.$]+)\s*;`)
	javaToken   = regexp.MustCompile(`[{}]|(public\s+(?:(?:final|abstract)\s+)?)?` +
		`\b(?:class|record|enum|interface)\s+([\pL\pN_$]+)|\bvoid\s+main\s*\(`)
)

// readJava returns a file's public class, if any, and the full name of the class that has main.
func readJava(text string) (public, main string) {
	text = BareCode(text)
	depth, class := 0, ""
	for _, token := range javaToken.FindAllStringSubmatch(text, -1) {
		switch {
		case token[0] == "{":
			depth++
		case token[0] == "}":
			depth--
		case token[2] != "" && depth == 0:
			class = token[2]
			if token[1] != "" {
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

func compileJava(b Build) (Command, error) {
	text, err := os.ReadFile(b.path(b.Entry))
	if err != nil {
		return Command{}, err
	}
	public, main := readJava(string(text))
	if main == "" {
		const advice = "add public static void main(String[] args) to its class"
		return Command{}, &results.Fault{Kind: results.Crash, Message: "has no main method", Advice: advice}
	}
	if public != "" && path.Base(b.Entry) != public+".java" {
		// javac insists on the name, which a download or a teacher has often changed.
		b.Units[0] = path.Join(path.Dir(b.Entry), public+".java")
		if err := os.Rename(b.path(b.Entry), b.path(b.Units[0])); err != nil {
			return Command{}, err
		}
	}
	encoding := "UTF-8"
	for i, unit := range b.Units {
		if text, err := os.ReadFile(b.path(unit)); err == nil && !utf8.Valid(text) {
			encoding = "ISO-8859-1" // reads any byte, such as an accent in a comment saved on Windows
		}
		b.Units[i] = "./" + unit
	}
	// A class with a main of its own is compiled only if it is used, and is found from here.
	root := path.Join(path.Dir(b.Entry), strings.Repeat("../", strings.Count(main, ".")))
	if !filepath.IsLocal(root) {
		root = "."
	}
	// -proc:none keeps the bot from running code of its own at build time.
	args := []string{b.Tools.Path + "c", "-J-Xms32m", "-J-Xmx1g", "-J-XX:+UseSerialGC", "-J-XX:-UsePerfData",
		"-J-XX:TieredStopAtLevel=1", "-proc:none", "-nowarn", "-encoding", encoding, "-cp", "./" + root, "-d", b.Out}
	err = os.WriteFile(filepath.Join(b.Out, mainClassFile), []byte(main), 0o600)
	return Command{Args: append(args, b.Units...)}, err
}
