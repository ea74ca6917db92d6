package arena

import "github.com/pigarena/pigarena/arena/pig"

// A bitLog is a list of decisions, a bit each, the lowest bit of a byte first.
type bitLog struct {
	bytes  []byte
	length int
}

func (l *bitLog) reset() { l.bytes, l.length = l.bytes[:0], 0 }

func (l *bitLog) push(action pig.Action) {
	if l.length&7 == 0 {
		l.bytes = append(l.bytes, 0)
	}
	l.bytes[l.length>>3] |= byte(action) << (l.length & 7)
	l.length++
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
