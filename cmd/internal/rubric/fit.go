package rubric

// Marks that fit the rules lie between what two house bots win under them.

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/cmd/internal/measure"
	"github.com/pigarena/pigarena/results"
)

// best stands for optimal play, or for hard under rules that have no solution.
const best = "best"

// ErrOrder is Fit's error for levels that turn out to be the wrong way round.
var ErrOrder = errors.New("the rubric's zero_at must be below its full_at")

// A Level is a win rate: a percentage, or else what a house bot or the best play wins, once Fit has measured that.
type Level struct {
	Percent float64 // for two players: at a larger table an even share is smaller, and it shrinks with that
	Bot     string
}

// UnmarshalText reads a number or a name.
func (l *Level) UnmarshalText(text []byte) error {
	word := strings.ToLower(strings.TrimSpace(string(text)))
	if percent, err := strconv.ParseFloat(strings.TrimSuffix(word, "%"), 64); err == nil {
		*l = Level{Percent: percent}
	} else {
		*l = Level{Bot: word}
	}
	return nil
}

// MarshalText writes a level that has not been Fit.
func (l Level) MarshalText() ([]byte, error) {
	return []byte(cmp.Or(l.Bot, fmt.Sprintf("%g%%", l.Percent))), nil
}

func (l Level) at(players int) float64 { return l.Percent * 2 / float64(players) }

func (l Level) describe(players int) string {
	switch text := fmt.Sprintf("%.3g%%", l.at(players)); l.Bot {
	case "":
		return text
	case best:
		return text + ", as the best play wins"
	default:
		return text + ", as " + l.Bot + " wins"
	}
}

// Default returns the rubric that the docs state. Its opponents are pure, so that a pure bot's grade is exact.
func Default(settings results.Settings) Rubric {
	r := Rubric{Plays: 40, Bonus: 5, Games: 4000, Opponents: classicOpponents()}
	if settings.Edition.Method().GuidesAnywhere && !isClassic(settings.Rules) {
		timid := max(1, settings.Rules.BreakEven()/2)
		plain := max(settings.Rules.BreakEven(), timid+1)
		names := []string{fmt.Sprint("hold:", timid), fmt.Sprint("hold:", plain), "hard"}
		for i := range r.Opponents {
			o := &r.Opponents[i]
			o.Bot, o.ZeroAt, o.FullAt = names[i], Level{Bot: names[0]}, Level{Bot: best}
		}
	}
	return r
}

func classicOpponents() []Opponent {
	return []Opponent{
		{"hold:10", 15, Level{Percent: 40}, Level{Percent: 65}},
		{"hold:20", 25, Level{Percent: 30}, Level{Percent: 54}},
		{"hard", 20, Level{Percent: 35}, Level{Percent: 49}},
	}
}

func isClassic(rules pig.Rules) bool {
	if rules.Variant == pig.Hog { // which for two players it is
		rules.Variant = pig.Classic
	}
	return rules == pig.Standard()
}

// Fit measures the levels that name a bot, on the dice that the students' bots get. It
// returns a warning if even the best play falls short of full marks.
func (r Rubric) Fit(ctx context.Context, settings results.Settings) (_ Rubric, warning string, _ error) {
	if isClassic(settings.Rules) && slices.Equal(r.Opponents, classicOpponents()) { // where keep-pace gets them
		return r, "", nil
	}
	type match struct{ bot, opponent string }
	known := map[match]measure.Result{}
	result := func(name, opponent string) (_ measure.Result, err error) {
		if _, isKnown := known[match{name, opponent}]; !isKnown {
			bot := measure.Strongest(settings)
			if name != best {
				bot, _ = measure.House(settings, name) // Validate has found it
			}
			known[match{name, opponent}], err = bot.Against(ctx, opponent, r.Games)
		}
		return known[match{name, opponent}], err
	}
	isOwn := !slices.Equal(r.Opponents, Default(settings).Opponents) // the default's ends meet if nobody has a choice
	r.Opponents = slices.Clone(r.Opponents)
	reached := []measure.Result{} // not nil, which is a bot that cannot play
	for i := range r.Opponents {
		o := &r.Opponents[i]
		for _, level := range []*Level{&o.ZeroAt, &o.FullAt} {
			if level.Bot == "" {
				continue
			}
			measured, err := result(level.Bot, o.Bot)
			if err != nil {
				return r, "", err
			}
			level.Percent = 100 * measured.WinRate * float64(settings.Rules.Players) / 2
		}
		if players := settings.Rules.Players; isOwn && o.ZeroAt.Percent >= o.FullAt.Percent {
			return r, "", fmt.Errorf("%w, but against %s marks would start at %s and be full at %s",
				ErrOrder, o.Bot, o.ZeroAt.describe(players), o.FullAt.describe(players))
		}
		strongest, err := result(best, o.Bot)
		if err != nil {
			return r, "", err
		}
		strongest.WinRate += strongest.Error
		reached = append(reached, strongest)
	}
	const points, slack = 100, 0.5 // a bot that is tuned to the opponents can gain a little on the best play
	if grade := Grade(r.Marks(reached, settings.Rules.Players, points), points); grade < points-slack {
		warning = fmt.Sprintf(`full marks look out of reach under these rules: the best play earns %.2f of %d `+
			`before any bonus; give the rubric's opponents full_at = "best"`, grade, points)
	}
	return r, warning, nil
}
