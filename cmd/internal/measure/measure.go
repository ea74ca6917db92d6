// Package measure plays one admitted bot against house bots, apart from any field.
package measure

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/dustin/go-humanize/english"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/arena/solver"
	"github.com/pigarena/pigarena/bots"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

// Name is what every bot plays under, so that bots which play alike get the same dice.
const Name = "bot"

// A Bot is one whose mode has been settled.
type Bot struct {
	Settings results.Settings
	Entry    results.Entry
	Live     arena.Launcher // not needed if the entry has a policy
	Workers  int            // as in arena.Tournament
}

// House returns a house bot, to be measured as any other. Each measurement admits it.
func House(settings results.Settings, house string) (Bot, error) {
	bot, err := bots.House(house)
	return Bot{Settings: settings, Live: arena.InProcess(Name, bot).Launcher}, err
}

// Strongest returns the best play that is known under the rules, whatever the edition.
func Strongest(settings results.Settings) Bot {
	hard, _ := bots.House("hard") // which there is
	latest := protocol.Bot{Mode: hard.Mode, New: func(hello protocol.Hello) (protocol.Strategy, error) {
		hello.Edition = int(results.LatestEdition)
		return hard.New(hello)
	}}
	return Bot{Settings: settings, Live: arena.InProcess(Name, latest).Launcher}
}

// Table seats the bot against a house bot, in its settled mode, or playing from its policy if it has one.
func (b Bot) Table(house string) (arena.Tournament, error) {
	entrant, err := b.entrant()
	t, unknown := Table(b.Settings, entrant, house)
	t.Workers = b.Workers
	return t, cmp.Or(err, unknown)
}

// MayHaveTable reports whether the bot lacks a table of its answers only because its tournament needed none.
func (b Bot) MayHaveTable() bool {
	e := b.Entry
	isOpen := e.Found == "" && e.Mode == protocol.Interleaved && b.Settings.Edition.Method().TestsPromises
	isOpen = isOpen || (e.Mode == protocol.Pure && b.Settings.Rules.FinalRound)
	forgets := e.Found == results.OnScores || e.Found == results.OnRolls || e.Found == results.OnChance
	return (isOpen || forgets) && e.Answers() == nil && b.Settings.Scoring != results.Exact &&
		arena.BestScoring(b.Settings) == results.Exact
}

// Tabulated returns the bot with a table of its answers, if it MayHaveTable and turns out to.
func (b Bot) Tabulated(ctx context.Context) (Bot, error) {
	if !b.MayHaveTable() {
		return b, nil
	}
	b.Settings.Scoring = results.Exact
	entry, err := Admit(ctx, b.Settings, b.Live, nil)
	if errors.Is(err, arena.ErrTooFewBots) {
		return b, nil // its games will tell
	}
	entry.Name = b.Entry.Name
	b.Entry = entry
	return b, err
}

// Admit tries a bot as a tournament would. One that cannot play gives arena.ErrTooFewBots. progress may be nil.
func Admit(ctx context.Context, settings results.Settings, bot arena.Launcher,
	progress func(arena.Progress)) (results.Entry, error) {
	t, err := Table(settings, arena.Entrant{Name: Name, Launcher: bot}, "easy")
	if err != nil {
		return results.Entry{}, err
	}
	t.Progress = progress
	entries, err := t.Admit(ctx)
	if err != nil {
		return results.Entry{}, err
	}
	return entries[slices.IndexFunc(entries, func(e results.Entry) bool { return e.Name == Name })], nil
}

// Verdict is Admit, except that a bot which cannot play gets an entry that says why.
func Verdict(ctx context.Context, settings results.Settings, bot arena.Launcher) (entry results.Entry, _ error) {
	t, err := Table(settings, arena.Entrant{Name: Name, Launcher: bot}, "easy")
	if err != nil {
		return entry, err
	}
	t.Workers, t.Admitted = 1, func(e results.Entry) {
		if e.Name == Name {
			entry = e
		}
	}
	if _, err = t.Admit(ctx); errors.Is(err, arena.ErrTooFewBots) {
		err = nil
	}
	return entry, err
}

// Exclusion tries a bot as a tournament would, and says why it cannot play. The notice is empty if it can.
func Exclusion(ctx context.Context, settings results.Settings, bot arena.Launcher) (results.Notice, error) {
	settings.Scoring = results.Wins // which asks the bot no more than its trial games do
	entry, err := Verdict(ctx, settings, bot)
	if entry.Excluded == "" {
		return results.Notice{}, err
	}
	return entry.Notice(), err
}

func (b Bot) entrant() (arena.Entrant, error) {
	// Where promises are tested, another admission would be another inquiry.
	isSettled := b.Entry.Found != "" || (b.Entry.Mode != "" && b.Settings.Edition.Method().TestsPromises)
	if b.Entry.Policy == nil && (isSettled || b.Entry.Table != nil) {
		return arena.Entrant{Name: Name, Launcher: b.Live, Known: &b.Entry}, nil
	}
	if b.Entry.Policy == nil {
		mode := b.Entry.Mode
		if mode == protocol.Pure {
			mode = protocol.Interleaved // which plays the same, and spares testing the promise again
		}
		return arena.Entrant{Name: Name, Launcher: Proxy{Launcher: b.Live, Mode: mode}}, nil
	}
	policy, err := solver.ReadPolicy(b.Settings.Rules, b.Entry.Policy)
	return arena.InProcess(Name, protocol.PureBot(func(p pig.Position) pig.Action {
		return policy.Action(solver.Spot{Score: p.Score, Opponent: p.Opponents[0], TurnTotal: p.TurnTotal})
	})), err
}

// A Proxy launches a bot's players, and stands between them and the arena.
type Proxy struct {
	arena.Launcher
	Mode protocol.Mode // if set, replaces their promise
	// Note, if set, is told how each start and each wave of decisions went.
	Note func(player arena.Player, decisions int, err error)

	choices *choices // if set, keeps those of a bot that plays one game at a time
}

// Launch implements arena.Launcher.
func (l Proxy) Launch(ctx context.Context, hello protocol.Hello, limits results.Limits) (arena.Player, error) {
	player, err := l.Launcher.Launch(ctx, hello, limits)
	if l.Note != nil {
		l.Note(player, 0, err)
	}
	if l.choices != nil {
		l.choices.isInGame = false
	}
	if err != nil {
		return nil, err
	}
	return proxied{player, l}, nil
}

type proxied struct {
	arena.Player
	proxy Proxy
}

// Unwrap lets the arena see what the bot said in its ready.
func (p proxied) Unwrap() arena.Player { return p.Player }

func (p proxied) Mode() protocol.Mode { return cmp.Or(p.proxy.Mode, p.Player.Mode()) }

func (p proxied) Decide(requests []protocol.Request, actions []pig.Action) error {
	err := p.Player.Decide(requests, actions)
	if p.proxy.Note != nil {
		p.proxy.Note(p.Player, len(requests), err)
	}
	if p.proxy.choices != nil && err == nil {
		p.proxy.choices.add(requests, actions)
	}
	return err
}

// Table returns a tournament of one table: the bot first, and a house bot in every other seat.
func Table(settings results.Settings, bot arena.Entrant, house string) (arena.Tournament, error) {
	opponent, err := bots.House(house)
	t := arena.Tournament{Settings: settings, Entrants: []arena.Entrant{bot}}
	t.Settings.Tables = 0
	for seat := 1; seat < settings.Rules.Players; seat++ {
		rival := fmt.Sprintf("%s in seat %d", house, seat)
		if settings.Rules.Players == 2 && house != bot.Name {
			rival = house
		}
		t.Entrants = append(t.Entrants, arena.InProcess(rival, opponent))
	}
	return t, err
}

// A Result is a bot's showing against one house bot.
type Result struct {
	Opponent string           `json:"opponent"`
	WinRate  float64          `json:"win_rate"` // exact or luck-adjusted where the edition can
	Error    float64          `json:"error"`    // the half-width of its 95% interval
	Exact    bool             `json:"exact"`
	Sampled  bool             `json:"sampled,omitempty"` // computed from a random bot's table, with no games
	Games    int              `json:"games"`
	Wins     int              `json:"wins"`
	Faults   int64            `json:"faults"`
	Notices  []results.Notice `json:"-"`                  // of the faults
	Warnings []string         `json:"warnings,omitempty"` // the same, each on one line
}

func (r Result) String() string {
	if r.Exact {
		return fmt.Sprintf("%.1f%% against %s (exact)", 100*r.WinRate, r.Opponent)
	}
	how := english.Plural(r.Games, "game", "")
	if r.Sampled {
		how = "from a sample of its answers"
	}
	return fmt.Sprintf("%.1f%% ± %s against %s (%s)", 100*r.WinRate, results.Margin(100*r.Error, 1), r.Opponent, how)
}

// Against measures the bot against a house bot, taking out as much luck as the rules allow.
func (b Bot) Against(ctx context.Context, house string, games int) (Result, error) {
	result := Result{Opponent: house}
	t, err := b.Table(house)
	if err != nil {
		return result, err
	}
	t.Settings.Games, t.Settings.Scoring = games, arena.BestScoring(b.Settings)
	return result.of(ctx, t)
}

// of returns the result with the figures of a tournament of one table.
func (r Result) of(ctx context.Context, t arena.Tournament) (Result, error) {
	t.Settings.Limits.MaxFaults = results.AnyFaults // in any edition, or a mark would fall with the number of games
	t.Notify = func(n results.Notice) {
		if n.Kind != results.Slow {
			r.Notices, r.Warnings = append(r.Notices, n), append(r.Warnings, "The "+n.String())
		}
	}
	board, err := t.Run(ctx)
	if errors.Is(err, arena.ErrTooFewBots) {
		r.Faults = 1 // it was admitted once, but failed its trial games this time
		return r, nil
	} else if err != nil {
		return r, err
	}
	match := board.Matches[0]
	i := slices.Index(match.Bots, Name)
	r.WinRate, r.Error, r.Wins = match.Score[i], match.Error[i], match.Wins[i]
	for _, standing := range board.Standings {
		r.Faults += standing.Faults
	}
	r.Exact, r.Sampled, r.Games = match.Exact, match.Sampled, match.Games
	return r, nil
}
