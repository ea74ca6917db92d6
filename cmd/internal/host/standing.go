package host

// The ladder as anybody may see it.

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"sync"
	"time"

	"github.com/pigarena/pigarena/bots"
	"github.com/pigarena/pigarena/cmd/internal/contest"
	"github.com/pigarena/pigarena/cmd/internal/course"
	"github.com/pigarena/pigarena/cmd/internal/host/ledger"
	"github.com/pigarena/pigarena/cmd/internal/public"
	"github.com/pigarena/pigarena/results"
)

// A Row is one bot's line on the ladder or in the final.
type Row struct {
	Place   int     `json:"place"` // among the teams; 0 for a house bot
	Name    string  `json:"name"`
	Key     string  `json:"key"` // its name in the record
	Elo     float64 `json:"elo"`
	Rate    string  `json:"rate"`
	IsClose bool    `json:"is_close,omitempty"` // the games cannot tell it from the next
}

// rowsOf leaves out the bots that have no result yet.
func rowsOf(board *results.Leaderboard, names map[string]string) []Row {
	rows := []Row{}
	places := contest.Places(board, func(s results.Standing) bool { return names[s.Name] != "" && s.Tables > 0 })
	for _, s := range board.Standings {
		if s.Tables > 0 {
			rows = append(rows, Row{Place: places[s.Name], Name: cmp.Or(names[s.Name], s.Name), Key: s.Name,
				Elo: math.Round(10*s.Elo) / 10, Rate: board.Rate(s), IsClose: s.CloseToNext})
		}
	}
	return rows
}

// A standing never changes.
type standing struct {
	record *contest.Record
	names  map[string]string // of all teams, by pseudonym
	rows   []Row
	// shift is how far above 1500 one house bot stands. All ratings move as bots come and go, and this undoes that.
	shift float64
	// paths are those of the bots that are ranked or excluded, by pseudonym.
	paths map[string]string
	shown func() (*public.Tournament, error)
}

func (c *Contest) currentStanding() *standing {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.standing
}

func (c *Contest) teamNames() (map[string]string, error) {
	teams, err := c.ledger.Teams()
	names := map[string]string{}
	for _, team := range teams {
		names[c.pseudonym(team.ID)] = cmp.Or(team.Name, c.pseudonym(team.ID))
	}
	return names, err
}

func (c *Contest) publish(record *contest.Record) {
	c.publishing.Lock()
	defer c.publishing.Unlock()
	if err := cmp.Or(c.show(record), c.noteRatings()); err != nil && c.ctx.Err() == nil {
		c.options.Remark("", "the ladder's ratings were not noted: %v", err)
	}
}

// rename shows the same results under the names as they are now.
func (c *Contest) rename() error {
	c.publishing.Lock()
	defer c.publishing.Unlock()
	return c.show(c.currentStanding().record)
}

func (c *Contest) show(record *contest.Record) error {
	names, err := c.teamNames()
	s := &standing{record: record, names: names, rows: rowsOf(record.Board, names), paths: map[string]string{}}
	landmarks := c.currentTerms().ladder.Landmarks
	for _, row := range s.rows {
		if len(landmarks) > 0 && row.Key == landmarks[0] {
			s.shift = row.Elo - 1500
		}
	}
	s.shown = sync.OnceValues(func() (*public.Tournament, error) {
		privacy := public.Privacy{HideSeed: new(true), HideOutput: true, HideStrategies: true, Teams: names}
		return privacy.Tournament(record)
	})
	for _, entry := range record.Facts.Entries {
		// With too few bots for a table, there is no result to wait for.
		isRanked := slices.ContainsFunc(s.rows, func(r Row) bool { return r.Key == entry.Name })
		if isRanked || entry.Excluded != "" || record.Board.Tables == 0 {
			s.paths[entry.Name] = entry.Source.Spec
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.standing = s
	c.revision++
	return err
}

// rowOf returns nil unless the version is the one that is ranked under the current terms. The caller holds mu.
func (c *Contest) rowOf(v *ledger.Version) *Row {
	if v == nil || !c.isShown(*v) {
		return nil
	}
	i := slices.IndexFunc(c.standing.rows, func(r Row) bool { return r.Key == c.teams[v.Team].pseudonym })
	if i < 0 {
		return nil
	}
	return &c.standing.rows[i]
}

func (c *Contest) isShown(v ledger.Version) bool {
	state := c.teams[v.Team]
	return state != nil && c.standing.paths[state.pseudonym] == c.pathOf(v) && c.isCurrent()
}

func (c *Contest) isCurrent() bool {
	return c.standing.record.Facts.Settings.Conflict(c.terms.ladder.Settings) == ""
}

// pending counts the submissions that are not ranked yet. The caller holds mu.
func (c *Contest) pending() (count int) {
	isCurrent := c.isCurrent()
	for _, state := range c.teams {
		isShown := isCurrent && c.standing.paths[state.pseudonym] == state.path
		if count += len(state.unjudged); state.chosen != nil && !isShown {
			count++
		}
	}
	return count
}

// noteRatings keeps the versions' and the chart's. The longer a contest has run, the further apart the chart's are.
func (c *Contest) noteRatings() error {
	moment, rows := ledger.Moment{At: time.Now(), Elo: map[string]float32{}}, map[int64]Row{}
	c.mu.Lock()
	for _, row := range c.standing.rows {
		moment.Elo[row.Key] = float32(row.Elo - c.standing.shift)
	}
	for _, state := range c.teams {
		if row := c.rowOf(state.chosen); row != nil {
			rows[state.chosen.ID] = Row{Place: row.Place, Elo: row.Elo - c.standing.shift}
		}
	}
	kept := c.moments
	c.mu.Unlock()
	last := len(kept) - 1
	if len(rows) == 0 || (last >= 0 && maps.Equal(kept[last].Elo, moment.Elo) && maps.Equal(rows, c.noted)) {
		return nil
	}
	if last > 0 && kept[last].At.Sub(kept[last-1].At) < max(time.Second, moment.At.Sub(kept[0].At)/40) {
		kept = kept[:last]
	}
	var after time.Time
	if len(kept) > 0 {
		after = kept[len(kept)-1].At
	}
	c.mu.Lock()
	c.moments, c.noted = append(slices.Clone(kept), moment), rows
	c.mu.Unlock()
	return c.ledger.Change(func(tx ledger.Change) error {
		err := tx.AddMoment(moment, after)
		for version, row := range rows {
			err = cmp.Or(err, tx.SaveRating(version, row.Elo, row.Place))
		}
		return err
	})
}

// saveLadderRoster lets "pigarena grades" say whose the ladder's bots are.
func (c *Contest) saveLadderRoster() {
	students, err := c.ledger.Students()
	var roster []course.Student
	for _, s := range students {
		s.Listed.Bot = c.pseudonym(s.Team)
		roster = append(roster, s.Listed)
	}
	if err = cmp.Or(err, writeFile(c.path(ladderDir, bots.RosterFile), course.EncodeRoster(roster))); err != nil {
		c.options.Remark("", "%v", err)
	}
}

// A Ladder is the leaderboard with no seed, under the teams' names.
type Ladder struct {
	*results.Leaderboard
	Updated string `json:"updated"`
	Pending int    `json:"pending"`
}

// Tag is the same for as long as the Ladder and the Front are.
func (c *Contest) Tag() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return fmt.Sprint(c.revision, "-", c.pending(), "-", c.terms.isPast())
}

func (t *terms) isPast() bool { return !t.Deadline.IsZero() && time.Now().After(t.Deadline) }

// Ladder has every pairing, and so grows with the square of the class.
func (c *Contest) Ladder() (Ladder, error) {
	c.mu.Lock()
	s, pending := c.standing, c.pending()
	c.mu.Unlock()
	shown, err := s.shown()
	if err != nil {
		return Ladder{}, err
	}
	board := *shown.Board
	board.Excluded = []results.Exclusion{}
	for _, notice := range board.Notices {
		board.Excluded = append(board.Excluded, results.Exclusion{Name: notice.Bot, Reason: notice.Message})
	}
	return Ladder{&board, s.record.Changed.UTC().Format(time.RFC3339), pending}, nil
}

// A Chart has some bots' ratings over time.
type Chart struct {
	Times []int64     `json:"times"` // in seconds since 1970
	Lines []ChartLine `json:"lines"`
}

// A ChartLine has 0 for a time at which its bot was not on the ladder.
type ChartLine struct {
	Row
	Ratings []float32 `json:"ratings"`
}

// Chart is on today's scale. It has the leaders, the house bots and one more bot, by its Key.
func (c *Contest) Chart(also string) Chart {
	const leaders = 5
	c.mu.Lock()
	rows, moments, shift := c.standing.rows, c.moments, c.standing.shift
	c.mu.Unlock()
	chart, teams := Chart{Times: []int64{}, Lines: []ChartLine{}}, 0
	for _, m := range moments {
		chart.Times = append(chart.Times, m.At.Unix())
	}
	for _, row := range rows {
		if teams += min(row.Place, 1); row.Place > 0 && teams > leaders && row.Key != also {
			continue
		}
		line := ChartLine{Row: row, Ratings: []float32{}}
		for _, m := range moments {
			elo, wasOn := m.Elo[row.Key]
			if wasOn {
				elo += float32(shift)
			}
			line.Ratings = append(line.Ratings, elo)
		}
		chart.Lines = append(chart.Lines, line)
	}
	return chart
}
