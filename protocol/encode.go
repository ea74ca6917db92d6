package protocol

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/pigarena/pigarena/arena/pig"
)

// Messages are appended by hand: encoding/json would cost several times what a compiled bot spends on its answer.

// AppendHello appends a hello line.
func AppendHello(line []byte, h Hello) []byte {
	const layout = `{"type":"hello","protocol":%d,` +
		`"rules":{"variant":%q,"target":%d,"players":%d,"final_round":%t%s},%s"seed":%d}` + "\n"
	r, offer := h.Rules, ""
	if h.Bulk {
		offer = `"bulk":true,`
	}
	if h.Edition != 0 {
		offer += fmt.Sprintf(`"edition":%d,`, h.Edition)
	}
	return fmt.Appendf(line, layout, version, r.Variant, r.Target, r.Players, r.FinalRound, house(r), offer, h.Seed)
}

// house returns the field of house rules, if there are any. It is ASCII, whatever a bot takes its input for.
func house(rules pig.Rules) (field []byte) {
	if rules.House == nil {
		return nil
	}
	encoded, _ := json.Marshal(rules.House) // which holds only texts and finite numbers
	// That escapes <, > and &, of which rules are full, in six bytes each.
	plain := strings.NewReplacer(`\\`, `\\`, `\u003c`, "<", `\u003e`, ">", `\u0026`, "&").Replace(string(encoded))
	for _, unit := range utf16.Encode([]rune(`,"house":` + plain)) {
		if unit < utf8.RuneSelf {
			field = append(field, byte(unit))
		} else {
			field = fmt.Appendf(field, `\u%04x`, unit)
		}
	}
	return field
}

// AppendRequest appends a decide line, whose reply must echo id.
func AppendRequest(line []byte, id int, r *Request) []byte {
	line = appendInt(append(line, `{"type":"decide","id":`...), id)
	line = appendInt(append(line, `,"game":`...), r.Game)
	// This case is nearly every one, and all of it is inlined.
	if len(r.Opponents) == 1 && uint(r.Score|r.Opponents[0]|r.TurnTotal|r.Rolls) < uint(len(numerals)) {
		line = appendSmall(append(line, `,"score":`...), r.Score)
		line = appendSmall(append(line, `,"opponents":[`...), r.Opponents[0])
		line = appendSmall(append(line, `],"turn_total":`...), r.TurnTotal)
		line = appendSmall(append(line, `,"rolls":`...), r.Rolls)
	} else {
		line = appendInt(append(line, `,"score":`...), r.Score)
		line = appendInts(append(line, `,"opponents":`...), r.Opponents)
		line = appendInt(append(line, `,"turn_total":`...), r.TurnTotal)
		line = appendInt(append(line, `,"rolls":`...), r.Rolls)
	}
	if r.InFinalRound {
		line = appendInt(append(line, `,"turns_after":`...), r.TurnsAfter)
	}
	if r.Seed != 0 {
		line = appendInt(append(line, `,"reseed":`...), r.Seed)
	}
	return append(line, "}\n"...)
}

// AppendEvent appends an event's line.
func AppendEvent(line []byte, e *Event) []byte {
	line = append(append(line, `{"type":"`...), e.Type...)
	line = appendInt(append(line, `","game":`...), e.Game)
	switch e.Type {
	case GameStart:
		line = appendInt(append(line, `,"seat":`...), e.Seat)
	case TurnEnd:
		line = appendInt(append(line, `,"seat":`...), e.Seat)
		line = append(line, `,"dice":[`...)
		for i, faces := range e.Dice {
			if i > 0 {
				line = append(line, ',')
			}
			line = appendInts(line, faces)
		}
		line = append(append(line, `],"outcome":"`...), e.Outcome.String()...)
		line = appendInts(append(line, `","scores":`...), e.Scores)
		if e.HoldRule != 0 {
			line = appendInt(append(line, `,"hold_rule":`...), e.HoldRule)
		}
	case GameEnd:
		if e.Winner == pig.Nobody {
			line = append(line, `,"winner":null`...)
		} else {
			line = appendInt(append(line, `,"winner":`...), e.Winner)
		}
		line = appendInts(append(line, `,"scores":`...), e.Scores)
	}
	return append(line, "}\n"...)
}

func appendReply(line []byte, id int, action pig.Action) []byte {
	line = appendInt(append(line, `{"id":`...), id)
	if action == pig.Hold {
		return append(line, `,"action":"hold"}`+"\n"...)
	}
	return append(line, `,"action":"roll"}`+"\n"...)
}

// numerals has the three digits of each number below 1000, the first in the
// lowest byte, and in the top byte how many of them are leading zeros.
var numerals = func() (all [1000]uint32) {
	for n := range all {
		all[n] = uint32(('0' + n/100) | ('0'+n/10%10)<<8 | ('0'+n%10)<<16 | (3-len(strconv.Itoa(n)))<<24)
	}
	return all
}()

// appendSmall does not branch on the number's length, which the processor could not predict.
func appendSmall(line []byte, n int) []byte {
	zeros := numerals[n] >> 24
	return binary.LittleEndian.AppendUint32(line, numerals[n]>>(8*zeros&31))[:len(line)+3-int(zeros)]
}

func appendInt(line []byte, n int) []byte {
	const base = len(numerals)
	switch {
	case n < 0 || n >= base*base:
		return strconv.AppendInt(line, int64(n), 10)
	case n < base:
		return appendSmall(line, n)
	}
	line = appendSmall(line, n/base)
	return binary.LittleEndian.AppendUint32(line, numerals[n%base])[:len(line)+3]
}

func appendInts(line []byte, values []int) []byte {
	line = append(line, '[')
	for i, n := range values {
		if i > 0 {
			line = append(line, ',')
		}
		line = appendInt(line, n)
	}
	return append(line, ']')
}
