package admit

// Where promises are tested, a bot with a loop of its own gets the inquiry of one that promised nothing.

import (
	"context"

	"github.com/pigarena/pigarena/arena/internal/engine"
	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

// question returns the entry that the bot would have if it had promised nothing. It asks about the suspects too.
func (a candidate) question(ctx context.Context, name string, suspects ...pig.Position) (results.Entry, error) {
	a.launcher = a.surviving()
	lent, found := &lender{launcher: a.launcher}, results.Entry{Name: name}
	defer lent.close()
	err := a.investigate(ctx, &found, lent, suspects...)
	return found, err
}

// surviving lets the bot stop at some positions, if a table of them is of use.
func (a candidate) surviving() engine.Launcher {
	if a.settings.Scoring != results.Exact {
		return a.launcher
	}
	return &survivors{launcher: a.launcher}
}

func adopt(entry *results.Entry, found results.Entry) {
	entry.Mode, entry.Found, entry.Policy, entry.Table = found.Mode, found.Found, found.Policy, found.Table
	entry.Warning, entry.Cause = found.Warning, found.Cause
}

func (a candidate) reduces() bool {
	return a.settings.Edition.Method().TestsPromises && a.settings.Scoring == results.Exact
}

// reduce gives a bot that would be played as interleaved a table instead, if it remembers nothing.
func (a candidate) reduce(ctx context.Context, entry *results.Entry) error {
	if !a.reduces() {
		return nil
	}
	a.isSpared = a.PrefersGames
	found, err := a.question(ctx, entry.Name)
	if found.Answers() != nil {
		adopt(entry, found)
	} else if entry.Found = found.Found; found.Found == results.OnScores {
		entry.Found = results.InDoubt
	}
	return err
}

// demote finds the fastest sound way to play a bot that has broken its promise to be pure.
func (a candidate) demote(ctx context.Context, entry *results.Entry, broken brokenPromise) (err error) {
	notice := results.Notice{Kind: results.Demoted, Message: broken.Error() + ", so it is played as sequential",
		Fix: `a bot that is random or reads "rolls" should say "interleaved"`}
	var found results.Entry
	if a.settings.Edition.Method().TestsPromises {
		found, err = a.question(ctx, entry.Name, pig.Position(broken))
	}
	switch found.Found {
	case results.OnRolls, results.OnChance:
		adopt(entry, found)
		notice.Message = broken.Error() + "; it remembers nothing, so it is treated as interleaved"
	case results.OnMemory:
		notice.Fix = `a bot that remembers anything from one decision to the next should say "sequential"`
		entry.Mode, entry.Found = protocol.Sequential, found.Found
	case "":
		entry.Mode = protocol.Sequential
	default:
		entry.Mode, entry.Found = protocol.Sequential, results.InDoubt
	}
	if entry.Cause == nil {
		entry.Explain(notice)
	}
	return err
}
