// Package export writes a record's games, turns or decisions as rows, one game at a time.
package export

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/cmd/internal/contest"
	"github.com/pigarena/pigarena/cmd/internal/measure"
	"github.com/pigarena/pigarena/results"
)

// A Unit is what each row is.
type Unit string

// The units.
const (
	Game     Unit = "game"
	Turn     Unit = "turn"
	Decision Unit = "decision"
)

// JSONLines is a format with an object on each line.
const JSONLines results.Format = "jsonl"

// A Query picks rows.
type Query struct {
	Each   Unit
	Format results.Format // CSV, JSON or JSONLines
	// Bots, if set, keeps only their games, and their own turns and decisions.
	// Against, if set, keeps only those in which one of these is an opponent.
	Bots, Against []string
}

// wants reports whether the rows of one of a table's bots are picked.
func (q Query) wants(table []string, bot string) bool {
	isOpponent := func(name string) bool { return name != bot && slices.Contains(q.Against, name) }
	return (q.Bots == nil || slices.Contains(q.Bots, bot)) &&
		(q.Against == nil || slices.ContainsFunc(table, isOpponent))
}

// An Export is the tables of a record that a query picks.
type Export struct {
	Query
	record *contest.Record
	tables []int // as indexes into its matches
	games  int64
}

// New tells of pairings that were computed, and so have no games, and refuses a query that leaves no others.
func New(record *contest.Record, q Query, events contest.Events) (*Export, error) {
	e, computed := &Export{Query: q, record: record}, 0
	for i, match := range record.Board.Matches {
		switch {
		case !slices.ContainsFunc(match.Bots, func(bot string) bool { return q.wants(match.Bots, bot) }):
		case match.Games == 0:
			computed++
		default:
			e.tables, e.games = append(e.tables, i), e.games+int64(match.Games)
		}
	}
	switch {
	case e.tables == nil && computed > 0:
		return nil, contest.Refuse(contest.NoGames, record.Path, "%s has no such games, as it computed those pairings",
			record.Path)
	case e.tables == nil:
		return nil, contest.Refuse(contest.Invalid, "", "%s has no games between such bots", record.Path)
	case computed > 0:
		events.Remark("", "%d of these %d pairings were computed, and have no games", computed, computed+len(e.tables))
	}
	if record.Board.Partial {
		events.Remark("", "the tournament is unfinished, so these are its games so far")
	}
	return e, nil
}

// Write streams the rows. progress may be nil.
func (e *Export) Write(ctx context.Context, w io.Writer, progress func(arena.Progress)) error {
	const progressStride = 1000
	replayer, err := e.record.Replayer()
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	out, done := newSheet(w, e.Format, e.columns()), int64(0)
	for _, i := range e.tables {
		match := e.record.Facts.Matches[i]
		err := replayer.Games(ctx, match.Table, func(game *arena.Replay) {
			deal := (game.Number - 1) / len(game.Seats)
			// The leaderboard counts a deal only once it has been played from every seat.
			counts := func(r results.Round) bool { return r.FirstDeal <= deal && deal < r.FirstDeal+r.Scores.Deals }
			if ctx.Err() != nil || !slices.ContainsFunc(match.Rounds, counts) {
				return
			}
			if e.writeGame(out, i+1, game); out.err != nil {
				cancel(out.err)
			}
			if done++; progress != nil && done%progressStride == 0 {
				progress(arena.Progress{Stage: "exporting games", Done: done, Total: e.games})
			}
		})
		if ctx.Err() != nil {
			return context.Cause(ctx)
		} else if err != nil {
			return err
		}
	}
	return out.close()
}

func (e *Export) columns() []string {
	const position = "table game turn seat bot opponent score opponent_score turn_total rolls "
	switch e.Each {
	case Turn:
		return strings.Fields(position + "dice outcome score_after won")
	case Decision:
		return strings.Fields(position + "action won")
	}
	columns := []string{"table", "game"}
	for _, stem := range []string{"bot_", "score_"} {
		for seat := range e.record.Board.Rules.Players {
			columns = append(columns, fmt.Sprint(stem, seat+1))
		}
	}
	return append(columns, "winner", "turns", "forfeits")
}

func (e *Export) writeGame(out *sheet, table int, game *arena.Replay) {
	rules := e.record.Board.Rules
	// position begins a row, if it is wanted.
	position := func(turn int, scores []int, total, rolls int) (seat int, isWanted bool) {
		if seat = game.Turns[turn].Seat; !e.wants(game.Seats, game.Seats[seat]) {
			return seat, false
		}
		leader := leadingOpponent(scores, seat)
		out.numbers(table, game.Number, turn+1, seat+1)
		out.names(game.Seats[seat], game.Seats[leader])
		out.numbers(scores[seat], scores[leader], total, rolls)
		return seat, true
	}
	switch e.Each {
	case Game:
		out.numbers(table, game.Number)
		out.names(game.Seats...)
		out.numbers(game.Scores...)
		if game.Winner == pig.Nobody {
			out.blank()
		} else {
			out.names(game.Seats[game.Winner])
		}
		out.numbers(len(game.Turns), len(game.Forfeits))
		out.endRow()
	case Turn:
		scores := make([]int, len(game.Seats))
		for n, turn := range game.Turns {
			if seat, isWanted := position(n, scores, measure.Stake(rules, turn.Dice), len(turn.Dice)); isWanted {
				out.word(spell(turn.Dice))
				out.word(turn.Outcome.String())
				out.numbers(turn.Scores[seat])
				out.truth(game.Winner == seat)
				out.endRow()
			}
			scores = turn.Scores
		}
	case Decision:
		for d := range game.Decisions(rules) {
			if seat, isWanted := position(d.Turn, d.Scores, d.TurnTotal, d.Rolls); isWanted {
				out.word(d.Action.String())
				out.truth(game.Winner == seat)
				out.endRow()
			}
		}
	}
}

// leadingOpponent prefers the next to play among equals.
func leadingOpponent(scores []int, seat int) int {
	leader := (seat + 1) % len(scores)
	for n := 2; n < len(scores); n++ {
		if other := (seat + n) % len(scores); scores[other] > scores[leader] {
			leader = other
		}
	}
	return leader
}

// spell writes each roll in brackets, which no spreadsheet takes for a number or a date.
func spell(dice [][]int) string {
	var text []byte
	for _, faces := range dice {
		text = append(text, '[')
		for _, face := range faces {
			text = append(strconv.AppendInt(text, int64(face), 10), ' ')
		}
		text[len(text)-1] = ']'
	}
	return string(text)
}
