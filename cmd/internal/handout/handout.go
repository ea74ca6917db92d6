// Package handout makes what an organiser gives away before a contest: its public settings, and an autograder.
// Both are written from values, so that no seed, path or comment of the organiser's config can get in.
package handout

import (
	"fmt"
	"io/fs"

	"github.com/pelletier/go-toml/v2"

	"github.com/pigarena/pigarena/cmd/internal/rubric"
	"github.com/pigarena/pigarena/results"
)

// The names of a handout's files.
const (
	ConfigFile = "contest.toml"
	rulesFile  = "rules.toml"
)

// A Contest is what students may know of one. Its seed is not used.
type Contest struct {
	Settings results.Settings
	Rubric   rubric.Rubric
	Points   float64
}

// A File is one to save.
type File struct {
	Name    string
	Content []byte
	Mode    fs.FileMode
}

// config has the keys that "pigarena check" reads.
type config struct {
	Variant      string          `toml:"variant,omitempty"`
	Rules        string          `toml:"rules,omitempty"`
	Target       int             `toml:"target"`
	Players      int             `toml:"players"`
	FinalRound   bool            `toml:"final-round"`
	Edition      results.Edition `toml:"edition"`
	StartTimeout string          `toml:"start-timeout"`
	MoveTimeout  string          `toml:"move-timeout"`
	MoveAverage  string          `toml:"move-average"`
	MaxFaults    int             `toml:"max-faults,omitempty"`
	Memory       string          `toml:"memory"`
	MaxSource    string          `toml:"max-source,omitempty"`
	Points       float64         `toml:"points"`
	Rubric       rubric.Rubric   `toml:"rubric"`
}

// Files returns a config and, under house rules, the file that it names.
func (c Contest) Files() ([]File, error) {
	s := c.Settings
	public := config{Target: s.Rules.Target, Players: s.Rules.Players, FinalRound: s.Rules.FinalRound,
		Edition: s.Edition, StartTimeout: s.Limits.StartTimeout.String(), MoveTimeout: s.Limits.MoveTimeout.String(),
		MoveAverage: s.Limits.MoveAverage.String(), MaxFaults: max(s.Limits.MaxFaults, 0),
		Memory: exactSize(s.Limits.Memory), Points: c.Points, Rubric: c.Rubric}
	if s.Limits.Source > 0 {
		public.MaxSource = exactSize(s.Limits.Source)
	}
	var files []File
	if house := s.Rules.House; house != nil {
		public.Rules, files = rulesFile, []File{{rulesFile, []byte(house.Text()), 0o644}}
	} else {
		public.Variant = s.Rules.Variant.String()
	}
	text, err := toml.Marshal(public)
	const heading = "# The contest's settings. To try a bot under them:\n" +
		"#   pigarena check mybot.py --config " + ConfigFile + "\n\n"
	return append([]File{{ConfigFile, append([]byte(heading), text...), 0o644}}, files...), err
}

// exactSize does not round, as a limit must be the same for the students.
func exactSize(bytes int64) string {
	units := []string{"B", "KiB", "MiB", "GiB"}
	for len(units) > 1 && bytes%1024 == 0 {
		bytes, units = bytes/1024, units[1:]
	}
	return fmt.Sprint(bytes, units[0])
}
