package main

// Playing a tournament into its record, for run and resume.

import (
	"cmp"
	"context"
	"errors"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/cmd/internal/terminal"
	"github.com/pigarena/pigarena/results"
	"github.com/pigarena/pigarena/results/store"
)

// An unreachedError marks a tournament that never began, as its hub could not be joined.
type unreachedError struct{ error }

func (e unreachedError) Unwrap() error { return e.error }

// play runs the tournament, and closes the writer. Both the writer and the remote may be nil.
func (s *stable) play(ctx context.Context, out *terminal.Console, remote *remote, writer *store.Writer, path string) (*results.Leaderboard, error) {
	if writer != nil {
		s.Journal = writer
	}
	board, err := s.runOn(ctx, out, remote, path)
	if out.EndProgress(); writer == nil {
		return board, err
	}
	if err == nil {
		err = writer.Finish(board)
	}
	again := shellLine("pigarena", "resume", path)
	if remote != nil {
		again += " --hub TOKEN"
	}
	switch err = cmp.Or(err, writer.Close()); {
	case err == nil:
		out.Say("Recorded in %s", path)
	case !neverBegan(err) && !errors.As(err, new(*arena.Discrepancy)):
		out.Say("Whatever was finished is kept. To go on, run: %s", again)
	}
	return board, err
}

func (s *stable) runOn(ctx context.Context, out *terminal.Console, remote *remote, path string) (*results.Leaderboard, error) {
	if remote != nil {
		organiser, err := remote.join(ctx, out, s, path)
		if err != nil {
			return nil, unreachedError{refusal(err)}
		}
		defer organiser.Close()
		s.Crew = organiser
	}
	return s.Run(ctx)
}

func neverBegan(err error) bool {
	return errors.Is(err, arena.ErrTooFewBots) || errors.As(err, new(unreachedError))
}
