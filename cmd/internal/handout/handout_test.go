package handout

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/pelletier/go-toml/v2"

	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/bots/starters"
	"github.com/pigarena/pigarena/cmd/internal/rubric"
	"github.com/pigarena/pigarena/results"
)

func TestTheConfigKeepsLimitsAndRubricExactly(t *testing.T) {
	for _, variant := range []pig.Variant{pig.Classic, pig.Hog} {
		settings := results.NewSettings(pig.Rules{Variant: variant, Target: 100, Players: 2}, "e2-a-secret")
		settings.Limits.Memory, settings.Limits.Source = 3<<29, 4000
		marking := rubric.Default(settings)
		files, err := Contest{settings, marking, 12.5}.Files()
		if err != nil || len(files) != 1 || strings.Contains(string(files[0].Content), "secret") {
			t.Fatalf("got %s, %v", files[0].Content, err)
		}
		var got config
		want := config{Variant: variant.String(), Target: 100, Players: 2, Edition: 2, StartTimeout: "10s", MoveTimeout: "1s",
			MoveAverage: "20ms", Memory: "1536MiB", MaxSource: "4000B", Points: 12.5, Rubric: marking}
		if err := toml.Unmarshal(files[0].Content, &got); err != nil || !cmp.Equal(want, got) {
			t.Errorf("%v: %s", err, cmp.Diff(want, got))
		}
	}
}

func TestEveryLanguageHasPackages(t *testing.T) {
	for _, language := range starters.Languages() {
		if packages[language] == "" {
			t.Errorf("%s has none", language)
		}
	}
}
