//go:build exhaustive

package bots_test

import "testing"

func TestAJavaProjectUsesItsBundledJar(t *testing.T) {
	t.Parallel()
	need(t, "javac", "jar")
	w := newWorkspace(t)
	w.write("Odds.java", "package odds; public class Odds { public static int limit() { return 20; } }")
	w.write("idea/.idea/misc.xml", "<project/>")
	w.write("idea/out/artifacts/pig.jar", "stale")
	w.write("idea/src/Pig.java", "class Pig { static boolean shouldHold(int a, int b, int total) {\n"+
		"return total >= odds.Odds.limit(); } }")
	w.mkdir("idea/lib")
	w.wantStatus(0, w.command("javac", "-d", ".", "Odds.java"))
	w.wantStatus(0, w.command("jar", "cf", "idea/lib/odds.jar", "odds"))
	w.check(w.holdsAtTwenty("idea"))
}
