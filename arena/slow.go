package arena

// A slow bot must not hold up the others. Work that one turns out to be in is set aside, and
// done last; since a batch and an admission are values, doing them again changes no result.

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/pigarena/pigarena/arena/internal/admit"
	"github.com/pigarena/pigarena/arena/internal/engine"
	"github.com/pigarena/pigarena/results"
)

const (
	// A bot is slow once it has taken so long in all, and so long for each answer.
	slowInAll, slowPerAnswer = 1500 * time.Millisecond, 250 * time.Microsecond
	// Work is looked at after it has lasted so long, and then so often.
	firstLook, nextLook = 2 * time.Second, 500 * time.Millisecond
	// A notice is given for so long a delay or, while the delay is unknown, for so long an answer.
	worthTelling, crawling = 20 * time.Second, 2 * time.Millisecond
)

var errSetAside = errors.New("set aside for a slow bot")

// slowness returns a slow bot's time for each answer, with its starts and faults, or else 0.
func slowness(account *engine.Account) time.Duration {
	if account == nil || account.Closed() || account.Spent() < slowInAll {
		return 0
	}
	if each := account.Spent() / time.Duration(account.Answers()+1); each > slowPerAnswer {
		return each
	}
	return 0
}

// slowness adds up that of the table's bots that are asked.
func (t *table) slowness() (sum time.Duration) {
	for _, bot := range t.bots {
		if bot.Policy == nil {
			sum += slowness(bot.Account)
		}
	}
	return sum
}

// watched does the work, and calls look now and then if it lasts. If that says so, it ends with errSetAside.
func watched(ctx context.Context, look func() (setAside bool), work func(context.Context) error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	looked := make(chan struct{})
	timer := time.AfterFunc(firstLook, func() {
		defer close(looked)
		for ticks := time.Tick(nextLook); !look(); {
			select {
			case <-ticks:
			case <-ctx.Done():
				return
			}
		}
		cancel(errSetAside)
	})
	err := work(ctx)
	if cancel(nil); !timer.Stop() {
		<-looked
	}
	return err
}

// A workload is what one bot that is asked has to play.
type workload struct {
	account        *engine.Account
	games, batches int   // that are left
	played, asked  int   // the games and answers of its finished batches
	before         int64 // its answers before any of them
}

// A forecast says how long slow bots will still take. The run's lock guards it.
type forecast struct {
	loads   map[string]*workload
	workers int
	perGame float64 // the answers of a usual bot
}

func (r *run) newForecast(ctx context.Context, workers int) (_ *forecast, err error) {
	f := &forecast{loads: map[string]*workload{}, workers: workers}
	for _, bot := range r.bots {
		if bot.Policy == nil && bot.Account != nil {
			f.loads[bot.Name] = &workload{account: bot.Account, before: bot.Account.Answers()}
		}
	}
	if len(f.loads) == 0 {
		return f, nil
	}
	for round := range r.openRanges {
		for _, name := range round.table.Table {
			if load := f.loads[name]; load != nil && round.earlier == nil {
				load.games += round.deals * len(round.table.Table)
				load.batches += len(round.table.Table)
			}
		}
	}
	f.perGame, err = admit.AnswersPerGame(ctx, r.Settings)
	return f, err
}

func (f *forecast) book(batch *engine.Played) {
	for seat, bot := range batch.Seats {
		if load := f.loads[batch.Table[bot]]; load != nil {
			load.games, load.batches = load.games-batch.Deals, load.batches-1
			if batch.Asked != nil {
				load.played, load.asked = load.played+batch.Deals, load.asked+batch.Asked[seat]
			}
		}
	}
}

// left returns how long a bot will take if it has the workers to itself, or 0 if it is not slow or nothing is known.
func (f *forecast) left(bot string) time.Duration {
	const usualGames = 20 // what the usual bot counts for beside this one's own games
	load := f.loads[bot]
	if load == nil || load.batches == 0 || slowness(load.account) == 0 {
		return 0
	}
	perAnswer, perStart := load.account.Pace()
	perGame := (usualGames*f.perGame + float64(load.asked)) / float64(usualGames+load.played)
	underWay := float64(load.account.Answers()-load.before) - float64(load.asked)
	answers := max(perGame*float64(load.games)-underWay, perGame*float64(load.games)/100)
	left := answers*float64(perAnswer) + float64(max(load.batches-f.workers, 0))*float64(perStart)
	return load.account.WithinBudget(time.Duration(min(left, 1e18))) / time.Duration(min(f.workers, load.batches))
}

// lookAt tells who holds up a table that has been playing for a while, and for how long.
func (r *run) lookAt(t *table, m *meter) {
	r.mu.Lock()
	defer r.mu.Unlock()
	var all, most time.Duration
	var slowest string
	for name := range r.forecast.loads {
		left := r.forecast.left(name)
		if all += left; left > most {
			most, slowest = left, name
		}
	}
	if r.afterRound != nil { // then play may stop at any time
		m.holdUp(slowest, 0)
		return
	}
	m.holdUp(slowest, all)
	consequence := "its games will take about "
	if len(r.all) > 1 {
		consequence = "its games come last, and will take about "
	}
	for _, bot := range t.bots {
		if left := r.forecast.left(bot.Name); left >= worthTelling {
			r.tellOfSlow(bot.Name, "games", consequence+roughly(left))
		}
	}
}

// tellOfSlow does so once for each bot and topic. The caller holds the lock.
func (r *run) tellOfSlow(bot, topic, consequence string) {
	notice := results.Notice{Kind: results.Slow, Bot: bot, Message: "is slow"}
	if perAnswer, perStart := r.accounts.Of(bot).Pace(); perAnswer > slowPerAnswer {
		notice.Message += fmt.Sprintf(", at %v a decision", perAnswer.Round(100*time.Microsecond))
	} else if perStart > time.Second {
		notice.Message += fmt.Sprintf(", at %v a start", perStart.Round(100*time.Millisecond))
	}
	notice.Message += ": " + consequence
	if r.Settings.Limits.Budget == 0 && !r.PrefersGames {
		notice.Fix, notice.Setting = "to bound that, give each bot a time budget", "time-budget"
	}
	r.notifyOnce(results.Notice{Kind: results.Slow, Bot: bot, Message: topic}, notice)
}

func roughly(d time.Duration) string {
	const twoDays = 48 * time.Hour
	if d >= time.Hour && d < twoDays { // where the library would round to whole hours or to one day
		return humanize.FtoaWithDigits(d.Hours(), 1) + " hours"
	}
	return strings.TrimSpace(humanize.RelTime(time.Time{}, time.Time{}.Add(max(d, time.Second)), "", ""))
}
