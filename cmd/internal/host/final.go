package host

// The final is an ordinary anonymous run of a field, in a folder of its own.

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/bots"
	"github.com/pigarena/pigarena/cmd/internal/alias"
	"github.com/pigarena/pigarena/cmd/internal/contest"
	"github.com/pigarena/pigarena/cmd/internal/course"
	"github.com/pigarena/pigarena/cmd/internal/host/ledger"
	"github.com/pigarena/pigarena/cmd/internal/measure"
	"github.com/pigarena/pigarena/cmd/internal/notebook"
	"github.com/pigarena/pigarena/cmd/internal/public"
	"github.com/pigarena/pigarena/cmd/internal/rulebook"
	"github.com/pigarena/pigarena/cmd/internal/web"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

// The names in a final's folder.
const (
	recordFile = "final.db"
	reportFile = "report.html"
	rulesFile  = "rules.toml"
	fieldDir   = "field"
)

func (c *Contest) finalPath(final int, parts ...string) string {
	return c.path(append([]string{fmt.Sprint("final-", final)}, parts...)...)
}

// finalistsOf enters a team that has nothing that plays with its newest version, so that it gets a grade and a reason.
func finalistsOf(records []record) (finalists []ledger.Finalist) {
	for _, r := range records {
		entered := r.plan().chosen
		if i := slices.IndexFunc(r.versions, r.counts); entered == nil && i >= 0 {
			entered = &r.versions[i]
		}
		for i := 0; entered != nil && i < len(r.members); i++ {
			finalists = append(finalists, ledger.Finalist{Student: r.members[i].ID, Team: r.ID, Version: entered.ID})
		}
	}
	slices.SortFunc(finalists, func(a, b ledger.Finalist) int { return cmp.Compare(a.Student, b.Student) })
	return finalists
}

// RunFinal starts one as a task. Earlier ones are kept.
func (c *Contest) RunFinal() error {
	if !c.currentTerms().isPast() {
		return refuse(Closed, "the final comes after the deadline: wait for that, or close the contest now")
	} else if c.unconfined != nil {
		return refuse(Closed, "%w", c.unconfined)
	}
	return c.startTask(FinalTask, func(ctx context.Context) error {
		if err := c.enterFinalists(ctx); err != nil {
			return err
		}
		return c.playFinal(ctx)
	})
}

// enterFinalists waits for the verdicts that decide which versions play.
func (c *Contest) enterFinalists(ctx context.Context) error {
	for ; ctx.Err() == nil; sleep(ctx, 200*time.Millisecond) {
		records, err := c.records()
		if err != nil {
			return err
		}
		if slices.ContainsFunc(records, func(r record) bool { return r.plan().rival != nil }) {
			c.progress(arena.Progress{Stage: "judging the last submissions"})
			continue
		}
		finalists, final := finalistsOf(records), c.Facts().Done+1
		if finalists == nil {
			return errors.New("nobody has a submission that counts")
		}
		for _, r := range records {
			if r.deadline.After(time.Now()) && !r.Removed {
				c.note("%v has an extension that has not ended: run the final again after it", r.members[0].Listed)
			}
		}
		err = cmp.Or(os.RemoveAll(c.finalPath(final)), // of one that was stopped
			c.change(func(tx ledger.Change) error { return tx.SaveFinalists(final, finalists) }))
		if err != nil {
			return err
		}
		return c.changeFacts(func(f *ledger.Facts) { f.Running = final })
	}
	return context.Cause(ctx)
}

// layOut writes a final's field from the ledger, with a roster that has the names, ids and extensions as they are now.
// It returns that, in the order of the finalists.
func (c *Contest) layOut(final int) (finalists []ledger.Finalist, roster []course.Student, err error) {
	field := c.finalPath(final, fieldDir)
	finalists, err = c.ledger.Finalists(final)
	if err := cmp.Or(err, os.RemoveAll(field)); err != nil {
		return nil, nil, err
	}
	for _, f := range finalists {
		s, err := c.ledger.Student(f.Student)
		v, noVersion := c.ledger.Version(f.Version)
		r, noTeam := c.recordOf(s.Team)
		if err := cmp.Or(err, noVersion, noTeam); err != nil {
			return nil, nil, err
		}
		parcel, err := c.parcelOf(v)
		if err == nil {
			err = parcel.Write(filepath.Join(field, folderOf(f.Team)))
		}
		if err != nil {
			return nil, nil, err
		}
		timing := course.Timing{HandedIn: v.Arrived}.At(r.deadline)
		s.Listed.Bot, s.Listed.Timing = folderOf(f.Team), course.Timing{Late: timing.Late, Delay: timing.Delay, OnTime: !timing.Late}
		roster = append(roster, s.Listed)
	}
	return finalists, roster, writeFile(filepath.Join(field, bots.RosterFile), course.EncodeRoster(roster))
}

func (c *Contest) finalSetup(final int) (_ contest.Setup, cleanUp func()) {
	var removals []func()
	setup := c.taskSetup()
	setup.Fields, setup.Key = []string{c.finalPath(final, fieldDir)}, c.finalPath(final, bots.KeyFile)
	setup.Cleanup = func(remove func()) { removals = append(removals, remove) }
	return setup, func() {
		for _, remove := range removals {
			remove()
		}
	}
}

// playFinal plays or resumes the one that is running, and grades it.
func (c *Contest) playFinal(ctx context.Context) error {
	final, t := c.Facts().Running, c.currentTerms()
	setup, cleanUp := c.finalSetup(final)
	defer cleanUp()
	finalists, _, err := c.layOut(final)
	if err != nil {
		return err
	}
	path := c.finalPath(final, recordFile)
	if _, missing := os.Stat(path); missing == nil {
		setup.Fields = nil // they are where they were
		_, err = contest.Resume(ctx, path, setup)
	} else {
		key := alias.New()
		key.Secret = c.key.Secret // so that the pseudonyms are the ladder's
		config := contest.Config{Setup: setup, Settings: t.final, Edition: t.final.Edition, Out: path, Anonymous: true,
			Program: c.options.Program}
		if config.Bots, err = c.standIns(finalists, t); err == nil {
			err = key.Save(setup.Key)
		}
		if err == nil {
			_, err = contest.Run(ctx, config)
		}
	}
	if err != nil {
		return err
	}
	// It is graded first, so that a restart does that too; but a rubric's mistake does not undo it.
	ungraded := c.grade(ctx, final, nil)
	if c.ctx.Err() != nil {
		return ungraded
	}
	if err := c.changeFacts(func(f *ledger.Facts) { f.Done, f.Running = final, 0 }); err != nil {
		return err
	}
	c.loadResults()
	return ungraded
}

// standIns returns house bots if the teams that can play are too few for a table.
func (c *Contest) standIns(finalists []ledger.Finalist, t *terms) (specs []bots.Spec, _ error) {
	able := map[int64]bool{}
	for _, f := range finalists {
		if v, err := c.ledger.Version(f.Version); err != nil {
			return nil, err
		} else if v.CanPlay {
			able[f.Team] = true
		}
	}
	for _, name := range usualLandmarks(t.final.Rules)[:max(0, t.final.Rules.Players-len(able))] {
		specs = append(specs, bots.Spec{House: name})
	}
	return specs, nil
}

// A finalResult is what the pages need of a final's record.
type finalResult struct {
	number   int
	settings results.Settings
	board    *results.Leaderboard // without its matches
}

// A Final is one that has ended.
type Final struct {
	Rows      []Row    `json:"rows"`
	Excluded  []string `json:"excluded,omitempty"`
	Rules     string   `json:"rules"`
	HowToPlay []string `json:"how_to_play"`
	HasFile   bool     `json:"has_rules_file"`
	Seed      string   `json:"seed"`
	Digest    string   `json:"digest"`
}

func (r *finalResult) show(names map[string]string) *Final {
	rules := r.settings.Rules
	f := &Final{Rows: rowsOf(r.board, names), Rules: rules.String(), HowToPlay: rulebook.HowToPlay(rules),
		HasFile: rules.House != nil, Seed: r.settings.Seed, Digest: r.board.Digest}
	for _, exclusion := range r.board.Excluded {
		f.Excluded = append(f.Excluded, cmp.Or(names[exclusion.Name], exclusion.Name))
	}
	return f
}

func (c *Contest) loadResults() {
	load := func(final int) *finalResult {
		if final == 0 {
			return nil
		}
		record, err := contest.OpenRecord(c.finalPath(final, recordFile))
		if err != nil {
			c.options.Remark("", "a final cannot be shown, and would have to be run again: %v", err)
			return nil
		}
		record.Close()
		record.Board.Matches = nil
		return &finalResult{final, record.Facts.Settings, record.Board}
	}
	facts := c.Facts()
	result := load(facts.Done)
	published := result
	if facts.Published != facts.Done {
		published = load(facts.Published)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.result, c.published = result, published
	c.revision++
}

func (c *Contest) latestFinal() (*finalResult, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.result == nil {
		return nil, refuse(Closed, "the final has not been run yet")
	}
	return c.result, nil
}

// Publish starts a task that gives everybody the latest final's record and report, and so ends the contest.
func (c *Contest) Publish() error {
	result, err := c.latestFinal()
	if err != nil {
		return err
	}
	return c.startTask(PublishTask, func(ctx context.Context) error {
		record, err := contest.OpenRecord(c.finalPath(result.number, recordFile))
		if err != nil {
			return err
		}
		defer record.Close()
		shown, err := public.Privacy{HideOutput: true, Teams: c.currentStanding().names}.Tournament(record)
		if err != nil {
			return err
		}
		page, err := web.Report(ctx, shown, c.Title(), c.progress)
		if err == nil {
			err = writeFile(c.finalPath(result.number, reportFile), page)
		}
		if house := result.settings.Rules.House; err == nil && house != nil {
			err = writeFile(c.finalPath(result.number, rulesFile), []byte(house.Text()))
		}
		if err == nil {
			err = c.changeFacts(func(f *ledger.Facts) { f.Published = result.number })
		}
		c.loadResults()
		return err
	})
}

// Published returns the path of a file that anybody may have.
func (c *Contest) Published(name string) (string, error) {
	final := c.Facts().Published
	if final == 0 || !slices.Contains([]string{recordFile, reportFile, rulesFile}, name) {
		return "", ErrUnknown
	}
	return c.finalPath(final, name), nil
}

// An Exhibition is one game that counts for nothing.
type Exhibition struct {
	Rules web.StageRules `json:"rules"`
	Names []string       `json:"names"` // by seat
	web.Staged
}

// Exhibit has the final's top two play a game on fresh dice, by themselves even if its tables were larger.
func (c *Contest) Exhibit(ctx context.Context) (*Exhibition, error) {
	result, err := c.latestFinal()
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, 2*admissionTime, refuse(Closed, "those two bots are too slow to show"))
	defer cancel()
	t := arena.Tournament{Settings: result.settings}
	t.Settings.Seed, t.Settings.Rules.Players, t.Settings.Tables = contest.NewSeed(), 2, 0
	for _, row := range rowsOf(result.board, c.currentStanding().names)[:2] {
		launcher, remove, err := c.openFinalist(ctx, t.Settings, result.number, row)
		defer remove()
		if err != nil {
			return nil, err
		}
		// One game at a time, which spares asking for a policy.
		launcher = measure.Proxy{Launcher: alias.Discreet(launcher, func(*results.Fault) {}), Mode: protocol.Sequential}
		t.Entrants = append(t.Entrants, arena.Entrant{Name: row.Name, Launcher: launcher})
	}
	games, err := notebook.Play(ctx, t, 2)
	if errors.Is(err, arena.ErrTooFewBots) {
		return nil, refuse(Closed, "one of the two cannot play a game of two")
	} else if err != nil {
		return nil, err
	}
	game := games[rand.N(len(games))] // the two differ in who starts
	staged, err := web.Stage(ctx, t.Settings.Rules, game)
	return &Exhibition{web.StageRulesOf(t.Settings.Rules), game.Seats, staged}, err
}

func (c *Contest) openFinalist(ctx context.Context, settings results.Settings, final int,
	row Row) (_ arena.Launcher, remove func(), _ error) {
	finalists, err := c.ledger.Finalists(final)
	i := slices.IndexFunc(finalists, func(f ledger.Finalist) bool { return c.pseudonym(f.Team) == row.Key })
	if i < 0 {
		house, unknown := measure.House(settings, row.Key)
		return house.Live, func() {}, cmp.Or(err, unknown)
	}
	v, err := c.ledger.Version(finalists[i].Version)
	if err == nil {
		err = c.unpack(v)
	}
	if err != nil {
		return nil, func() {}, err
	}
	field, remove, err := c.open(ctx, settings, c.pathOf(v), nil)
	if err != nil {
		return nil, remove, err
	}
	return field.Entrants[0].Launcher, remove, nil
}
