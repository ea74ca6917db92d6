package measure

import (
	"context"
	"math"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/bots"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

func settingsFor(players int) results.Settings {
	return results.NewSettings(pig.Rules{Variant: pig.Classic, Target: 100, Players: players}, "1")
}

// admitted returns a bot as a tournament would have settled it.
func admitted(t *testing.T, settings results.Settings, name string, bot protocol.Bot) Bot {
	t.Helper()
	entrant := arena.InProcess(name, bot)
	table, err := Table(settings, entrant, "easy")
	if err != nil {
		t.Fatal(err)
	}
	entries, err := table.Admit(t.Context())
	for _, entry := range entries {
		if entry.Name == name {
			return Bot{Settings: settings, Entry: entry, Live: entrant.Launcher}
		}
	}
	t.Fatal("not admitted:", err)
	return Bot{}
}

func houseIn(t *testing.T, spec string, mode protocol.Mode) protocol.Bot {
	t.Helper()
	bot, err := bots.House(spec)
	if err != nil {
		t.Fatal(err)
	}
	bot.Mode = mode
	return bot
}

func against(t *testing.T, bot Bot, house string, games int) Result {
	t.Helper()
	result, err := bot.Against(t.Context(), house, games)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// The mean of 0.543482422 and 0.479966084, which value iteration gives for the two seats.
const hold25AgainstHold20 = 0.511724253

func TestAPureBotsWinRateIsExact(t *testing.T) {
	t.Parallel()
	got := against(t, admitted(t, settingsFor(2), "ann", houseIn(t, "hold:25", protocol.Pure)), "hold:20", 2)
	if !got.Exact || math.Abs(got.WinRate-hold25AgainstHold20) > 1e-6 {
		t.Errorf("got %+v, want exactly %v", got, hold25AgainstHold20)
	}
}

func TestOtherBotsWinRatesHaveLittleLuck(t *testing.T) {
	t.Parallel()
	if testing.Short() {
		t.Skip("solves the whole game")
	}
	got := against(t, admitted(t, settingsFor(2), "ann", houseIn(t, "hold:25", protocol.Interleaved)), "hold:20", 4000)
	// Plain wins would have an error of 0.015.
	if got.Exact || got.Error > 0.005 || math.Abs(got.WinRate-hold25AgainstHold20) > 2*got.Error {
		t.Errorf("got %+v, want close to %v", got, hold25AgainstHold20)
	}
}

func TestBotsThatPlayAlikeGetTheSameResult(t *testing.T) {
	t.Parallel()
	settings := settingsFor(3)
	ann := against(t, admitted(t, settings, "ann", houseIn(t, "hold:25", protocol.Pure)), "hold:10", 300)
	zed := against(t, admitted(t, settings, "zed", houseIn(t, "hold:25", protocol.Sequential)), "hold:10", 300)
	if diff := cmp.Diff(ann, zed); diff != "" || ann.WinRate < 0.4 {
		t.Errorf("ann has %+v, and zed differs by:\n%s", ann, diff)
	}
}

type crasher struct{}

func (crasher) Launch(context.Context, protocol.Hello, results.Limits) (arena.Player, error) {
	return nil, &results.Fault{Kind: results.Crash, Message: "crashed"}
}

func TestLikenesses(t *testing.T) {
	t.Parallel()
	settings := settingsFor(2)
	holdAt := func(usually, atTheExtreme int) protocol.Bot {
		return protocol.PureBot(func(p pig.Position) pig.Action {
			if p.Score == 0 && p.Opponents[0] == 99 { // the test games never get here
				return pig.HoldIf(p.TurnTotal >= atTheExtreme)
			}
			return pig.HoldIf(p.TurnTotal >= usually-p.Score/10)
		})
	}
	field := []Bot{
		admitted(t, settings, "lazy", houseIn(t, "hold:10", protocol.Pure)),
		admitted(t, settings, "twin 1", holdAt(24, 20)),
		admitted(t, settings, "original", holdAt(27, 20)),
		admitted(t, settings, "twin 2", holdAt(24, 20)),
		admitted(t, settings, "differs in its table", holdAt(24, 30)),
		admitted(t, settings, "reader", houseIn(t, "keep-pace", protocol.Interleaved)),
		admitted(t, settings, "lazy too", houseIn(t, "hold:10", protocol.Sequential)),
		{Settings: settings, Entry: results.Entry{Name: "broken 1", Mode: protocol.Sequential}, Live: crasher{}},
		{Settings: settings, Entry: results.Entry{Name: "broken 2", Mode: protocol.Sequential}, Live: crasher{}},
	}
	got, _, err := Likenesses(t.Context(), field, 2)
	want := []Likeness{
		{Bots: []string{"twin 1", "twin 2"}},
		{Bots: []string{"lazy", "lazy too"}, House: "hold:10", Starter: true},
		{Bots: []string{"reader"}, House: "keep-pace"},
	}
	if diff := cmp.Diff(want, got); diff != "" || err != nil {
		t.Errorf("error %v; likenesses (-want +got):\n%s", err, diff)
	}
}

func TestACopyWithOneConstantChangedIsItsOriginalsNearestNeighbour(t *testing.T) {
	t.Parallel()
	settings := settingsFor(2)
	formula := func(base, divisor int) protocol.Bot {
		return protocol.PureBot(func(p pig.Position) pig.Action {
			return pig.HoldIf(p.TurnTotal >= base+(p.Opponents[0]-p.Score)/divisor || p.Score+p.TurnTotal >= 100)
		})
	}
	field := []Bot{
		admitted(t, settings, "original", formula(23, 4)),
		admitted(t, settings, "plain", houseIn(t, "hold:23", protocol.Sequential)),
		admitted(t, settings, "plain too", houseIn(t, "hold:23", protocol.Pure)),
		admitted(t, settings, "counter", houseIn(t, "rolls:5", protocol.Interleaved)),
		admitted(t, settings, "copy", formula(24, 4)),
		{Settings: settings, Entry: results.Entry{Name: "broken", Mode: protocol.Sequential}, Live: crasher{}},
	}
	_, got, err := Likenesses(t.Context(), field, 2)
	if err != nil || len(got) != 5 {
		t.Fatalf("got %v, %v; want one for each bot that plays", got, err)
	}
	alike := got[2].Alike
	want := []Neighbour{{"plain", "plain too", 1}, {"plain too", "plain", 1}, {"copy", "original", alike}, {"original", "copy", alike}}
	if !cmp.Equal(want, got[:4]) || alike < 0.96 || alike == 1 || got[4].Alike > 0.93 {
		t.Errorf("got %v", got)
	}
}

func TestAMarkChargesAFaultOneGameInEveryEdition(t *testing.T) {
	t.Parallel()
	crasher := protocol.PureBot(func(p pig.Position) pig.Action {
		if p.Score > 60 && p.Score == p.Opponents[0] {
			panic("on purpose")
		}
		return pig.HoldIf(p.TurnTotal >= 20)
	})
	for _, edition := range []results.Edition{1, 2} {
		bot, err := admitted(t, settingsFor(2).InEdition(edition), "crasher", crasher).Tabulated(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		for _, games := range []int{200, 4000} {
			got := against(t, bot, "hold:20", games)
			if math.Abs(got.WinRate-0.469316340) > 1.5*got.Error+1e-8 || got.Exact != (edition == 2) {
				t.Errorf("in edition %d it wins %v", edition, got)
			}
		}
	}
}

func TestAPastedPolicyIsNoticedHoweverItIsDressed(t *testing.T) {
	t.Parallel()
	for _, final := range []bool{false, true} {
		settings := results.NewSettings(pig.Rules{Target: 60, Players: 2, FinalRound: final}, "1")
		optimal := houseIn(t, "optimal", protocol.Pure)
		tweaked := protocol.Bot{Mode: protocol.Pure, New: func(h protocol.Hello) (protocol.Strategy, error) {
			best, err := optimal.New(h)
			return protocol.StrategyFunc(func(r protocol.Request) pig.Action {
				return pig.HoldIf(best.Decide(r) == pig.Hold || (r.Score == 0 && r.Opponents[0] == 0 && r.TurnTotal == 20))
			}), err
		}}
		near, err := NearOptimal(t.Context(), []Bot{
			admitted(t, settings, "tweaked", tweaked), admitted(t, settings, "honest", houseIn(t, "hold:20", protocol.Pure)),
			admitted(t, settings, "coy", houseIn(t, "optimal", protocol.Sequential)), admitted(t, settings, "coin", houseIn(t, "random", protocol.Interleaved)),
		}, 0)
		if err != nil || len(near) != 2 || near[0].Name != "coy" || near[1].Name != "tweaked" || near[1].Result.Exact == final {
			t.Errorf("%v: got %+v, %v", settings.Rules, near, err)
		}
	}
	if near, err := NearOptimal(t.Context(), []Bot{admitted(t, settingsFor(3), "hard", houseIn(t, "hard", protocol.Pure))}, 0); near != nil || err != nil {
		t.Errorf("for three players: %+v, %v", near, err)
	}
}
