package results_test

import (
	"strings"
	"testing"
	"time"

	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/results"
)

func TestSettingsOutOfRangeAreNamed(t *testing.T) {
	if err := results.NewSettings(pig.Standard(), "0").Validate(); err != nil {
		t.Fatal(err)
	}
	for want, spoil := range map[string]func(*results.Settings){
		"target 1":         func(s *results.Settings) { s.Rules.Target = 1 },
		"seed is empty":    func(s *results.Settings) { s.Seed = "" },
		"UTF-8":            func(s *results.Settings) { s.Seed = "\xff" },
		"1024 bytes":       func(s *results.Settings) { s.Seed = strings.Repeat("x", 1025) },
		"games 0":          func(s *results.Settings) { s.Games = 0 },
		"games 1000000001": func(s *results.Settings) { s.Games = 1_000_000_001 },
		"tables -1":        func(s *results.Settings) { s.Tables = -1 },
		`scoring "luck"`:   func(s *results.Settings) { s.Scoring = "luck" },
		"window of 0":      func(s *results.Settings) { s.Batching.Window = 0 },
		"batches of 0":     func(s *results.Settings) { s.Batching = results.Batching{} },
		"start-timeout":    func(s *results.Settings) { s.Limits.StartTimeout = 0 },
		"move-timeout":     func(s *results.Settings) { s.Limits.MoveTimeout = -time.Second },
		"move-average":     func(s *results.Settings) { s.Limits.MoveAverage = 25 * time.Hour },
		"max-faults 0":     func(s *results.Settings) { s.Limits.MaxFaults = 0 },
		"memory of 512 ":   func(s *results.Settings) { s.Limits.Memory = 512 },
	} {
		settings := results.NewSettings(pig.Standard(), "0")
		spoil(&settings)
		if err := settings.Validate(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want a mention of %q", err, want)
		}
	}
}

func TestValidateField(t *testing.T) {
	for _, c := range []struct {
		players, bots, tables, games int
		want                         string
	}{
		{2, 2000, 0, 2000, ""},
		{6, 2000, 0, 2000, ""},
		{3, 9, 4, 2000, ""},
		{3, 2, 0, 2000, "at least 3 bots"},
		{2, 2001, 0, 2, "limit is 2,000"},
		{3, 9, 3, 2000, "use at least 4"},
		{2, 6, 0, 1_000_000_000, "too many"},
	} {
		settings := results.NewSettings(pig.Rules{Target: 100, Players: c.players}, "0")
		settings.Tables, settings.Games = c.tables, c.games
		if err := settings.ValidateField(c.bots); (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v gives %v", c, err)
		}
	}
}

func TestPlan(t *testing.T) {
	for _, c := range []struct {
		players, bots, asked, tables int
		sampled                      bool
	}{
		{2, 1000, 0, 499_500, false},
		{2, 10, 20, 20, true},
		{3, 5, 0, 10, false},
		{3, 5, 10, 10, false},
		{3, 5, 99, 10, false},
		{4, 30, 0, 1000, true},
		{6, 2000, 0, 6667, true},
	} {
		settings := results.NewSettings(pig.Rules{Target: 100, Players: c.players}, "0")
		settings.Tables = c.asked
		if tables, sampled := settings.Plan(c.bots); tables != c.tables || sampled != c.sampled {
			t.Errorf("%+v gives %d tables, sampled %t", c, tables, sampled)
		}
	}
}

func TestCommitmentIsTheSeedsSHA256(t *testing.T) {
	if got := results.Commitment("abc"); got != "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad" {
		t.Errorf("got %s", got)
	}
}
