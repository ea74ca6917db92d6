package engine

import (
	"encoding/binary"

	"github.com/pigarena/pigarena/arena/pig"
)

// A bitLog is a list of decisions, a bit each, the lowest bit of a byte first.
// Its spare capacity is kept at zero, so that adding a roll only counts it.
type bitLog struct {
	bytes  []byte
	length int
}

func (l *bitLog) reset() {
	clear(l.bytes)
	l.bytes, l.length = l.bytes[:0], 0
}

func (l *bitLog) push(action pig.Action) {
	if l.length&7 == 0 {
		l.bytes = append(l.bytes, 0)
	}
	l.bytes[l.length>>3] |= byte(action) << (l.length & 7)
	l.length++
}

// pushBits adds up to 57 decisions, the lowest bit first.
func (l *bitLog) pushBits(decisions uint64, count int) {
	last := l.length >> 3
	if last+8 > cap(l.bytes) {
		l.bytes = append(make([]byte, 0, 2*last+32), l.bytes...)
	}
	room := l.bytes[last : last+8]
	binary.LittleEndian.PutUint64(room, uint64(room[0])|decisions<<(l.length&7))
	l.length += count
	l.bytes = l.bytes[:(l.length+7)>>3]
}

func (l *bitLog) at(i int) pig.Action { return pig.Action(l.bytes[i>>3] >> (i & 7) & 1) }

func (l *bitLog) extend(more *bitLog) {
	if shift := l.length & 7; shift == 0 {
		l.bytes = append(l.bytes, more.bytes...)
	} else {
		for _, b := range more.bytes {
			l.bytes[len(l.bytes)-1] |= b << shift
			l.bytes = append(l.bytes, b>>(8-shift))
		}
	}
	l.length += more.length
	l.bytes = l.bytes[:(l.length+7)/8]
}

// bitsFrom returns at least 57 bits, from bit i on. Those past the end are 0.
func bitsFrom(bytes []byte, i int) uint64 {
	rest := bytes[min(i>>3, len(bytes)):]
	if len(rest) < 8 {
		var padded [8]byte
		copy(padded[:], rest)
		rest = padded[:]
	}
	return binary.LittleEndian.Uint64(rest) >> (i & 7)
}
