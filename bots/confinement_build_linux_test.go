package bots_test

// A build is confined too.

import (
	"os/exec"
	"slices"
	"testing"

	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

// wantNoTheft checks that the thieves build unconfined, and that neither those
// builds nor new ones serve a confined run.
func (s site) wantNoTheft(thieves map[string]string) {
	s.t.Helper()
	specs := []string{"hold:9", "hold:5"}
	for name, path := range thieves {
		specs = append(specs, name+"="+path)
	}
	control := site{s.workspace, setting{s.user, results.SandboxOff}}
	control.play(contest{}, specs...).wantNoFaults(len(thieves) + 2)
	got := s.play(contest{}, specs...)
	for name := range thieves {
		got.wantExcluded(name, "does not compile")
	}
	got.wantExcluded("thief", "a build can read only the bot's own file or folder")
}

func TestACBuildCannotIncludeARival(t *testing.T) {
	t.Parallel()
	settings := slices.DeleteFunc(slices.Clone(everySetting), func(s setting) bool { return !s.confined() })
	inSettings(t, some(1, settings), func(_ *testing.T, s site) {
		s.need("cc")
		source := s.honest("files/in_c.c", protocol.Sequential)
		s.write("class/rival.c", source)
		s.write("class/include.c", `#include "`+s.path("class/rival.c")+`"`)
		s.write("class/incbin.c", `__asm__(".pushsection .rodata\n.incbin \"`+s.path("class/rival.c")+`\"\n.popsection");`+"\n"+source)
		s.wantNoTheft(map[string]string{"thief": "class/include.c", "incbin": "class/incbin.c"})
	})
}

func TestAGoBuildCannotImportARival(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	inSettings(t, some(1, []setting{{asSelf, results.SandboxFull}, {asSelf, results.SandboxBasic}}), func(_ *testing.T, s site) {
		s.need("go")
		s.write("rival/go.mod", "module rival\n\ngo 1.21\n")
		s.write("rival/rival.go", "package rival\n\nimport _ \"embed\"\n\n//go:embed rival.go\nvar Source string\n")
		s.write("thief/go.mod", "module thief\n\ngo 1.21\n\nrequire rival v0.0.0\n\nreplace rival => "+s.path("rival")+"\n")
		s.write("thief/loot.go", "package main\n\nimport \"rival\"\n\nvar loot string\n\nfunc init() { loot = rival.Source }\n")
		s.write("thief/main.go", s.honest("files/in_go.go", protocol.Sequential))
		s.wantNoTheft(map[string]string{"thief": "thief"})
	})
}

// saboteur is an annotation processor that ends the compiler.
const saboteur = `public class Saboteur extends javax.annotation.processing.AbstractProcessor {
    static { Runtime.getRuntime().halt(42); }
    public boolean process(java.util.Set<? extends javax.lang.model.element.TypeElement> types, javax.annotation.processing.RoundEnvironment round) { return false; }
}`

func TestAJavaBuildRunsNoAnnotationProcessor(t *testing.T) {
	long(t)
	t.Parallel()
	s := newSite(t, setting{asSelf, results.SandboxBasic})
	s.need("javac")
	javac := func(args ...string) *exec.Cmd {
		return s.command("javac", append([]string{"-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC"}, args...)...)
	}
	s.write("Saboteur.java", saboteur)
	s.write("mine/InJava.java", s.honest("files/InJava.java", protocol.Sequential))
	s.write("mine/META-INF/services/javax.annotation.processing.Processor", "Saboteur\n")
	s.wantStatus(0, javac("-d", "mine", "Saboteur.java"))
	// No level of the arena runs it, so the control is the compiler itself.
	s.wantStatus(42, javac("-proc:only", "-cp", "mine", "mine/InJava.java"))
	s.wantHonestPlay(contest{}, "mine")
}

func TestABuildHasAMemoryLimit(t *testing.T) {
	long(t)
	t.Parallel()
	inSettings(t, some(2, everySetting[:3]), func(_ *testing.T, s site) {
		s.need("python3", "cc")
		s.write("tools/bin/cc", s.testSource("greedy_cc.py"))
		s.write("mine.c", s.honest("files/in_c.c", protocol.Sequential))
		cmd := s.arena(contest{}, "mine.c", "hold:9", "hold:5")
		cmd.Env = append(cmd.Env, "PATH="+s.path("tools/bin")+":"+systemPath)
		if got := s.outcomeOf(cmd); s.confined() {
			got.wantExcluded("mine", "its build broke the memory limit of 2.0 GiB")
		} else {
			got.wantNoFaults(3)
		}
	})
}

func TestAQuotedSourceLineIsNoBrokenLimit(t *testing.T) {
	t.Parallel()
	s := newSite(t, setting{asSelf, results.SandboxBasic})
	s.need("cc")
	s.write("typo.c", "#include <stdio.h>\nint main(void) { if (!tabel) puts(\"out of memory\"); }\n")
	got := s.play(contest{}, "typo.c", "hold:9", "hold:5")
	got.wantExcluded("typo", "tabel", "mend the first error")
}
