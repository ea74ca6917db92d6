package host

// Which of a team's versions plays. After any change a team is looked at anew, until nothing is left to do.

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/pigarena/pigarena/cmd/internal/host/ledger"
	"github.com/pigarena/pigarena/cmd/internal/host/queue"
	"github.com/pigarena/pigarena/cmd/internal/measure"
	"github.com/pigarena/pigarena/results"
)

// admissionTime is how long a bot has to give all of its answers, and failing that, to get through its trial games.
const admissionTime = 45 * time.Second

// A record is all that the ledger has on a team.
type record struct {
	ledger.Team
	members  []ledger.Student
	versions []ledger.Version // the newest first
	deadline time.Time
	terms    *terms
}

func (c *Contest) recordOf(team int64) (r record, err error) {
	var noMembers, noVersions error
	r.terms = c.currentTerms()
	r.Team, err = c.ledger.Team(team)
	r.members, noMembers = c.ledger.Members(team)
	r.versions, noVersions = c.ledger.Versions(team)
	r.deadline = deadlineOf(r.terms, r.members)
	return r, known(cmp.Or(err, noMembers, noVersions))
}

func (r record) isLate(v ledger.Version) bool {
	return !r.deadline.IsZero() && v.Arrived.After(r.deadline)
}

func (r record) counts(v ledger.Version) bool { return !r.Removed && (v.Accepted || !r.isLate(v)) }

// A plan is where a team stands.
type plan struct {
	chosen   *ledger.Version // the newest that counts and is known to play
	rival    *ledger.Version // a newer one that counts, and awaits its verdict
	unjudged []ledger.Version
}

func (r record) plan() (p plan) {
	for i, v := range r.versions {
		isJudged := v.Terms == r.terms.id
		switch {
		case !r.counts(v) || p.chosen != nil:
		case !isJudged:
			p.rival = cmp.Or(p.rival, &r.versions[i])
		case v.CanPlay:
			p.chosen = &r.versions[i]
		}
		if (v.Terms == "" && !r.Removed) || p.rival == &r.versions[i] {
			p.unjudged = append(p.unjudged, v)
		}
	}
	return p
}

// A teamState is guarded by the contest's mu, except that reviewing guards admitted.
type teamState struct {
	pseudonym string
	reviewing sync.Mutex
	plan
	path     string          // of the chosen version, which every viewer's request compares
	next     *ledger.Version // the one to judge
	isBusy   bool
	admitted admission // the last, which may be about to enter the ladder
	trouble  error     // the machine's, with the next
}

type admission struct {
	terms string
	entry results.Entry
}

func (c *Contest) stateOf(team int64) *teamState {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.teams[team] == nil {
		c.teams[team] = &teamState{pseudonym: c.pseudonym(team)}
	}
	return c.teams[team]
}

func (c *Contest) reviewAll() error {
	teams, err := c.ledger.Teams()
	for _, team := range teams {
		err = cmp.Or(err, c.review(team.ID))
	}
	return err
}

// review gives the ladder a team's chosen version, and has whatever needs a verdict judged in the background.
func (c *Contest) review(team int64) error {
	state := c.stateOf(team)
	name := state.pseudonym
	state.reviewing.Lock()
	defer state.reviewing.Unlock()
	r, err := c.recordOf(team)
	if err != nil {
		return err
	}
	p := r.plan()
	next := p.rival
	switch {
	case p.chosen == nil:
		c.ladder.Withdraw(name)
	case c.ladder.PathOf(name) == c.pathOf(*p.chosen) && c.unpack(*p.chosen) == nil:
	case state.admitted.terms == r.terms.id && state.admitted.entry.Source.Spec == c.pathOf(*p.chosen):
		c.ladder.Enter(state.admitted.entry, r.terms.ladder.Settings)
	default:
		next = cmp.Or(next, p.chosen)
	}
	if next == nil && p.unjudged != nil {
		next = &p.unjudged[0]
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if state.plan, state.next = p, next; p.chosen != nil {
		state.path = c.pathOf(*p.chosen)
	}
	if next != nil && !state.isBusy && c.unconfined == nil {
		state.isBusy = true
		c.begin(func() { c.keepJudging(team, state) })
	}
	return nil
}

// keepJudging waits longer and longer after an error, which is the machine's and no verdict.
func (c *Contest) keepJudging(team int64, state *teamState) {
	for pause := time.Second; c.ctx.Err() == nil; {
		err := c.queue.Do(c.ctx, team, func() error { return c.judgeNext(team, state) })
		err = cmp.Or(err, c.review(team))
		c.mu.Lock()
		isNew := err != nil && state.trouble == nil && c.ctx.Err() == nil
		state.trouble, state.isBusy = err, err != nil || state.next != nil
		isDone := !state.isBusy
		c.mu.Unlock()
		if isNew {
			c.options.Remark("", "a submission cannot be judged just now, and will be tried again: %v", err)
		}
		if isDone {
			return
		} else if err != nil {
			queue.Sleep(c.ctx, pause)
			pause = min(2*pause, 30*time.Second)
		}
	}
}

func (c *Contest) judgeNext(team int64, state *teamState) error {
	c.mu.Lock()
	v, t := state.next, c.terms
	c.mu.Unlock()
	if v == nil {
		return nil
	}
	entry, err := c.admit(*v, t.ladder.Settings)
	if err != nil {
		return err
	}
	entry.Name = c.pseudonym(team)
	if entry.Cause != nil {
		entry.Explain(*entry.Cause) // under that name
	}
	// One that has played keeps its verdict, so that a bad moment after a restart cannot change what is graded.
	if v.Terms != t.id {
		verdict := ledger.Verdict{Terms: t.id, CanPlay: entry.Excluded == ""}
		verdict.Notice = shorten(findingOf(entry), c.pathOf(*v))
		err = c.change(func(tx ledger.Change) error { return tx.SaveVerdict(v.ID, verdict) })
	}
	state.reviewing.Lock()
	defer state.reviewing.Unlock()
	state.admitted = admission{t.id, entry}
	return err
}

// findingOf also tells of a second bot among the files, as the wrong one may be playing.
func findingOf(entry results.Entry) results.Notice {
	notice := entry.Notice()
	doubt, exists := entry.Source.Doubt()
	if exists && notice.Message == "" {
		return doubt
	} else if exists {
		notice.Fix = strings.TrimPrefix(notice.Fix+"; also, it "+doubt.Message, "; ")
	}
	return notice
}

var errTooSlow = errors.New("out of time")

// admit tries a version as the ladder would. If it is too slow to give all of its answers, it plays games instead.
func (c *Contest) admit(v ledger.Version, settings results.Settings) (entry results.Entry, _ error) {
	if err := c.unpack(v); err != nil {
		return entry, err
	}
	field, remove, err := c.open(c.ctx, settings, c.pathOf(v), nil)
	defer remove()
	if err != nil {
		return entry, err
	}
	bot := field.Entrants[0]
	attempt := func(scoring results.Scoring) (results.Entry, error) {
		ctx, cancel := context.WithTimeoutCause(c.ctx, admissionTime, errTooSlow)
		defer cancel()
		settings.Scoring = scoring
		return measure.Verdict(ctx, settings, bot.Launcher)
	}
	if entry, err = attempt(settings.Scoring); errors.Is(err, errTooSlow) && settings.Scoring == results.Exact {
		entry, err = attempt(results.Adjusted)
	}
	if errors.Is(err, errTooSlow) {
		entry, err = results.Entry{}, nil
		entry.Explain(results.Notice{Kind: results.Excluded, Fault: results.OutOfTime,
			Fix:     "make it start and answer sooner",
			Message: fmt.Sprintf("did not get through its trial games in %v", admissionTime)})
	}
	entry.Source = bot.Source
	return entry, err
}
