package bots_test

import (
	"go/format"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/bots/starters"
	"github.com/pigarena/pigarena/results"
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

// writeStarter writes a starter with pairs of old and new replaced, and returns its file's name.
func (w workspace) writeStarter(language string, edits ...string) string {
	w.t.Helper()
	starter, err := starters.For(language)
	w.check(err)
	source := string(starter.Source)
	for edit := range slices.Chunk(edits, 2) {
		wantPhrases(w.t, source, edit[0])
		source = strings.ReplaceAll(source, edit[0], edit[1])
	}
	w.write(starter.File, source)
	return starter.File
}

func eachStarter(t *testing.T, languages []starterLanguage, test func(t *testing.T, w workspace, l starterLanguage)) {
	t.Parallel()
	for _, l := range languages {
		t.Run(l.name, func(t *testing.T) {
			t.Parallel()
			need(t, l.program)
			test(t, newWorkspace(t), l)
		})
	}
}

// playStarter plays a bot, always under one name, and wants no fault or warning.
func (w workspace) playStarter(c contest, bot string, others ...string) outcome {
	w.t.Helper()
	got := w.play(c, append(others, "mine="+bot, "hold:20")...)
	if got.standing("mine").Faults > 0 || got.Warnings != "" {
		w.t.Errorf("%s has trouble:\n%s", bot, got.Warnings)
	}
	return got
}

func TestStartersPlayLikeTheirHouseBot(t *testing.T) {
	eachStarter(t, some(len(starterLanguages), starterLanguages), func(_ *testing.T, w workspace, l starterLanguage) {
		bot := w.writeStarter(l.name)
		two := contest{Rules: pig.Rules{Target: 30}, Games: 30}
		w.playStarter(two, bot).wantGamesOf(w.playStarter(two, starters.PlaysLike), starters.PlaysLike)
		three := contest{Rules: pig.Rules{Target: 30, Players: 3, FinalRound: true}, Games: 30}
		w.playStarter(three, bot, "easy").wantGamesOf(w.playStarter(three, starters.PlaysLike, "easy"), starters.PlaysLike)
	})
}

func TestPrintingInAStarterIsHarmless(t *testing.T) {
	eachStarter(t, some(1, starterLanguages), func(t *testing.T, w workspace, l starterLanguage) {
		bot, c := w.writeStarter(l.name, l.condition, l.forgery+l.condition), contest{Games: 30}
		w.playStarter(c, bot).wantGamesOf(w.playStarter(c, starters.PlaysLike), "a bot that prints nothing")
		wantPhrases(t, w.log("mine"), "thinking")
	})
}

var drawn = regexp.MustCompile(`drew [\d.]+`)

func TestStartersSeedTheirGenerator(t *testing.T) {
	eachStarter(t, some(1, starterLanguages), func(t *testing.T, w workspace, l starterLanguage) {
		// The bot prints what it draws, as other dice would change its games even with a fixed generator.
		bot := w.writeStarter(l.name, l.condition, l.draw+l.condition, l.mode+`"pure"`, l.mode+`"interleaved"`)
		draws := func(seed string) []string {
			w.check(os.RemoveAll(w.path("logs")))
			w.playStarter(contest{Rules: pig.Rules{Target: 12}, Workers: 1, Seed: seed}, bot)
			return slices.Compact(slices.Sorted(slices.Values(drawn.FindAllString(w.log("mine"), -1))))
		}
		first, again, other := draws(longSeed), draws(longSeed), draws(longSeed+"2")
		if !slices.Equal(first, again) || len(slices.DeleteFunc(slices.Clone(other), func(d string) bool { return slices.Contains(first, d) })) < len(other)/2+1 {
			t.Errorf("one seed gives\n%s\nand then\n%s\nand another seed\n%s", first, again, other)
		}
	})
}

// A wave of some 400 requests takes this bot twice as long as it may be silent.
func TestASlowStarterDoesNotTimeOut(t *testing.T) {
	long(t)
	eachStarter(t, some(1, starterLanguages), func(_ *testing.T, w workspace, l starterLanguage) {
		bot := w.writeStarter(l.name, l.condition, l.nap+l.condition, l.mode+`"pure"`, l.mode+`"interleaved"`)
		// The target is so near that a game has about one decision.
		w.playStarter(contest{Rules: pig.Rules{Target: 7}, Games: 1000, Limits: results.Limits{MoveTimeout: time.Second}}, bot)
	})
}

func TestTheGoStarterIsTidy(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	need(t, "go")
	w := newWorkspace(t)
	w.wantStatus(0, w.command("go", "vet", w.writeStarter("go")))
	source := w.contentsOf(".")[0]
	if formatted, err := format.Source([]byte(source)); err != nil || string(formatted) != source {
		t.Errorf("gofmt would change it: %v", err)
	}
}
