package host

// The final is an ordinary anonymous run of a field, in a folder of its own.

import (
	"cmp"
	"context"
	"errors"
	"fmt"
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
		s.Listed.Bot = folderOf(f.Team)
		s.Listed.Timing = course.Timing{Late: timing.Late, Delay: timing.Delay, OnTime: !timing.Late}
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
