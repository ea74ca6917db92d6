package public

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/pigarena/pigarena/arena/solver"
	"github.com/pigarena/pigarena/cmd/internal/alias"
	"github.com/pigarena/pigarena/cmd/internal/contest"
	"github.com/pigarena/pigarena/cmd/internal/measure"
	"github.com/pigarena/pigarena/results"
)

// A Tournament is a record as it was at one moment, and as anybody may see it. Its bots go by the names on its Board.
type Tournament struct {
	Board   *results.Leaderboard // its Seed is empty while that must stay secret
	File    string               // the record's name, without its folder
	Run     string               // tells it from a record that takes its place
	Changed time.Time
	Running bool // a run is writing the record; known only to Follow
	// HasStrategies is false where there are no games or policies to be had. Renamed says that the record has
	// other names, and ByTeam that those are not the real ones.
	HasStrategies, Renamed, ByTeam bool

	privacy     Privacy
	record      *contest.Record
	shown, real map[string]string
}

// Tournament returns a record as it may be shown.
func (p Privacy) Tournament(r *contest.Record) (_ *Tournament, err error) {
	t := &Tournament{File: filepath.Base(r.Path), Changed: r.Changed, Running: r.Running,
		HasStrategies: !p.HideStrategies, ByTeam: p.Teams != nil, privacy: p, record: r, real: map[string]string{}}
	t.Run = fmt.Sprintf("%.8x", sha256.Sum256(fmt.Append(nil, r.Board.Commitment, r.Header.Created.UnixNano())))
	if t.shown, err = p.names(r.Facts.Entries); err != nil {
		return nil, err
	}
	for name, shown := range t.shown {
		t.real[shown], t.Renamed = name, t.Renamed || shown != name
	}
	t.Board = t.board()
	return t, nil
}

// Follow returns a function that gives the record as it then stands: the same Tournament for as long as nothing has
// changed. Its calls must not overlap.
func (p Privacy) Follow(r *contest.Record) func() (*Tournament, error) {
	var last *Tournament
	return func() (*Tournament, error) {
		now, err := r.Latest()
		if err == nil && (last == nil || last.record != now) {
			r = now
			last, err = p.Tournament(now)
		}
		return last, err
	}
}

func (t *Tournament) board() *results.Leaderboard {
	board := *t.record.Board
	hidesSeed := *cmp.Or(t.privacy.HideSeed, &t.record.Header.HideSeed)
	// A class list could be tried against the seed's dice.
	if board.Seed = results.Printable(board.Seed); hidesSeed || board.Partial || t.privacy.isAnonymous() {
		board.Seed = ""
	}
	board.Excluded, board.Notices = nil, nil
	for _, notice := range t.record.Board.Notices {
		board.Notices = append(board.Notices, t.notice(notice))
	}
	slices.SortFunc(board.Notices, func(a, b results.Notice) int { return cmp.Compare(a.Bot, b.Bot) })
	if t.Renamed {
		t.rename(&board)
	}
	return &board
}

// rename also sorts anew whatever was in order of name, as that order would give the names away.
func (t *Tournament) rename(board *results.Leaderboard) {
	before := board.Standings
	board.Standings = slices.Clone(before)
	for i := range before {
		board.Standings[i].Name = t.shown[before[i].Name]
	}
	slices.SortFunc(board.Standings, func(a, b results.Standing) int {
		return cmp.Or(a.Rank-b.Rank, cmp.Compare(a.Name, b.Name))
	})
	for i := range before {
		board.Standings[i].CloseToNext = before[i].CloseToNext
	}
	if board.LeaderLosesTo = t.showAll(board.LeaderLosesTo); len(before) > 1 && before[1].Rank == 1 {
		board.LeaderLosesTo = nil // they are those of the first leader by name
	}
	board.Matches = slices.Clone(board.Matches)
	for i, match := range board.Matches {
		renamed := &board.Matches[i]
		renamed.Bots, renamed.Wins, renamed.Score, renamed.Error = t.showAll(match.Bots), nil, nil, nil
		for _, bot := range renamed.Bots {
			was := slices.Index(match.Bots, t.real[bot])
			renamed.Wins, renamed.Score = append(renamed.Wins, match.Wins[was]), append(renamed.Score, match.Score[was])
			renamed.Error = append(renamed.Error, match.Error[was])
		}
	}
	slices.SortFunc(board.Matches, func(a, b results.MatchResult) int { return slices.Compare(a.Bots, b.Bots) })
}

// showAll returns the shown names, sorted.
func (t *Tournament) showAll(names []string) (shown []string) {
	for _, name := range names {
		shown = append(shown, t.shown[name])
	}
	slices.Sort(shown)
	return shown
}

func (t *Tournament) notice(notice results.Notice) results.Notice {
	if t.privacy.hidesOutput() {
		notice = alias.Redact(notice)
	}
	notice.Bot = t.shown[notice.Bot]
	return notice
}

// Notice says where a bot on the Board errs.
func (t *Tournament) Notice(bot string) results.Notice {
	return t.notice(t.record.Facts.Entry(t.real[bot]).Notice())
}

// Policy returns that of a bot on the Board, or nil.
func (t *Tournament) Policy(bot string) *solver.Policy {
	if !t.HasStrategies {
		return nil
	}
	return measure.Policy(t.Board.Rules, *t.record.Facts.Entry(t.real[bot]))
}
