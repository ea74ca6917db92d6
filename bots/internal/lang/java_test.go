package lang

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestReadJava(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ text, public, main string }{
		{"class Helper {} public final class Bot { void main() {} }", "Bot", "Bot"},
		{"public class Rules {} class Start { void main() {} }", "Rules", "Start"},
		{"package a.b;\nclass Bot { public class Inner {} void main() {} }", "", "a.b.Bot"},
		{"/* public class Old { */ class Bot { String s = \"} class X {\"; char c = '}'; // }\n void main() {} }",
			"", "Bot"},
		{"public class Zoë { // void main()\n}", "Zoë", ""},
	} {
		if got := readJava(bareC(c.text), -1); got.public != c.public || got.owner != c.main {
			t.Errorf("%q: got %q and %q, want %q and %q", c.text, got.public, got.owner, c.public, c.main)
		}
	}
}

func TestOnlyACompactFileWithItsOwnLoopNeedsJava25(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ version, function, says string }{
		{"17.0.15", "", "needs Java 25, and this machine has Java 17"},
		{"17.0.15", "choose", "pigarena.PigArena\nMain\nchoose"},
		{"25", "", "Main"},
	} {
		b := Build{Dir: t.TempDir(), Out: t.TempDir(), Entry: "my bot.java", Function: c.function}
		b.Tools.Version, b.Files, b.Units = `JAVA_VERSION="`+c.version+`"`, []string{b.Entry}, []string{b.Entry}
		const text = "record Plan(int limit) {}\nString choose() { return HOLD; }\nvoid main() {}"
		if err := os.WriteFile(b.path(b.Entry), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		_, err := compileJava(b)
		start, _ := os.ReadFile(filepath.Join(b.Out, mainClassFile)) // missing after an error
		if got := fmt.Sprint(string(start), err); !strings.Contains(got, c.says) {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestJavacGetsEachFileInUTF8(t *testing.T) {
	t.Parallel()
	padding := strings.Repeat("\n", 2000)
	saved := map[string]string{"Bot.java": "class Bot { int gr\xf6\xdfe; public static void main(String[] a) {} }", "Odds.java": padding + "int größe;"}
	b := Build{Dir: t.TempDir(), Out: t.TempDir(), Entry: "Bot.java", Files: []string{"Bot.java", "Odds.java"}, Units: []string{"Bot.java"}}
	for file, text := range saved {
		if err := os.WriteFile(b.path(file), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	_, err := compileJava(b)
	for file := range saved {
		if text, _ := os.ReadFile(b.path(file)); err != nil || !strings.Contains(string(text), "int größe;") {
			t.Errorf("%s is %q, %v", file, text, err)
		}
	}
}

func TestTheClassPathHasResourcesAndBundledJars(t *testing.T) {
	t.Parallel()
	b := Build{Folder: true, Entry: "app/src/main/java/Bot.java", Files: []string{
		"app/build/libs/app.jar", "app/libs/odds.JAR", "app/src/main/java/Bot.java", "app/src/main/resources/t/a.csv",
		"gradle/wrapper/gradle-wrapper.jar", "old/res/a.csv", "out/artifacts/pig.jar", "target/pig.jar",
	}}
	got := strings.Join(slices.Concat(resourceFolders(b), jars(b)), " ")
	const want = "app/src/main/resources/ old/res/ app/src/main/java app/src/main app/src app . app/libs/odds.JAR"
	if got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
