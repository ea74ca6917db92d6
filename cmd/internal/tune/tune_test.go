package tune

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pigarena/pigarena/cmd/internal/contest/contesttest"
	"github.com/pigarena/pigarena/cmd/internal/measure"
)

func TestMain(m *testing.M) { contesttest.Main(m) }

type language struct{ program, file, source string }

var languages = []language{
	{"python3", "bot.py", "HOLD_AT = 2  # too soon\r\n\r\ndef should_hold(turn_total):\r\n    return turn_total >= HOLD_AT\r\n"},
}

func configOf(l *contesttest.Lab, bot string, params ...string) Config {
	c := Config{Setup: l.Setup(bot, "against", "hold:10"), Settings: contesttest.Settings("classic", 20, 2), Budget: 50}
	for _, param := range params {
		c.Params = append(c.Params, contesttest.Must(ParseParam(param)))
	}
	return c
}

func TestTheBestVersionIsFoundAndWrittenInEachLanguage(t *testing.T) {
	t.Parallel()
	for _, language := range languages {
		t.Run(language.file, func(t *testing.T) {
			contesttest.Need(t, language.program)
			l := contesttest.NewLab(t)
			c := configOf(l, l.Write(language.file, language.source), "HOLD_AT=5..20:15")
			r := contesttest.Must(Tune(t.Context(), c))
			house := contesttest.Must(measure.House(c.Settings, "hold:20"))
			l.Near("the best score", *r.Best.Score, contesttest.Must(house.Against(t.Context(), "hold:10", 2)).WinRate, 1e-12)
			if !r.Best.Exact || r.Method != "grid" || len(r.Trials) != 2 || *r.Written.Score >= *r.Trials[1].Score {
				t.Errorf("got %+v", r)
			}
			out := "best" + filepath.Ext(language.file)
			if err := r.Save(l.Path(out)); err != nil || l.Read(out) != strings.Replace(language.source, "2", "20", 1) {
				t.Errorf("%v: it wrote\n%s", err, l.Read(out))
			}
			if err := r.Save(l.Path(language.file)); err == nil || l.Read(language.file) != language.source {
				t.Errorf("the source was changed (%v)", err)
			}
		})
	}
}

func TestAFoldersConstantsAreTunedWhereverTheyStand(t *testing.T) {
	l := contesttest.NewLab(t)
	l.Write("bot/main.py", "from settings import BASE\nSHARE = 0.5\ndef should_hold(turn_total):\n    return turn_total >= BASE * SHARE\n")
	l.Write("bot/settings.py", "BASE = 4\n")
	l.Write("bot/.git/HEAD", "")
	l.Write("bot/env/pyvenv.cfg", "")
	c := configOf(l, "bot", "BASE=10..10", "SHARE=0.5..2:1.5")
	c.Out = l.Path("bot/best")
	_, err := Tune(t.Context(), c)
	l.Refused(err, "inside the bot")
	c.Out = l.Path("best")
	if err := contesttest.Must(Tune(t.Context(), c)).Save(c.Out); err != nil {
		t.Fatal(err)
	}
	l.Match(l.Read("best/settings.py")+l.Read("best/main.py")+l.Read("bot/settings.py"), `(?s)^BASE = 10\n.*SHARE = 2\.0\n.*BASE = 4\n$`)
	if files := contesttest.Must(os.ReadDir(c.Out)); len(files) != 2 {
		t.Errorf("it wrote %v", files)
	}
}

func TestABadCandidateEndsNoSearch(t *testing.T) {
	l := contesttest.NewLab(t)
	bot := l.Write("bot.py", "PARTS = 1\nHOLD_AT = 20 // PARTS\ndef should_hold(my_score, turn_total):\n"+
		"    assert PARTS < 2 or my_score != 10\n    return turn_total >= HOLD_AT\n")
	r := contesttest.Must(Tune(t.Context(), configOf(l, bot, "PARTS=0..2")))
	if last := r.Trials[2]; r.Best.Params["PARTS"] != 1 || r.Best.Problem != "" || last.Score != nil || last.Problem == "" ||
		r.Trials[1].Score == nil || r.Trials[1].Problem == "" {
		t.Errorf("got %+v", r.Trials)
	}
	l.Match(l.Told(), `(?s)with PARTS = 0, bot .*ZeroDivisionError.*with PARTS = 2, bot .*AssertionError`)
	_, err := Tune(t.Context(), configOf(l, bot, "PARTS=0..0"))
	l.Refused(err, "no candidate can play")
}

func TestPlayedCandidatesShareDiceAndTheWinnerGetsFreshOnes(t *testing.T) {
	l := contesttest.NewLab(t)
	c := configOf(l, l.Write("bot.py", "UNUSED = 1\ndef should_hold(turn_total):\n    return turn_total >= 7\n"), "UNUSED=0..1")
	c.Against, c.Settings = l.Setup("hold:10", "rolls:2").Bots, contesttest.Settings("swap", 20, 3)
	c.Settings.Games = 300
	r := contesttest.Must(Tune(t.Context(), c))
	if shared := *r.Trials[0].Score; shared != *r.Trials[1].Score || *r.Best.Score == shared || r.Best.Exact || r.Best.Error == 0 ||
		*r.Written.Score != *r.Best.Score || r.Best.Params["UNUSED"] != 1 {
		t.Errorf("the trials have %v and %v, the best %v, and the bot as written %v",
			shared, *r.Trials[1].Score, *r.Best.Score, *r.Written.Score)
	}
}

func TestASmallBudgetSearchesAndSaysWhatItDoesNotKnow(t *testing.T) {
	l := contesttest.NewLab(t)
	bot := l.Write("bot.py", "HOLD_AT = 20\nPART = 1\nUNUSED = 0\ndef should_hold(turn_total):\n    return turn_total >= HOLD_AT * PART\n")
	c := configOf(l, bot, "UNUSED=0..99", "HOLD_AT=3..9", "PART=0.5..1:0.25")
	c.Budget = 3
	r := contesttest.Must(Tune(t.Context(), c))
	if _, isMeasured := r.Effects[2].Spread(); isMeasured || r.Method != "cma-es" || len(r.Trials) != 3 {
		t.Errorf("got %+v", r)
	}
	l.Match(l.Told(), "(?s)UNUSED made no difference.*no candidate does as well")
	l.Match(string(r.source.with(r.Best.Params)["bot.py"]), "\nPART = 1\\.0\n")
}

func TestWhatCannotBeTunedIsRefusedBeforeAnyGame(t *testing.T) {
	l := contesttest.NewLab(t)
	l.Write("bot.c", "int HOLD_AT = 20;\n#ifdef X\n#define TWICE 1\n#else\n#define TWICE 2\n#endif\nint f() { int inner = 1; }")
	l.Write("bare.c", "int f() { return 20; }")
	for line, want := range map[string]string{
		"bot.c HOLDAT=1..2": "no constant HOLDAT: did you mean HOLD_AT", "bot.c inner=1..2": "it has HOLD_AT, .*outside any function",
		"bare.c N=1..2": "as in HOLD_AT = 20", "bot.c": "no constant is named to tune: it has HOLD_AT",
		"bot.c TWICE=1..2": `bot.c, line 3, and bot.c, line 5`, "bot.c HOLD_AT=1..2:0.5": "only whole numbers",
		"bot.c HOLD_AT=1..2 HOLD_AT=3..4": "two ranges", "hold:20 N=1..2": "no source", "gone.c N=1..2": "is missing",
		l.Write("wide.c", "\xff\xfeN\x00") + " N=1..2": "UTF-16",
	} {
		words := strings.Fields(line)
		c := configOf(l, words[0], words[1:]...)
		c.Against[0].House, c.Against[0].Path = "", os.DevNull // which could not play
		_, err := Tune(t.Context(), c)
		l.Refused(err, want)
	}
}
