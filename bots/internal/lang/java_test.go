package lang

import "testing"

func TestReadJava(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ text, public, main string }{
		{"class Helper {} public final class Bot { void main() {} }", "Bot", "Bot"},
		{"public class Rules {} class Start { void main() {} }", "Rules", "Start"},
		{"package a.b;\nclass Bot { public class Inner {} void main() {} }", "", "a.b.Bot"},
		{"/* public class Old { */ class Bot { String s = \"} class X {\"; char c = '}'; // }\n void main() {} }", "", "Bot"},
		{"public class Zoë { // void main()\n}", "Zoë", ""},
	} {
		if got := readJava(bareC(c.text), -1); got.public != c.public || got.owner != c.main {
			t.Errorf("%q: got %q and %q, want %q and %q", c.text, got.public, got.owner, c.public, c.main)
		}
	}
}
