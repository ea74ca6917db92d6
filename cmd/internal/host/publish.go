package host

// A final that has ended.

import (
	"cmp"
	"context"
	"slices"

	"github.com/pigarena/pigarena/cmd/internal/contest"
	"github.com/pigarena/pigarena/cmd/internal/host/ledger"
	"github.com/pigarena/pigarena/cmd/internal/public"
	"github.com/pigarena/pigarena/cmd/internal/rulebook"
	"github.com/pigarena/pigarena/cmd/internal/web"
	"github.com/pigarena/pigarena/results"
)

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
