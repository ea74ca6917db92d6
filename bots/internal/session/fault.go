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
	s.chatter = append(append(s.chatter[:0], line...), '\n')
	_, _ = s.output.Write(s.chatter)
	if s.firstChatter == "" {
		if s.firstChatter = string(line); s.program.OnChatter != nil {
			s.program.OnChatter(s.firstChatter)
		}
	}
}

// runtimeFrames are the lines of a stack trace that would push the error itself out of a quotation.
var runtimeFrames = regexp.MustCompile(`\n\s*(at .*(node:internal|node:events|java\.base/(jdk|sun)).*|Node\.js v[\d.]+)`)

// fail ends the process, and completes a fault with its last output and advice.
func (s *Session) fail(err error) error {
	s.process.Close()
	s.failure = err
	fault, ok := errors.AsType[*results.Fault](err)
	if !ok {
		return err
	}
	if fault.Kind == results.Timeout && s.chatterSize > maxChatter/16 {
		*fault = *flood()
	}
	unfinished := s.lines.Partial()
	if fault.Kind == results.LongLine {
		unfinished = unfinished[:min(len(unfinished), protocol.MaxLine)]
	} else if bytes.IndexByte(unfinished, '\n') >= 0 {
		unfinished = nil // lines that were never reached
	}
	_, _ = s.output.Write(unfinished)
	if fault.Output = runtimeFrames.ReplaceAllString(s.output.String(), ""); fault.Output == "" {
		fault.Output = strings.ToValidUTF8(string(s.lastReply[:min(len(s.lastReply), tailSize)]), "\uFFFD")
	}
	if s.program.Jail != nil {
		s.explainJail(fault)
	}
	if fault.Advice == "" {
		fault.Advice = advise(fault, symptoms{
			language: s.program.Language, ready: s.clock.playing,
			chatter: string(s.chatter), unfinished: string(unfinished), logged: s.output.String(),
		})
	}
	return fault
}

// explainJail names the limit or the rule of the sandbox that lies behind a crash or a silence.
func (s *Session) explainJail(fault *results.Fault) {
	if fault.Kind != results.Crash && fault.Kind != results.Timeout {
		return
	}
	lastWords := fault.Message + s.output.String()
	if breach := cmp.Or(s.process.Breach(), s.program.Jail.Limits.Diagnose(lastWords)); breach != nil {
		fault.Kind, fault.Message, fault.Advice = results.BrokenLimit, breach.Message, breach.Advice
	} else {
		fault.Advice = cmp.Or(s.program.Jail.Limits.Advise(lastWords, s.program.Dir == confine.Scratch), fault.Advice)
	}
}

// ended describes a bot whose output has ended.
func (s *Session) ended() error {
	when := "before it said ready"
	if s.clock.playing {
		when = "while a request was waiting"
	}
	if !s.process.Wait(250 * time.Millisecond) {
		return &results.Fault{Kind: results.Crash, Message: "closed its output " + when, Advice: "keep standard output open until the input ends"}
	}
	exit, clean := s.process.Exit()
	fault := &results.Fault{Kind: results.Crash, Message: exit + " " + when}
	if clean && len(s.chatter) == 0 {
		fault.Advice = "keep reading and answering lines in a loop until the input ends, as in: " + languageIdioms[s.program.Language].loop
	}
	return fault
}

func badReply(line []byte, message, advice string) error {
	return &results.Fault{Kind: results.BadReply, Message: fmt.Sprintf("%s, in the line %.120q", message, line), Advice: advice}
}

func wrongID(line []byte, got, want int) error {
	fault := &results.Fault{
		Kind:    results.WrongID,
		Message: fmt.Sprintf("replied with id %d to request %d, in the line %.120q", got, want, line),
		Advice:  `answer each "decide" once and in order, echo its "id", and answer no other message`,
	}
	if got == protocol.NoID {
		fault.Message = fmt.Sprintf("replied to request %d without its id as a number, in the line %.120q", want, line)
	}
	return fault
}

func flood() *results.Fault {
	return &results.Fault{Kind: results.Flood, Message: "flooded its output without replying", Advice: "look for a print in an endless loop, and print debugging to stderr"}
}
