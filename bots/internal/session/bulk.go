package session

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"

	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

const (
	mostPerLine = 2048
	// A line is sized to take at most this share of the move timeout, and grows at most so much on the last.
	lineShare, lineGrowth = 32, 16
)

// decideMany sends a line at a time, and fits each to the speed of the one before.
func (s *Session) decideMany(requests []protocol.Request, actions []pig.Action) error {
	var slips results.Slips
	for done := 0; done < len(requests); {
		size := min(max(s.perLine, 1), len(requests)-done)
		if s.program.Uneven != nil && s.program.Uneven.Load() {
			size = 1
		}
		s.lastID++
		if line := requests[done : done+size]; !s.appendPacked(line) {
			s.unsent, size = protocol.AppendRequests(s.unsent, s.lastID, line, s.ready.Ignores)
		}
		s.addExtraFields()
		began := s.clock.waited
		reply, err := s.bulkReply(size)
		if err != nil {
			return err
		}
		fits := time.Duration(size) * s.clock.limits.MoveTimeout / lineShare / max(s.clock.waited-began, 1)
		s.perLine = int(min(fits, time.Duration(max(s.perLine, lineGrowth*size)), mostPerLine))
		var text string
		for i, letter := range reply.Actions {
			actions[done+i] = pig.HoldIf(letter == protocol.HoldLetter && !s.cannotHold(&requests[done+i]))
			if letter == protocol.RollLetter || letter == protocol.HoldLetter {
				continue
			}
			if letter != protocol.ErrorLetter && letter != protocol.ValueLetter {
				message := fmt.Sprintf("gave a bad reply: unknown letter %q", letter)
				return s.failAt(results.BadReply, message, `write "r" to roll and "h" to hold`)
			}
			if len(reply.Errors) > 0 {
				text, reply.Errors = s.output.restore(reply.Errors[0]), reply.Errors[1:]
			}
			slips = append(slips, results.Slip{Request: done + i, Fault: s.slip(letter, text, &requests[done+i])})
		}
		done += size
	}
	if slips != nil {
		return slips
	}
	return nil
}

// requestType names the message that the bot is asked with.
func (s *Session) requestType() string {
	if s.ready.Bulk {
		return "decide_many"
	}
	return "decide"
}

// cannotHold reports whether a function bot is behind in a final round, where holding can only lose.
func (s *Session) cannotHold(r *protocol.Request) bool {
	return r.InFinalRound && s.target > 0 && r.BestOpponent() >= s.target && r.Score+r.TurnTotal <= r.BestOpponent()
}

// bulkReply waits for the answer to the last line, which had so many positions.
func (s *Session) bulkReply(positions int) (none protocol.BulkReply, _ error) {
	s.clock.pending = positions
	for {
		line, err := s.nextLine()
		if fault, ok := errors.AsType[*results.Fault](err); ok && fault.Kind == results.Timeout && positions > 1 {
			fault.Shared = s.program.Uneven != nil
			if fault.Shared {
				s.program.Uneven.Store(true)
			}
		}
		if err != nil {
			return none, s.fail(err)
		}
		reply, ok, err := protocol.ParseBulkReply(line)
		if !ok {
			if single, _ := protocol.ParseReply(line); single.Kind != protocol.Answer {
				s.noteChatter(line)
				continue
			}
			err = errors.New(`it has "action" where decide_many needs "actions"`)
		} else if err == nil && reply.ID == s.lastID && len(reply.Actions) != positions {
			err = fmt.Errorf("it has %s for %s",
				english.Plural(len(reply.Actions), "letter", ""), english.Plural(positions, "position", ""))
		}
		s.lastReply = line
		switch {
		case err != nil:
			const advice = `answer with a letter for each position, as in {"id":7,"actions":"rh"}`
			return none, s.failAt(results.BadReply, "gave a bad reply: "+err.Error(), advice)
		case reply.ID != s.lastID:
			return none, s.wrongID(reply.ID, s.lastID)
		}
		s.chatter, s.chatterSize = "", 0
		s.clock.answered()
		return reply, nil
	}
}

// slip words what the bot reported of one position.
func (s *Session) slip(letter byte, text string, r *protocol.Request) *results.Fault {
	where := fmt.Sprintf("with %d against %d and a turn total of %d", r.Score, r.BestOpponent(), r.TurnTotal)
	if text != s.explained.text || letter != s.explained.letter { // a bot may err in most of a million positions
		s.explained = explanation{letter: letter, text: text}
		if letter == protocol.ValueLetter {
			s.explained.advice = s.valueAdvice(text)
		} else {
			if s.program.Trace != nil {
				text = s.program.Trace(text)
			}
			s.explained.output = strings.TrimSpace(strings.ToValidUTF8(text[max(0, len(text)-tailSize):], "\uFFFD"))
			s.explained.advice, s.explained.setting = s.errorAdvice(s.explained.output)
		}
	}
	e := s.explained
	fault := &results.Fault{
		Kind: results.Raised, Message: "raised an error " + where,
		Output: e.output, Advice: e.advice, Setting: e.setting,
	}
	if letter == protocol.ValueLetter {
		fault.Message = fmt.Sprintf("returned %.60s %s", text, where)
	}
	return fault
}

// An explanation is what was made of the latest letter and text.
type explanation struct {
	letter                        byte
	text, output, advice, setting string
}
