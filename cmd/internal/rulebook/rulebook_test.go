package rulebook

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/pigarena/pigarena/arena/pig"
)

// A Rerun line names an example, so what one means must never change.
func TestTheExamplesKeepTheirMeaning(t *testing.T) {
	want := map[string]string{
		"doubles-roll-again": "100 2b392b0db91bb964", "loaded-die": "100 539ac9bd61bf03b8", "piglet": "10 2aa6150c2d1de084",
		"snake-eyes-25": "100 811ddf751bbc6963", "swap": "100 00d8e03274147d2e",
	}
	for _, example := range Examples() {
		if got := fmt.Sprintf("%d %.16s", example.Rules.Target, example.Rules.Meaning()); got != want[example.Name] || idleRules(example.Rules) != nil {
			t.Errorf("%s means %s", example.Name, got)
		}
	}
	if len(Examples()) != len(want) {
		t.Errorf("the examples are %v", Names())
	}
}

func saved(t *testing.T, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "ours.toml")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestAFileAsEditorsSaveItIsTheCleanOne(t *testing.T) {
	swap, _ := Load("Swap")
	clean := swap.House.Text()
	windows := strings.ReplaceAll(clean, "\n", "\r\n")
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(windows)
	for how, content := range map[string]string{
		"Notepad": "\uFEFF" + windows, "PowerShell": wide, "an old Mac": strings.ReplaceAll(clean, "\n", "\r"),
		"curly quotes": strings.NewReplacer(` "`, " “", "\"\n", "”\n").Replace(clean), "a web page": strings.ReplaceAll(clean, " ", "\u00a0"),
		"Windows-1252": "# caf\xe9\n" + clean, "indented": "\t" + strings.ReplaceAll(clean, "\n", "  \n\t"),
	} {
		if rules, err := Load(saved(t, content)); err != nil || !rules.Equal(swap) || rules.House.Name() != "Swap" {
			t.Errorf("%s: %v, %v", how, rules, err)
		}
	}
	if rules, err := Load(saved(t, strings.Replace(clean, `"Swap"`, `"“Swap”"`, 1))); err != nil || rules.House.Name() != "“Swap”" {
		t.Errorf("a name lost its quotes: %v, %v", rules, err)
	}
}

func TestLoadSaysWhatIsWrong(t *testing.T) {
	for source, says := range map[string]string{
		"swop": "did you mean swap?", "two-dice": "--variant", "none.toml": `"pigarena rules" lists`, t.TempDir(): "cannot read",
		saved(t, "\ndice = 9"): "ours.toml, line 2, `dice = 9`: ", saved(t, strings.Repeat("#", 1<<20)): "larger than the limit of 8192 bytes",
	} {
		if _, err := Load(source); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("%s gives %v, want %q", source, err, says)
		}
	}
}

func TestExplainGivesTheFiguresOfPerfectPlay(t *testing.T) {
	measured := func(rules pig.Rules) (*Explanation, error) {
		e := Explain(rules)
		return e, e.Measure(t.Context())
	}
	rules, _ := Load("piglet")
	rules.Players = 3
	e, err := measured(rules)
	if err != nil || e.Figures == nil || math.Abs(e.Figures.First-0.522479408) > 1e-6 || e.Figures.BestHold != 2 {
		t.Fatalf("%+v, %v", e, err)
	}
	// To 2, hold:2 is perfect, and each turn ends the game with a chance of 1 in 4.
	rules.Target = 2
	if e, _ = measured(rules); math.Abs(e.Figures.Turns-4) > 1e-9 || math.Abs(e.Figures.Skill-0.5) > 1e-9 {
		t.Errorf("to 2: %+v", e.Figures)
	}
	rules.Target = 300
	if e, _ = measured(rules); e.Figures != nil || !strings.Contains(e.FigureLines()[0], "up to 250") {
		t.Errorf("to 300: %q", e.FigureLines())
	}
}

func TestExplainNamesARuleThatNeverApplies(t *testing.T) {
	rules, _ := pig.ParseRules("target = 9\n[[roll]]\nwhen = 'ones > 0'\nthen = 'pig-out'\n[[roll]]\nwhen = 'total == 1'\nadd = 9\n[[hold]]\nwhen = 'score == 50'\nscore = 0")
	if e := Explain(rules); len(e.Idle) != 2 {
		t.Errorf("%+v", e)
	}
}

func TestInventedRulesAreShortFairAndLetSkillShow(t *testing.T) {
	if testing.Short() {
		t.Skip("solves many rules")
	}
	seen := map[string]bool{}
	for _, seed := range []string{"1", "4"} {
		text, err := Invent(t.Context(), seed)
		again, _ := Invent(t.Context(), seed)
		if err != nil || text != again || seen[text] || strings.Count(text, "\n") > 20 {
			t.Fatalf("%v:\n%s\n%s", err, text, again)
		}
		seen[text] = true
		rules, _ := Load(saved(t, text))
		s, err := solve(t.Context(), rules)
		if err != nil || math.Abs(s.First-0.5) > 0.025 || s.Turns < 12 || s.Turns > 30 {
			t.Fatalf("%+v, %v", s, err)
		}
		for n := 1; n <= rules.Target; n += 7 {
			if share := s.against(n); share < 0.6 {
				t.Errorf("perfect play wins %v against hold:%d under\n%s", share, n, text)
			}
		}
	}
}
