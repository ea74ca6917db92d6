package engine

// The fast path's dice, as the paths that fastpath.go describes.

import (
	"crypto/aes"
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/pigarena/pigarena/arena/pig"
)

const (
	stretch = aes.BlockSize / 2
	// longestPath is within the bits that bitsFrom gives.
	longestPath = 56
	// mostFaces lets one byte number the pairs of bytes, each of which shows a face or is skipped.
	mostFaces = 15
)

// A leap is some rolls in a row.
type leap struct {
	path uint64 // lacks the totals from which the rules force another roll
	// end has the bit of the total that they end at, or none if they lose the turn. wipes is 0 unless that wipes.
	end, wipes uint64
}

func leapOf(t pig.Throw) leap {
	switch {
	case t.Points == pig.LoseTurn:
		return leap{}
	case t.Points == pig.LoseScore:
		return leap{wipes: 1}
	case t.Again:
		return leap{end: 1 << t.Points}
	}
	return leap{path: 1 << t.Points, end: 1 << t.Points}
}

// then joins two leaps. Multiplying by the end moves the next one's bits there, or clears them.
func (l leap) then(next leap) leap {
	return leap{l.path | l.end*next.path, l.end * next.end, l.wipes | l.end*next.wipes}
}

// A pair is what two bytes roll. Its leap holds only if its length, the points of both, is less than longestPath.
type pair struct {
	leap
	length int
}

// fastDice turns bytes into leaps.
type fastDice struct {
	runner
	blocks run
	leaps  [len(run{})]leap
	holds  *pig.HoldTable
	stops  [2]*stops // by seat, if both have a policy, and there is no luck to measure and no hold rule
	warmth uint64    // keeps the compiler from dropping the reads that warm them
	unfair uint64    // the cup's skips, in each byte
	// The pair of two bytes is at the sum of their places.
	places [2][256]uint8
	pairs  [256]pair
	// A plain die is alone, adds at most 6 or loses the turn, and never forces a roll. It has a quicker way: strides
	// has the end of each byte's leap.
	isPlain bool
	strides [256]uint8
}

// canLeap reports whether every throw fits a pair.
func (c *cup) canLeap() bool {
	return c.dice <= 2 && c.wideDigits == nil && len(c.faces) <= mostFaces &&
		!slices.ContainsFunc(c.throws, func(t pig.Throw) bool { return t.Points >= longestPath })
}

func (j *Job) newFastDice(c *cup) *fastDice {
	const worthStops = 100 // deals
	rules := j.Settings.Rules
	f := &fastDice{runner: newRunner(c, j.Key), holds: rules.Holds(), unfair: eachByte * uint64(c.skips)}
	isSimple := !j.RunsBots() && j.Solution == nil && f.holds == nil
	if isSimple && rules.Target < stopRow && j.Header.Deals >= worthStops {
		for seat, bot := range j.Bots {
			bot.stopsOnce.Do(func() { bot.stops = stopsOf(bot.Policy, rules.Target) })
			f.stops[seat] = bot.stops
			f.warmth += bot.stops.warm(rules.Target)
		}
	}
	isOdd := func(t pig.Throw) bool { return t.Points < 0 || t.Points*stretch >= longestPath || t.Again }
	if f.isPlain = c.dice == 1 && !slices.ContainsFunc(c.throws, isOdd); f.isPlain {
		f.makeStrides()
	} else {
		f.makePairs()
	}
	return f
}

func (f *fastDice) makeStrides() {
	for b, digit := range f.digits {
		if f.strides[b] = 1; digit != skipped {
			f.strides[b] = uint8(leapOf(f.throws[digit]).end)
		}
	}
}

func (f *fastDice) makePairs() {
	base := len(f.faces) + 1
	for b, digit := range f.digits {
		digit = min(digit, uint8(len(f.faces)))
		f.places[0][b], f.places[1][b] = digit*uint8(base), digit
	}
	for place := range base * base {
		f.pairs[place] = f.pairOf(place/base, place%base)
	}
}

// pairOf takes two digits, of which one past the faces is a skipped byte.
func (c *cup) pairOf(first, second int) pair {
	p := pair{leap: leap{end: 1}}
	add := func(t pig.Throw) { p = pair{p.then(leapOf(t)), p.length + max(int(t.Points), 0)} }
	switch faces := len(c.faces); {
	case c.dice == 1:
		for _, digit := range [...]int{first, second} {
			if digit < faces {
				add(c.throws[digit])
			}
		}
	case max(first, second) < faces:
		add(c.throws[first*faces+second])
	default: // the skipped byte shifts all later pairs
		p.length = longestPath
	}
	return p
}

// startLeaps makes the first leap of each turn of a run. They do not wait for each other, as the turns must.
func (f *fastDice) startLeaps(deal, turn int) {
	f.startRun(&f.blocks, deal, turn)
	if !f.isPlain {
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
		if p.length+q.length+r.length+s.length >= longestPath {
			f.putSkippedLast(dice)
			p, q, r, s = f.pair(dice, 0), f.pair(dice, 2), f.pair(dice, 4), f.pair(dice, 6)
			if p.length+q.length+r.length+s.length >= longestPath {
				f.leaps[i] = leap{end: 1}
				continue
			}
		}
		f.leaps[i] = p.then(q.leap).then(r.leap).then(s.leap)
	}
}

func (f *fastDice) pair(dice *[aes.BlockSize]byte, at int) *pair {
	return &f.pairs[f.places[0][dice[at]]+f.places[1][dice[at+1]]]
}

const eachByte = 0x0101010101010101

// putSkippedLast moves the first skipped byte of a stretch, if there is one, to the end of its block. That keeps the
// dice and their order. With two ordinary dice, one turn in eight has such a byte.
func (f *fastDice) putSkippedLast(dice *[aes.BlockSize]byte) {
	const tops = 0x80 * eachByte
	low, high := binary.LittleEndian.Uint64(dice[:stretch]), binary.LittleEndian.Uint64(dice[stretch:])
	if skips := (low&^tops + f.unfair) & low & tops; skips != 0 {
		before := uint64(1)<<(bits.TrailingZeros64(skips)&^7) - 1
		binary.LittleEndian.PutUint64(dice[:stretch], low&before|(low>>8|high<<56)&^before)
		binary.LittleEndian.PutUint64(dice[stretch:], high>>8|0xff<<56)
	}
}

// roll makes the next leap of a turn, of one roll.
func (f *fastDice) roll() leap { return leapOf(f.throws[f.throw(&f.turn)]) }
