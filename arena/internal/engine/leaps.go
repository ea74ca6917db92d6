package engine

// The fast path's dice, as the paths that fastpath.go describes.

import (
	"crypto/aes"
	"encoding/binary"
	"math/bits"

	"github.com/pigarena/pigarena/arena/pig"
)

const (
	stretch = aes.BlockSize / 2
	// longestPath is within the bits that bitsFrom gives.
	longestPath = 56
)

// A leap is some rolls in a row.
type leap struct {
	path uint64
	// end has the bit of the total that they end at, or none if they lose the turn. wipes is 0 unless that wipes.
	end, wipes uint64
}

// fastDice turns bytes into leaps.
type fastDice struct {
	runner
	blocks run
	leaps  [len(run{})]leap
	stops  [2]*stops // by seat, if both have a policy and no luck is measured
	warmth uint64    // keeps the compiler from dropping the reads that warm them
	// strides has, for the byte of one die, the factor that moves a bit on by its points.
	// A 1 clears the bit, and a byte that is skipped leaves it.
	strides [256]uint8
	// pairs has the same for the bytes of two dice, at the sum of their places. A skipped byte's is past all throws.
	places [2][256]uint8
	pairs  [256]struct{ stride, wipes uint32 }
}

const (
	skippedPlace = 64
	// unfairBytes is how many of a byte's highest values a die of six sides skips.
	unfairBytes = 256 % 6
)

func (j *Job) newFastDice(c *cup) *fastDice {
	const worthStops = 100 // deals
	f, target := &fastDice{runner: newRunner(c, j.Key)}, j.Settings.Rules.Target
	if !j.RunsBots() && j.Solution == nil && target < stopRow && j.Header.Deals >= worthStops {
		for seat, bot := range j.Bots {
			bot.stopsOnce.Do(func() { bot.stops = stopsOf(bot.Policy, target) })
			f.stops[seat] = bot.stops
			f.warmth += bot.stops.warm(target)
		}
	}
	for t, throw := range c.throws {
		if throw.Points > 0 {
			f.pairs[t].stride = 1 << throw.Points
		} else if throw.Points == pig.LoseScore {
			f.pairs[t].wipes = 1
		}
	}
	for b, digit := range c.digits {
		if digit == skipped {
			f.strides[b], f.places[0][b], f.places[1][b] = 1, skippedPlace, skippedPlace
		} else {
			f.strides[b] = uint8(f.pairs[digit].stride)
			f.places[0][b], f.places[1][b] = digit*uint8(len(c.faces)), digit
		}
	}
	return f
}

// startLeaps makes the first leap of each turn of a run. They do not wait for each other, as the turns must.
func (f *fastDice) startLeaps(deal, turn int) {
	f.startRun(&f.blocks, deal, turn)
	if f.dice == 2 {
		f.leapByPairs()
		return
	}
	strides := &f.strides
	for i := range f.blocks {
		dice := &f.blocks[i]
		a := uint64(strides[dice[0]])
		b := a * uint64(strides[dice[1]])
		c := b * uint64(strides[dice[2]])
		d := c * uint64(strides[dice[3]])
		e := d * uint64(strides[dice[4]])
		g := e * uint64(strides[dice[5]])
		h := g * uint64(strides[dice[6]])
		k := h * uint64(strides[dice[7]])
		f.leaps[i] = leap{path: (a | b | c | d | e | g | h | k) &^ 1, end: k}
	}
}

func (f *fastDice) leapByPairs() {
	for i := range f.blocks {
		dice := &f.blocks[i]
		p, q, r, s := f.pair(dice, 0), f.pair(dice, 2), f.pair(dice, 4), f.pair(dice, 6)
		if p|q|r|s >= skippedPlace {
			putSkippedLast(dice)
			p, q, r, s = f.pair(dice, 0), f.pair(dice, 2), f.pair(dice, 4), f.pair(dice, 6)
		}
		a := uint64(f.pairs[p].stride)
		b := a * uint64(f.pairs[q].stride)
		c := b * uint64(f.pairs[r].stride)
		past, d := bits.Mul64(c, uint64(f.pairs[s].stride))
		wipes := uint64(f.pairs[p].wipes) | a*uint64(f.pairs[q].wipes) | b*uint64(f.pairs[r].wipes) |
			c*uint64(f.pairs[s].wipes)
		f.leaps[i] = leap{a | b | c | d, d, wipes}
		// A second skipped byte shifts the pairs, and Big Pig's doubles can pass the last bit: three only if two
		// pass 40.
		if uint64(p|q|r|s)/skippedPlace|b>>40|past|(c|d)>>longestPath != 0 {
			f.leaps[i] = leap{end: 1}
		}
	}
}

func (f *fastDice) pair(dice *[aes.BlockSize]byte, at int) uint8 {
	return f.places[0][dice[at]] + f.places[1][dice[at+1]]
}

// putSkippedLast moves the first skipped byte of a stretch to the end of its block, which keeps the dice and their
// order. One turn in eight has such a byte, and it would shift the pairs.
func putSkippedLast(dice *[aes.BlockSize]byte) {
	low, high := binary.LittleEndian.Uint64(dice[:stretch]), binary.LittleEndian.Uint64(dice[stretch:])
	const ones, tops = 0x0101010101010101, 0x8080808080808080
	skips := (low&^tops + ones*unfairBytes) & low & tops
	before := (skips&-skips)>>7 - 1
	binary.LittleEndian.PutUint64(dice[:stretch], low&before|(low>>8|high<<56)&^before)
	binary.LittleEndian.PutUint64(dice[stretch:], high>>8|0xff<<56)
}

// roll makes the next leap of a turn, of one roll.
func (f *fastDice) roll() leap {
	switch points := f.throws[f.throw(&f.turn)].Points; points {
	case pig.LoseTurn:
		return leap{}
	case pig.LoseScore:
		return leap{wipes: 1}
	default:
		return leap{path: 1 << points, end: 1 << points}
	}
}
