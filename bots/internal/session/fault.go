package session

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/pigarena/pigarena/bots/internal/confine"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

func (s *Session) noteChatter(line []byte) {
	s.chatterSize += len(line) + 1
	if len(bytes.TrimSpace(line)) == 0 {
		return
	}
	text := s.output.restore(string(line))
	s.chatter = text + "\n"
	s.output.add(s.chatter)
	if s.firstChatter == "" {
		s.firstChatter = text
		if s.program.OnChatter != nil {
			s.program.OnChatter(s.firstChatter)
		}
	}
}

// runtimeFrames are the lines of a stack trace that would push the error itself out of a quotation.
var runtimeFrames = regexp.MustCompile(
	`\n\s*(at .*(node:internal|node:events|java\.base/(jdk|sun)).*|Node\.js v[\d.]+)`)

// fail ends the process, and completes a fault with its last output and advice.
func (s *Session) fail(err error) error {
	s.process.Close()
	s.output.flush()
	s.failure = err
	fault, ok := errors.AsType[*results.Fault](err)
	if !ok {
		return err
	}
	if fault.Kind == results.Timeout && s.chatterSize > maxChatter/16 {
		*fault = *flood()
	}
	if fault.Kind == results.Timeout && s.program.Function != "" && !s.clock.playing {
		fault.Message = fmt.Sprintf("was still loading after the start timeout of %v", s.clock.limits.StartTimeout)
	}
	unfinished := s.lines.Partial()
	if fault.Kind == results.LongLine {
		unfinished = unfinished[:min(len(unfinished), protocol.MaxLine)]
	} else if bytes.IndexByte(unfinished, '\n') >= 0 {
		unfinished = nil // lines that were never reached
	}
	s.output.add(s.output.restore(string(unfinished)))
	fault.Output = runtimeFrames.ReplaceAllString(s.output.String(), "")
	if fault.Output == "" && s.program.Function == "" {
		reply := s.output.restore(string(s.lastReply))
		fault.Output = strings.ToValidUTF8(reply[:min(len(reply), tailSize)], "\uFFFD")
	}
	if fault.Kind != results.Crash && fault.Kind != results.Timeout {
		return fault
	}
	if fault.Kind == results.Crash && missingPackage.MatchString(s.output.String()) {
		fault.Advice, fault.Setting = s.packageAdvice(s.output.String())
	} else if jail := s.program.Jail; jail != nil {
		// A limit or a rule of the sandbox may lie behind it.
		lastWords := fault.Message + s.output.String()
		if breach := cmp.Or(s.process.Breach(), jail.Limits.Diagnose(lastWords)); breach != nil {
			fault.Kind, fault.Message = results.BrokenLimit, breach.Message
			fault.Advice, fault.Setting = breach.Advice, breach.Setting
		} else if advice, setting := jail.Limits.Advise(lastWords, s.program.Dir == confine.Scratch); advice != "" {
			fault.Advice, fault.Setting = advice, setting
		}
	}
	if fault.Advice == "" {
		fault.Advice = s.advise(fault, string(unfinished))
	}
	return fault
}

// ended describes a bot whose output has ended.
func (s *Session) ended() error {
	when := "before it said ready"
	if s.clock.playing {
		when = "while a request was waiting"
	}
	if !s.process.Wait(250 * time.Millisecond) {
		return newFault(results.Crash, "closed its output "+when, "keep standard output open until the input ends")
	}
	exit, clean := s.process.Exit()
	fault := &results.Fault{Kind: results.Crash, Message: exit + " " + when}
	s.erred = !clean
	if s.program.Function != "" && !s.clock.playing {
		fault.Message = "stopped while it was being loaded"
	}
	if clean && s.program.Function != "" {
		fault.Advice = "remove whatever ends the program, such as exit(): the arena calls the function many times"
	} else if clean && len(s.chatter) == 0 {
		fault.Advice = "keep reading and answering lines in a loop until the input ends, as in: " + s.idioms().Loop
	}
	return fault
}

func newFault(kind results.FaultKind, message, advice string) *results.Fault {
	return &results.Fault{Kind: kind, Message: message, Advice: advice}
}

// failAt is fail for a fault that quotes the last reply.
func (s *Session) failAt(kind results.FaultKind, message, advice string) error {
	message = fmt.Sprintf("%s, in the line %.120q", message, s.output.restore(string(s.lastReply)))
	return s.fail(newFault(kind, message, advice))
}

func (s *Session) wrongID(got, want int) error {
	message := fmt.Sprintf("replied with id %d to request %d", got, want)
	if got == protocol.NoID {
		message = fmt.Sprintf("replied to request %d without its id as a number", want)
	}
	advice := `answer each "` + s.requestType() + `" once and in order, echo its "id", and answer no other message`
	return s.failAt(results.WrongID, message, advice)
}

func flood() *results.Fault {
	const advice = "look for a print in an endless loop, and print debugging to stderr"
	return newFault(results.Flood, "flooded its output without replying", advice)
}
