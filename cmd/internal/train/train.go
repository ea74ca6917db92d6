// Package train plays one long-lived process of a bot, which may learn, and measures how its results change.
package train

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/bots"
	"github.com/pigarena/pigarena/cmd/internal/contest"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

// MaxPoints is the most that a curve may have.
const MaxPoints = 1000

// stint is how many games the bot plays in one seat before it takes the next.
const stint = 250

// A Config is a training run. Its Setup has the one bot, its folder and the opponents.
type Config struct {
	contest.Setup
	Settings results.Settings // whose Games are those of the whole run
	Points   int
}

// A Point of a curve covers the games since the one before.
type Point struct {
	Games  int     `json:"games"` // so far
	Score  float64 `json:"score"` // the share of wins, with luck subtracted
	Error  float64 `json:"error"` // the half-width of its 95% interval
	Wins   int     `json:"wins"`
	Faults int     `json:"faults"`
}

// A Result is a learning curve. Its JSON form is the program's JSON output.
type Result struct {
	Bot     string    `json:"bot"`
	Against []string  `json:"against"`
	Rules   pig.Rules `json:"rules"`
	Seed    string    `json:"seed,omitempty"`
	Keep    string    `json:"keep,omitempty"`
	// Restarts counts the faults that ended the process, and with it all that it had not saved.
	Restarts int     `json:"restarts"`
	Curve    []Point `json:"curve"`
}

// Train plays the games. If it is stopped on the way, the bot still gets to save, and there is a result with the error.
func Train(ctx context.Context, c Config) (*Result, error) {
	c.Settings.Scoring, c.Settings.Limits.MaxFaults = results.Adjusted, results.AnyFaults
	c.Settings.Batching.First, c.Settings.Batching.Largest = stint, stint
	if err := c.checkKeep(); err != nil {
		return nil, contest.AsInvalid(err)
	}
	opponents, err := c.AdmitAgainst(ctx, c.Settings)
	if err != nil {
		return nil, err
	}
	f, err := contest.Open(ctx, c.Settings, c.Alone())
	if err != nil {
		return nil, err
	}
	if c.Keep != "" {
		if err := os.MkdirAll(c.Keep, 0o750); err != nil {
			return nil, contest.Refuse(contest.Invalid, "", "cannot make the bot's folder: %w", err)
		}
	}
	r := &Result{Bot: f.Entrants[0].Name, Rules: c.Settings.Rules, Seed: c.Settings.Seed, Keep: c.Keep}
	for _, opponent := range opponents {
		r.Against = append(r.Against, opponent.Name)
	}
	bot := &learner{launcher: f.Entrants[0].Launcher, name: r.Bot, spec: c.Bots[0].String(), events: c.Events}
	err = r.play(ctx, c, bot, opponents)
	r.Restarts = max(0, bot.starts-1)
	if err = cmp.Or(err, bot.finish()); r.Curve == nil {
		return nil, err
	}
	return r, err
}

// checkKeep refuses a folder in which the bot could change more than what it has learnt.
func (c Config) checkKeep() error {
	if c.Keep == "" {
		return nil
	}
	home, _ := os.UserHomeDir() // there may be none
	work, _ := os.Getwd()
	guarded := append([]string{work, home}, c.Secrets...)
	for _, spec := range slices.Concat(c.Bots, c.Against) {
		guarded = append(guarded, spec.Path)
	}
	files, _ := os.ReadDir(c.Keep) // it may not exist yet
	for _, file := range files {
		if bots.IsSource(file.Name()) && c.Bots[0].Path != "" && bots.Contains(c.Bots[0].Path, c.Keep) {
			guarded = append(guarded, filepath.Join(c.Keep, file.Name()))
		}
	}
	for _, path := range guarded {
		if path != "" && bots.Contains(c.Keep, path) {
			return fmt.Errorf("the bot may change anything in %s, which holds %s: give it a folder of its own", c.Keep,
				path)
		}
	}
	if info, err := os.Stat(c.Keep); err == nil && !info.IsDir() {
		return fmt.Errorf("%s is a file: give the bot a folder", c.Keep)
	}
	return nil
}

// play has the opponents take turns within each point, at a table of their own, as the bot plays one game at a time.
func (r *Result) play(ctx context.Context, c Config, bot *learner, opponents []arena.Entrant) error {
	seats, tables := c.Settings.Rules.Players, len(opponents)
	if tables == seats-1 {
		tables = 1
	}
	rotations := (c.Settings.Games + seats*tables - 1) / (seats * tables)
	points, games, all := min(c.Points, rotations), 0, int64(rotations*seats*tables)
	entry, told := &results.Entry{Mode: protocol.Sequential}, map[results.Notice]bool{}
	t := arena.Tournament{Settings: c.Settings, Workers: 1}
	t.Progress = func(now arena.Progress) {
		if now.Stage == arena.Playing && c.OnProgress != nil {
			c.OnProgress(arena.Progress{Stage: "training", Done: int64(games) + now.Done, Total: all})
		}
	}
	t.Notify = func(n results.Notice) {
		if n.Bot == contest.StandIn {
			n.Bot = r.Bot
		}
		if key := (results.Notice{Bot: n.Bot, Fault: n.Fault}); !told[key] && n.Kind != results.Slow {
			told[key] = true
			c.Notify(n)
		}
	}
	for n := range points {
		var point Point
		for first := range tables {
			t.Entrants = append([]arena.Entrant{{Name: contest.StandIn, Launcher: bot, Known: entry}},
				slices.Concat(opponents, opponents)[first:first+seats-1]...)
			t.Settings.Games = seats * (rotations*(n+1)/points - rotations*n/points)
			t.Settings.Seed = results.Commitment(fmt.Sprint(c.Settings.Seed, " point ", n))
			board, err := t.Run(ctx)
			if err != nil {
				return err
			}
			match := board.Matches[0]
			own := slices.Index(match.Bots, contest.StandIn)
			point.Score += match.Score[own] / float64(tables)
			point.Error = math.Hypot(point.Error, match.Error[own]/float64(tables))
			point.Wins, point.Faults = point.Wins+match.Wins[own], point.Faults+int(board.Standings[0].Faults)
			if games += match.Games; board.Standings[0].OutOfTime {
				return errors.New(r.Bot + " has lost too much time to faults to be trained")
			}
		}
		point.Games = games
		r.Curve = append(r.Curve, point)
	}
	return nil
}
