package solver_test

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/arena/solver"
)

// An answerer is a bot without memory. A sample is how often it has been asked the same before.
type answerer func(q solver.Question, sample int) solver.Answer

// tableOf also returns how often each question was asked.
func tableOf(rules pig.Rules, shape solver.Shape, window int, bot answerer) (*solver.Table, map[solver.Question]int) {
	asked := map[solver.Question]int{}
	return must(solver.Fill(rules, shape, window, func(questions []solver.Question, answers []solver.Answer) error {
		for i, q := range questions {
			answers[i] = bot(q, asked[q])
			asked[q]++
		}
		return nil
	})), asked
}

// drawAnswerer returns a bot that holds at some total, but not always, and may err.
func drawAnswerer(t *rapid.T, shape solver.Shape) answerer {
	seed, holdAt := rapid.Uint64().Draw(t, "seed"), rapid.IntRange(2, 14).Draw(t, "hold at")
	errors := rapid.SampledFrom([]int{3, 0, 30}).Draw(t, "errors in 100")
	return func(q solver.Question, sample int) solver.Answer {
		if !shape.ByRolls {
			q.Rolls = 0
		}
		place := uint64(sample<<24 | q.Rolls<<18 | q.Score<<12 | q.Opponent<<6 | q.TurnTotal)
		draw := int(rand.NewPCG(seed, place*0x9e3779b97f4a7c15).Uint64() % 100)
		if draw < errors {
			return solver.Errs
		}
		return solver.Answer(pig.HoldIf((q.TurnTotal >= holdAt) != (draw >= 80)))
	}
}

func drawShape(t *rapid.T, samples ...int) solver.Shape {
	return solver.Shape{ByRolls: rapid.Bool().Draw(t, "by rolls"), Samples: rapid.SampledFrom(samples).Draw(t, "samples")}
}

func drawSmallRules(t *rapid.T) pig.Rules {
	rules := drawRules(t)
	rules.Target = 2 + rules.Target/3
	return rules
}

// turnEnds follows every throw of a turn, and adds up the chance of each new score. An error is -1.
func turnEnds(rules pig.Rules, answer func(solver.Question) solver.Answer, q solver.Question, chance float64, ends map[int]float64) {
	ways := map[pig.Points]float64{}
	for throw := range 36 {
		ways[rules.Points([]int{1 + throw%6, 1 + throw/6}[:rules.Dice()])]++
	}
	for points, count := range ways {
		next, chance := q, chance*count/36
		next.TurnTotal, next.Rolls = q.TurnTotal+int(points), q.Rolls+1
		switch {
		case points == pig.LoseTurn:
			ends[q.Score] += chance
		case points == pig.LoseScore:
			ends[0] += chance
		case q.Score+next.TurnTotal >= rules.Target || answer(next) == solver.Holds:
			ends[q.Score+next.TurnTotal] += chance
		case answer(next) == solver.Errs:
			ends[-1] += chance
		default:
			turnEnds(rules, answer, next, chance, ends)
		}
	}
}

// iterate finds a's chances by value iteration. Each bot draws one of its samples for each turn.
func iterate(rules pig.Rules, bots [2]answerer, samples [2][]int) (first, second float64) {
	type state struct{ mover, score, other int }
	type move struct {
		from, to int
		chance   float64
	}
	states, certain, moves := []state{{0, 0, 0}, {1, 0, 0}}, []float64(nil), []move(nil)
	for from := 0; from < len(states); from++ {
		s, ends := states[from], map[int]float64{}
		for _, sample := range samples[s.mover] {
			answer := func(q solver.Question) solver.Answer { return bots[s.mover](q, sample) }
			start := solver.Question{Spot: solver.Spot{Score: s.score, Opponent: s.other}}
			turnEnds(rules, answer, start, 1/float64(len(samples[s.mover])), ends)
		}
		certain = append(certain, 0)
		for score, chance := range ends {
			if next := (state{1 - s.mover, s.other, score}); score >= 0 && score < rules.Target {
				if !slices.Contains(states, next) {
					states = append(states, next)
				}
				moves = append(moves, move{from, slices.Index(states, next), chance})
			} else if (score >= 0) == (s.mover == 0) {
				certain[from] += chance
			}
		}
	}
	wins := certain
	for range 200 {
		last := wins
		wins = slices.Clone(certain)
		for _, m := range moves {
			wins[m.from] += m.chance * last[m.to]
		}
	}
	return wins[0], wins[1]
}

func TestTablesGiveWhatValueIterationGives(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		rules := drawSmallRules(t)
		var bots [2]answerer
		var all [2]*solver.Turns
		var bySample [2][]*solver.Turns
		var samples [2][]int
		for i := range bots {
			shape := drawShape(t, 1, 3)
			bots[i], samples[i] = drawAnswerer(t, shape), []int{0, 1, 2}[:shape.Samples]
			table, _ := tableOf(rules, shape, 64, bots[i])
			all[i], bySample[i] = table.Turns()
			if shape.Samples > 1 { // which of its answers went to which sample is the table's choice
				bots[i] = table.Answer
			}
		}
		first, second, ok := solver.Pair(all[0], all[1])
		if !ok {
			t.Fatal("the pairing was not computed")
		}
		wantFirst, wantSecond := iterate(rules, bots, samples)
		near(t, "the chance when first", first, wantFirst, 1e-9)
		near(t, "the chance when second", second, wantSecond, 1e-9)
		last := len(samples[0]) - 1
		wantFirst, wantSecond = iterate(rules, bots, [2][]int{{last}, {0}})
		near(t, "the share by one sample", solver.Share(bySample[0][last], bySample[1][0]), (wantFirst+wantSecond)/2, 1e-9)
	})
}

func TestATableKeepsItsAnswersAndSurvivesItsEncoding(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		rules, shape := drawSmallRules(t), drawShape(t, 1, 8)
		drawn := drawAnswerer(t, shape)
		bot := func(q solver.Question, _ int) solver.Answer { return drawn(q, 0) }
		table, asked := tableOf(rules, shape, 7, bot)
		encoded := table.Bytes()
		read, err := solver.ReadTable(rules, bytes.Clone(encoded))
		if err != nil || read.Shape != table.Shape || !bytes.Equal(read.Bytes(), encoded) {
			t.Fatalf("the table does not come back: %v", err)
		}
		errs := false
		for q, times := range asked {
			errs = errs || bot(q, 0) == solver.Errs
			if got := read.Answer(q, shape.Samples-1); got != bot(q, 0) || times > shape.Samples {
				t.Fatalf("%+v was asked %d times and answered %d, but the table has %d", q, times, bot(q, 0), got)
			}
		}
		if read.Errs() != errs || (read.Policy() == nil) != (errs || read.ByRolls || shape.Samples > 1) {
			t.Errorf("it errs: %t, but the table says %t, and has the policy %v", errs, read.Errs(), read.Policy())
		}
		if wider, _ := tableOf(rules, shape, 500, bot); !bytes.Equal(wider.Bytes(), encoded) {
			t.Error("the window changes the table")
		}
	})
}

func TestRollsAreKeptOnlyIfTheyMatter(t *testing.T) {
	t.Parallel()
	rules, odd := twoPlayers(pig.Classic, 20), solver.Question{Spot: solver.Spot{Score: 9, Opponent: 4, TurnTotal: 6}, Rolls: 3}
	for _, there := range []solver.Answer{solver.Rolls, solver.Holds, solver.Errs} {
		table, _ := tableOf(rules, solver.Shape{ByRolls: true, Samples: 1}, 64, func(q solver.Question, _ int) solver.Answer {
			if q == odd {
				return there
			}
			return solver.Answer(holdAt(9)(q.Spot))
		})
		if table.ByRolls != (there != solver.Rolls) || table.Answer(odd, 0) != there {
			t.Errorf("with the answer %d in one position the table is %+v", there, table.Shape)
		} else if !table.ByRolls && !bytes.Equal(table.Policy().Bytes(), policyOf(rules, holdAt(9)).Bytes()) {
			t.Error("the policy is not the one that Tabulate gives")
		}
	}
}

func TestFillStopsAtWhatItCannotDo(t *testing.T) {
	t.Parallel()
	stop, shape := errors.New("stop"), solver.Shape{ByRolls: true, Samples: 8}
	bold := func(_ []solver.Question, answers []solver.Answer) error { clear(answers); return nil }
	if _, err := solver.Fill(twoPlayers(pig.Classic, solver.MaxTarget), shape, 64, bold); !errors.Is(err, solver.ErrLargeTable) {
		t.Errorf("a huge table gives %v", err)
	}
	if _, err := solver.Fill(pig.Standard(), shape, 64, func([]solver.Question, []solver.Answer) error { return stop }); !errors.Is(err, stop) {
		t.Errorf("a failing bot gives %v", err)
	}
	small, _ := tableOf(twoPlayers(pig.Classic, 5), shape, 64, func(solver.Question, int) solver.Answer { return solver.Holds })
	for _, rules := range []pig.Rules{{Target: 5, Players: 3}, {Target: 251, Players: 2}} {
		_, fillErr := solver.Fill(rules, shape, 64, bold)
		if _, readErr := solver.ReadTable(rules, small.Bytes()); fillErr == nil || readErr == nil {
			t.Errorf("%+v gives %v and %v", rules, fillErr, readErr)
		}
	}
}

func erringTable(rules pig.Rules, shape solver.Shape) []byte {
	table, _ := tableOf(rules, shape, 64, func(q solver.Question, sample int) solver.Answer {
		return solver.Answer((q.TurnTotal + q.Rolls + sample) % 3)
	})
	return table.Bytes()
}

func TestADamagedTableIsRefused(t *testing.T) {
	t.Parallel()
	rules := twoPlayers(pig.Classic, 9)
	sound := erringTable(rules, solver.Shape{ByRolls: true, Samples: 2})
	damaged := [][]byte{append(bytes.Clone(sound), 0), {0, 0, 1}, {1, 1, 0}, erringTable(twoPlayers(pig.Classic, 10), solver.Shape{Samples: 1})}
	for length := range sound {
		damaged = append(damaged, sound[:length])
	}
	for _, edit := range [][2]byte{{0, 0}, {0, 2}, {1, 1}, {1, 3}, {2, 1}, {2, 255}, {3, 0}, {3, 3}} {
		damaged = append(damaged, bytes.Clone(sound))
		damaged[len(damaged)-1][edit[0]] = edit[1]
	}
	for _, encoded := range damaged {
		if _, err := solver.ReadTable(rules, encoded); err == nil {
			t.Errorf("%d bytes that start with %.4x are read", len(encoded), encoded)
		}
	}
}

// A record's table may hold any bits, also in positions that no bot is asked about.
func FuzzReadTable(f *testing.F) {
	rulesOf := func(variant uint8) pig.Rules { return twoPlayers(pig.Variant(variant%4), 7) }
	for variant := range uint8(4) {
		encoded := erringTable(rulesOf(variant), solver.Shape{ByRolls: variant%2 == 0, Samples: 1 + int(variant)/2})
		f.Add(variant, encoded)
		f.Add(variant, slices.Concat([]byte{0, 1, 1, 2}, bytes.Repeat([]byte{0xff >> variant}, 2*7*7)))
	}
	f.Fuzz(func(t *testing.T, variant uint8, encoded []byte) {
		table, err := solver.ReadTable(rulesOf(variant), bytes.Clone(encoded))
		if err != nil {
			return
		}
		if !bytes.Equal(table.Bytes(), encoded) {
			t.Fatal("the table does not come back")
		}
		all, bySample := table.Turns()
		other := policyOf(rulesOf(variant), holdAt(4)).Turns()
		for _, turns := range append(bySample, all) {
			near(t, "a share", solver.Share(turns, other), 0.5, 0.5+1e-6)
			near(t, "the sum of the two shares", solver.Share(turns, other)+solver.Share(other, turns), 1, 1e-6)
		}
	})
}
