package session

// Python takes longer to read a position as JSON than a short strategy takes to answer it. So the arena's own loop
// gets most lines with their columns as one string of hexadecimal bytes. That is no part of the protocol.

import (
	"encoding/hex"
	"fmt"
	"slices"

	"github.com/pigarena/pigarena/protocol"
)

// appendPacked queues a line if the bot takes it so, and all that it says fits into bytes.
func (s *Session) appendPacked(requests []protocol.Request) bool {
	if !s.takesPacked {
		return false
	}
	count, all := len(requests), 0
	size := count * (3 + len(requests[0].Opponents))
	columns := slices.Grow(s.packed[:0], size)[:size]
	for i := range requests {
		r := &requests[i]
		if r.InFinalRound || r.Seed != 0 {
			return false
		}
		all |= r.Score | r.TurnTotal | r.Rolls
		columns[i], columns[count+i], columns[2*count+i] = byte(r.Score), byte(r.TurnTotal), byte(r.Rolls)
		for n, score := range r.Opponents {
			all, columns[(3+n)*count+i] = all|score, byte(score)
		}
	}
	if s.packed = columns; all>>8 != 0 {
		return false
	}
	s.unsent = fmt.Appendf(s.unsent, `{"type":"decide_many","id":%d,"count":%d,"packed":"`, s.lastID, count)
	s.unsent = append(hex.AppendEncode(s.unsent, columns), "\"}\n"...)
	return true
}
