package arena_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

// A fickleCrew offers each wrong admission of a bot before the true one. Its outcomes travel as JSON.
type fickleCrew struct {
	entrants []arena.Entrant
	mistakes map[string][]func(*results.Entry)
}

func (c fickleCrew) Do(ctx context.Context, a *arena.Assignment, accept func(*arena.Outcome) error) error {
	var entrants []arena.Entrant
	for _, bot := range a.Bots {
		entrants = append(entrants, c.entrants[slices.IndexFunc(c.entrants, func(e arena.Entrant) bool { return e.Name == bot.Name })])
	}
	outcome, err := a.Do(ctx, entrants)
	if err != nil {
		return err
	}
	for i, mistake := range c.mistakes[a.Bots[0].Name] {
		if outcome.Entry == nil {
			break
		}
		wrong := arena.Outcome{Entry: new(*outcome.Entry), Sandboxes: outcome.Sandboxes}
		mistake(wrong.Entry)
		if err := accept(&wrong); !errors.As(err, new(*arena.Discrepancy)) {
			return errors.Join(fmt.Errorf("mistake %d about %s is not refused", i, a.Bots[0].Name), err)
		}
	}
	var received arena.Outcome
	sent, err := json.Marshal(outcome)
	if err = errors.Join(err, json.Unmarshal(sent, &received)); err != nil {
		return err
	}
	return accept(&received)
}

func TestACrewMustAdmitFunctionsSoundly(t *testing.T) {
	t.Parallel()
	tournament := everyKind()
	want := leaderboardOf(t, tournament)
	for i := range tournament.Entrants {
		tournament.Entrants[i].Source.Hash = "a hash"
	}
	tournament.Crew = fickleCrew{tournament.Entrants, map[string][]func(*results.Entry){
		"chance": {func(e *results.Entry) { e.Table = e.Table[:100] }, func(e *results.Entry) { e.Found = results.OnRolls }},
		"memory": {func(e *results.Entry) { e.Mode = protocol.Auto }, func(e *results.Entry) { e.Found = "the moon" }},
		"scores": {func(e *results.Entry) { e.Table = []byte{1} }},
	}}
	if diff := cmp.Diff(want, leaderboardOf(t, tournament)); diff != "" {
		t.Errorf("(-here +by the crew):\n%s", diff)
	}
}
