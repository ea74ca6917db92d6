package engine

// Dice are a function of where they are thrown, never a stream: no choice shifts anybody's later dice, and past rolls
// predict nothing. docs/dice.md states the derivation, which must never change.

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/sha256"
	"encoding/binary"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/pigarena/pigarena/arena/pig"
)

// hashTexts hashes a list so that no two lists share an encoding.
func hashTexts(texts ...string) [sha256.Size]byte {
	encoded := make([]byte, 0, 256)
	for _, text := range texts {
		encoded = append(binary.BigEndian.AppendUint32(encoded, uint32(len(text))), text...)
	}
	return sha256.Sum256(encoded)
}

// A Shuffler draws from ChaCha8, which is specified, by methods of its own: a seed's sample must not change with Go.
type Shuffler struct{ source *rand.ChaCha8 }

// NewShuffler derives its draws from the texts.
func NewShuffler(texts ...string) Shuffler { return Shuffler{rand.NewChaCha8(hashTexts(texts...))} }

// Below draws a number from 0 to n-1.
func (s Shuffler) Below(n int) int { return int(s.source.Uint64() % uint64(n)) }

// Permutation draws an order of the numbers from 0 to n-1.
func (s Shuffler) Permutation(n int) []int {
	p := make([]int, n)
	for i := range p {
		j := s.Below(i + 1)
		p[i], p[j] = p[j], i
	}
	return p
}

// A Key decides all of a table's dice, seat orders and bots' seeds.
type Key [16]byte

// KeyOf takes the table's names in sorted order.
func KeyOf(seed string, table []string) Key {
	sum := hashTexts(append([]string{"pigarena dice", seed}, table...)...)
	return Key(sum[:len(Key{})])
}

// derive hashes the key with a purpose and some numbers. It reveals nothing of the key.
func (k Key) derive(purpose string, numbers ...int) [sha256.Size]byte {
	texts := []string{purpose, string(k[:])}
	for _, n := range numbers {
		texts = append(texts, strconv.Itoa(n))
	}
	return hashTexts(texts...)
}

// BotSeed is the seed of a bot's hello.
func (k Key) BotSeed(firstDeal, leg, seat, restarts int) int {
	sum := k.derive("pigarena bot", firstDeal, leg, seat, restarts)
	return int(binary.BigEndian.Uint32(sum[:]) >> 1)
}

// Seating returns each seat's bot in one leg of a range. With three or more bots, the order around the table is drawn
// for every even range and reversed for the next, so that whoever follows a bot also gets to precede it.
func Seating(key Key, bots, rangeIndex, leg int) []int {
	order := make([]int, bots)
	for i := range order {
		order[i] = i
	}
	if bots > 2 {
		slices.SortFunc(order, func(a, b int) int {
			x, y := key.derive("pigarena order", rangeIndex/2, a), key.derive("pigarena order", rangeIndex/2, b)
			return bytes.Compare(x[:], y[:])
		})
		if rangeIndex%2 == 1 {
			slices.Reverse(order)
		}
	}
	return append(order[leg:], order[:leg]...)
}

// A throw is one roll, as an index into the rules' Throws.
type throw int

// A cup throws one table's dice.
type cup struct {
	cipher cipher.Block
	dice   int
	faces  []int
	throws []pig.Throw
	// digits has an index into faces for each value of a byte, or skipped. If a die has more sides than
	// a byte has values, it takes two, and wideDigits has one for each side.
	digits     [256]uint8
	wideDigits []uint8
	skips      int // how many of a byte's highest values are skipped
}

const skipped = 255

func newCup(rules pig.Rules, key Key) cup {
	block, _ := aes.NewCipher(key[:]) // fails only on a key of the wrong length
	c := cup{cipher: block, dice: rules.Dice(), faces: rules.Faces(), throws: rules.Throws()}
	sides := rules.Sides()
	if len(sides) > len(c.digits) {
		for _, face := range sides {
			c.wideDigits = append(c.wideDigits, c.digitOf(face))
		}
		return c
	}
	c.skips = len(c.digits) % len(sides)
	for b := range c.digits {
		switch {
		case b < len(sides):
			c.digits[b] = c.digitOf(sides[b])
		case b < len(c.digits)-c.skips:
			c.digits[b] = c.digits[b-len(sides)]
		default:
			c.digits[b] = skipped
		}
	}
	return c
}

func (c *cup) digitOf(face int) uint8 {
	digit, _ := slices.BinarySearch(c.faces, face)
	return uint8(digit)
}

// spell writes the faces in the order that they were thrown.
func (c *cup) spell(t throw, faces []int) {
	for i := len(faces) - 1; i >= 0; i-- {
		faces[i], t = c.faces[int(t)%len(c.faces)], t/throw(len(c.faces))
	}
}

// turnDice is a place in the dice of one turn.
type turnDice struct {
	counter, block [aes.BlockSize]byte
	used           int
}

func (c *cup) startTurn(d *turnDice, deal, seat, lap int) {
	d.aim(deal, seat, lap)
	c.cipher.Encrypt(d.block[:], d.counter[:])
}

func (d *turnDice) aim(deal, seat, lap int) {
	binary.BigEndian.PutUint64(d.counter[:], uint64(deal))
	binary.BigEndian.PutUint64(d.counter[8:], uint64(seat)<<48|uint64(lap)<<32)
	d.used = 0
}

func (c *cup) nextBlock(d *turnDice) {
	binary.BigEndian.PutUint32(d.counter[12:], binary.BigEndian.Uint32(d.counter[12:])+1)
	c.cipher.Encrypt(d.block[:], d.counter[:])
	d.used = 0
}

func (c *cup) throw(d *turnDice) throw {
	if c.wideDigits != nil {
		return c.throwWide(d)
	}
	t, base := throw(0), throw(len(c.faces))
	for left := c.dice; left > 0; {
		if d.used == len(d.block) {
			c.nextBlock(d)
		}
		digit := c.digits[d.block[d.used&(aes.BlockSize-1)]]
		d.used++
		if digit != skipped {
			t = t*base + throw(digit)
			left--
		}
	}
	return t
}

func (c *cup) throwWide(d *turnDice) (t throw) {
	const values = 1 << 16
	for left, sides := c.dice, len(c.wideDigits); left > 0; {
		if d.used == len(d.block) {
			c.nextBlock(d)
		}
		value := int(binary.BigEndian.Uint16(d.block[d.used:]))
		d.used += 2
		if value < values/sides*sides {
			t = t*throw(len(c.faces)) + throw(c.wideDigits[value%sides])
			left--
		}
	}
	return t
}
