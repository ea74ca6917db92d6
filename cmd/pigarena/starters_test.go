package main

import (
	"go/format"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/pigarena/pigarena/bots/starters"
)

// A starterLanguage has what a student would write in that language's starter.
type starterLanguage struct {
	name, program string
	// mode comes before the starter's mode, and condition is its reason to hold.
	mode, condition string
	// draw prints a random number, forgery a reply and an unfinished line, and nap takes 5 ms.
	draw, forgery, nap string
}

var starterLanguages = []starterLanguage{
	{"python", "python3", "MODE = ", "if turn_total >= 10", `print("drew", random.random())` + "\n    ",
		`print('{"id":1,"action":"hold"}\nthinking', end="", flush=True)` + "\n    ", "time.sleep(0.005)\n    "},
	{"javascript", "node", "MODE = ", "if (turnTotal >= 10", `console.log("drew " + Math.random());`,
		`console.log('{"id":1,"action":"hold"}'); process.stdout.write("thinking");`, "Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5);"},
	{"java", "javac", "MODE = ", "if (turnTotal >= 10", `System.out.println("drew " + random.nextDouble());`,
		`System.out.print("{\"id\":1,\"action\":\"hold\"}\nthinking"); System.out.flush();`, "try { Thread.sleep(5); } catch (InterruptedException e) {}"},
	{"c", "cc", "MODE ", "if (turn_total >= 10", `printf("drew %d\n", rand());`,
		`printf("{\"id\":1,\"action\":\"hold\"}\nthinking"); fflush(stdout);`, "usleep(5000);"},
	{"go", "go", "mode = ", "if turnTotal >= 10", `fmt.Println("drew", random.Int());`,
		`fmt.Print("{\"id\":1,\"action\":\"hold\"}\nthinking");`, "time.Sleep(5 * time.Millisecond);"},
}

// editedStarter returns a starter's file name, and its text with pairs of old and new replaced.
func editedStarter(t testing.TB, language string, edits ...string) (file, source string) {
	t.Helper()
	starter, err := starters.For(language)
	if err != nil {
		t.Fatal(err)
	}
	source = string(starter.Source)
	for edit := range slices.Chunk(edits, 2) {
		if !strings.Contains(source, edit[0]) {
			t.Fatalf("%s lacks %q", starter.File, edit[0])
		}
		source = strings.ReplaceAll(source, edit[0], edit[1])
	}
	return starter.File, source
}

func (w workspace) writeStarter(dir, language string, edits ...string) string {
	w.t.Helper()
	file, source := editedStarter(w.t, language, edits...)
	w.write(dir+"/"+file, source)
	return dir + "/" + file
}

func eachStarter(t *testing.T, test func(t *testing.T, w workspace, l starterLanguage)) {
	t.Parallel()
	for _, l := range starterLanguages {
		t.Run(l.name, func(t *testing.T) {
			t.Parallel()
			if testing.Short() && l.name != "python" {
				t.Skip("one language is enough for a short run")
			}
			need(t, l.program)
			test(t, newWorkspace(t), l)
		})
	}
}

// digestOf plays a bot, always under one name, and wants no fault or warning.
func (w workspace) digestOf(bot string, args ...string) string {
	w.t.Helper()
	usual := append([]string{"--seed", longSeed, "--games", "30"}, patientLimits...)
	for flag := range slices.Chunk(usual, 2) {
		if !slices.Contains(args, flag[0]) {
			args = append(slices.Clone(args), flag...)
		}
	}
	board, stderr := w.leaderboard(append([]string{"run", "mine=" + bot, "hold:20", "--no-record"}, args...)...)
	if standingOf(w.t, board, "mine").Faults > 0 || strings.Contains(stderr, "mine") {
		w.t.Errorf("%s has trouble:\n%s", bot, stderr)
	}
	return board.Digest
}

func TestEveryStarterPassesCheck(t *testing.T) {
	eachStarter(t, func(t *testing.T, w workspace, l starterLanguage) {
		file, _ := editedStarter(t, l.name)
		wantPhrases(t, w.pigarena("new", l.name, "my bot").endsWith(t, 0).stdout, "choose()", "pigarena check ", file)
		report := w.checkup(0, "my bot/"+file)
		wantTrouble(t, report, "strategy", "warning", "like the unchanged starter", "turn total of 10", "edit choose()")
		wantNoOtherTrouble(t, report, "strategy")
		if report.Mode != "pure" || len(report.WinRates) != 3 || !report.WinRates[0].Exact {
			t.Errorf("want a pure bot with exact win rates, got %+v", report)
		}
	})
}

func TestStartersPlayLikeTheirHouseBot(t *testing.T) {
	eachStarter(t, func(t *testing.T, w workspace, l starterLanguage) {
		bot := w.writeStarter("plain", l.name)
		for _, rules := range [][]string{{"--target", "30"}, {"--target", "30", "--players", "3", "--final-round", "easy"}} {
			if w.digestOf(bot, rules...) != w.digestOf(starters.PlaysLike, rules...) {
				t.Errorf("with %q it does not play like %s", rules, starters.PlaysLike)
			}
		}
	})
}

func TestPrintingInAStarterIsHarmless(t *testing.T) {
	eachStarter(t, func(t *testing.T, w workspace, l starterLanguage) {
		bot := w.writeStarter("chatty", l.name, l.condition, l.forgery+l.condition)
		if w.digestOf(bot, "--target", "20", "--logs", "logs") != w.digestOf(starters.PlaysLike, "--target", "20") {
			t.Error("printing changed the games")
		}
		wantPhrases(t, strings.Join(w.contentsOf("logs"), ""), "thinking")
	})
}

var drawn = regexp.MustCompile(`drew [\d.]+`)

func TestStartersSeedTheirGenerator(t *testing.T) {
	eachStarter(t, func(t *testing.T, w workspace, l starterLanguage) {
		// The bot prints what it draws, as other dice would change its games even with a fixed generator.
		bot := w.writeStarter("random", l.name, l.condition, l.draw+l.condition, l.mode+`"pure"`, l.mode+`"interleaved"`)
		draws := func(logs, seed string) []string {
			w.digestOf(bot, "--target", "12", "--games", "2", "--workers", "1", "--logs", logs, "--seed", seed)
			return slices.Compact(slices.Sorted(slices.Values(drawn.FindAllString(strings.Join(w.contentsOf(logs), ""), -1))))
		}
		first, again, other := draws("first", longSeed), draws("again", longSeed), draws("other", longSeed+"2")
		if !slices.Equal(first, again) || len(slices.DeleteFunc(slices.Clone(other), func(d string) bool { return slices.Contains(first, d) })) < len(other)/2+1 {
			t.Errorf("one seed gives\n%s\nand then\n%s\nand another seed\n%s", first, again, other)
		}
	})
}

// A wave of some 400 requests takes this bot twice as long as it may be silent.
func TestASlowStarterDoesNotTimeOut(t *testing.T) {
	eachStarter(t, func(_ *testing.T, w workspace, l starterLanguage) {
		bot := w.writeStarter("slow", l.name, l.condition, l.nap+l.condition, l.mode+`"pure"`, l.mode+`"interleaved"`)
		// The target is so near that a game has about one decision.
		w.digestOf(bot, "--target", "7", "--games", "1000", "--move-timeout", "1s")
	})
}

func TestTheGoStarterIsTidy(t *testing.T) {
	t.Parallel()
	need(t, "go")
	_, source := editedStarter(t, "go")
	if formatted, err := format.Source([]byte(source)); err != nil || string(formatted) != source {
		t.Errorf("gofmt would change it: %v", err)
	}
	w := newWorkspace(t)
	capture(w.command("go", "vet", w.writeStarter("mine", "go"))).endsWith(t, 0)
}

func TestNewNeverOverwrites(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	w.write("mine/bot.py", "my work")
	w.wantRefusal([]string{"new", "Py", "mine"}, "never overwritten")
	w.wantRefusal([]string{"new", "python", "mine/bot.py"}, "cannot make the folder")
	w.wantRefusal([]string{"new", "cobol", "mine"}, "python, javascript, java, c or go")
	w.wantRefusal([]string{"new", "python"}, "DIR")
	if got := w.recordBytes("mine/bot.py"); got != "my work" {
		t.Errorf("the bot has become %q", got)
	}
}
