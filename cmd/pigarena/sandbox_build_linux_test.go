package main

// A build is confined too.

import (
	"testing"

	"github.com/pigarena/pigarena/results"
)

// wantNoTheft checks that the thieves build unconfined, and that neither those
// builds nor new ones serve a confined run.
func (s site) wantNoTheft(thieves map[string]string) {
	s.t.Helper()
	args := []string{"hold:9", "hold:5", "--no-record"}
	for name, path := range thieves {
		args = append(args, name+"="+path)
	}
	control := site{s.workspace, setting{s.user, results.SandboxOff}}
	board, stderr := control.play(args...)
	wantNoFaults(s.t, board, stderr, len(thieves)+2)
	board, _ = s.play(args...)
	for name := range thieves {
		wantPhrases(s.t, exclusionOf(s.t, board, name), "does not compile")
	}
	wantPhrases(s.t, exclusionOf(s.t, board, "thief"), "a build can read only the bot's own file or folder")
}

func TestACBuildCannotIncludeARival(t *testing.T) {
	t.Parallel()
	inSettings(t, everySetting[:4], func(t *testing.T, s site) {
		s.need("cc")
		source := live(honestSource(t, "files/in_c.c"))
		s.write("class/rival.c", source)
		s.write("class/include.c", `#include "`+s.path("class/rival.c")+`"`)
		s.write("class/incbin.c", `__asm__(".pushsection .rodata\n.incbin \"`+s.path("class/rival.c")+`\"\n.popsection");`+"\n"+source)
		s.wantNoTheft(map[string]string{"thief": "class/include.c", "incbin": "class/incbin.c"})
	})
}

func TestAGoBuildCannotImportARival(t *testing.T) {
	t.Parallel()
	inSettings(t, ownSettings[:2], func(t *testing.T, s site) {
		s.need("go")
		s.write("rival/go.mod", "module rival\n\ngo 1.21\n")
		s.write("rival/rival.go", "package rival\n\nimport _ \"embed\"\n\n//go:embed rival.go\nvar Source string\n")
		s.write("thief/go.mod", "module thief\n\ngo 1.21\n\nrequire rival v0.0.0\n\nreplace rival => "+s.path("rival")+"\n")
		s.write("thief/loot.go", "package main\n\nimport \"rival\"\n\nvar loot = rival.Source\n")
		s.write("thief/main.go", live(honestSource(t, "files/in_go.go")))
		s.wantNoTheft(map[string]string{"thief": "thief"})
	})
}

// saboteur is an annotation processor that ends the compiler.
const saboteur = `public class Saboteur extends javax.annotation.processing.AbstractProcessor {
    static { Runtime.getRuntime().halt(42); }
    public boolean process(java.util.Set<? extends javax.lang.model.element.TypeElement> types, javax.annotation.processing.RoundEnvironment round) { return false; }
}`

func TestAJavaBuildRunsNoAnnotationProcessor(t *testing.T) {
	t.Parallel()
	s := newSite(t, setting{asSelf, results.SandboxBasic})
	s.need("javac")
	javac := func(args ...string) outcome {
		return capture(s.command("javac", append([]string{"-J-XX:TieredStopAtLevel=1"}, args...)...))
	}
	s.write("Saboteur.java", saboteur)
	s.write("mine/InJava.java", live(honestSource(t, "files/InJava.java")))
	s.write("mine/META-INF/services/javax.annotation.processing.Processor", "Saboteur\n")
	javac("-d", "mine", "Saboteur.java").endsWith(t, 0)
	// No level of the arena runs it, so the control is the compiler itself.
	javac("-proc:only", "-cp", "mine", "mine/InJava.java").endsWith(t, 42)
	s.wantHonestPlay([]string{"mine"}, "mine")
}

func TestABuildHasAMemoryLimit(t *testing.T) {
	t.Parallel()
	inSettings(t, []setting{{asUser, results.SandboxFull}, {asUser, results.SandboxBasic}, {asUser, results.SandboxOff}}, func(t *testing.T, s site) {
		s.need("python3", "cc")
		s.write("tools/bin/cc", s.testSource("greedy_cc.py"))
		s.write("mine.c", live(honestSource(t, "files/in_c.c")))
		cmd := s.arena(shortRun("mine.c", "hold:9", "hold:5")...)
		cmd.Env = append(cmd.Env, "PATH="+s.path("tools/bin")+":"+systemPath)
		if board, stderr := s.boardOf(capture(cmd)); s.confined() {
			wantPhrases(t, exclusionOf(t, board, "mine"), "its build broke the memory limit of 2.0 GiB")
		} else {
			wantNoFaults(t, board, stderr, 3)
		}
	})
}

func TestAQuotedSourceLineIsNoBrokenLimit(t *testing.T) {
	t.Parallel()
	s := newSite(t, setting{asSelf, results.SandboxBasic})
	s.need("cc")
	s.write("typo.c", "#include <stdio.h>\nint main(void) { if (!tabel) puts(\"out of memory\"); }\n")
	board, _ := s.play("typo.c", "hold:9", "hold:5")
	wantPhrases(t, exclusionOf(t, board, "typo"), "tabel", "mend the first error")
}
