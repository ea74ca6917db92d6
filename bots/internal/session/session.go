// Package session speaks protocol 1 with one bot process, and turns the bot's failures into faults with advice.
package session

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"sync/atomic"
	"time"

	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/bots/internal/process"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

const (
	// maxChatter is how much a bot may print between two replies.
	maxChatter = 16 << 20
	// maxUnsent is how many bytes of events wait for the next request.
	maxUnsent = 32 << 10
	// exitTime is how long a bot has to exit at the end of its input, and checkupExitTime the same in a checkup.
	exitTime, checkupExitTime = time.Second / 2, 3 * time.Second
)

// A Program is a bot that is ready to run.
type Program struct {
	process.Command
	// Language picks the advice. It may be empty.
	Language string
	// Function names the strategy that the arena's own loop calls, if it does.
	Function string
	// Beside, if set, lists what lies next to a bot that is a single file.
	Beside func() []string
	// Unready, if set, may put a better explanation in the place of a failure to start.
	// With erred, the program stopped at an error of its own.
	Unready func(ctx context.Context, fault *results.Fault, erred bool) error
	// Trace, if set, makes the text of a reported error fit for people.
	Trace func(string) string
	// Uneven, if set, is shared by the bot's sessions. It is set once a line of several positions has timed out.
	Uneven *atomic.Bool
	// ExitTime, if set, lets a bot that has something to save take longer to exit in Finish.
	ExitTime time.Duration
	// Copy, if set, is the root of its snapshot, which its output shows as Original: a drive, or nothing.
	Copy, Original string
	// Log, if set, gets the bot's standard error and chatter, from several goroutines.
	Log io.Writer
	// OnChatter, if set, gets the first line of chatter in each session.
	OnChatter func(line string)
}

// A Session is a running bot. It implements arena.Player.
type Session struct {
	program *Program
	ctx     context.Context // the process lives no longer
	process *process.Process
	clock   clock
	ready   protocol.Reply
	// perLine is how many positions fit the next decide_many.
	perLine   int
	explained explanation
	lastID    int
	unsent    []byte
	lines     protocol.Lines
	// failure ends the session.
	failure error
	// erred is set if the process has ended with a status other than 0.
	erred bool
	// These are set for a function bot.
	parameters  [][2]string
	target      int
	takesPacked bool
	packed      []byte // room for a line's columns
	// extraFields, if set, replaces the end of each request.
	extraFields string

	output tail
	// lastReply lies in lines, until the next read moves it to keptReply.
	lastReply, keptReply []byte
	// chatter is the last line of it since a reply, and chatterSize their total size.
	chatter      string
	chatterSize  int
	firstChatter string
}

// Start runs the program and waits for its ready.
func Start(ctx context.Context, program *Program, hello protocol.Hello, limits results.Limits) (*Session, error) {
	s := &Session{program: program, ctx: ctx, output: tail{log: program.Log, paths: program.spellings()}}
	err := s.start(hello, limits)
	if fault, ok := errors.AsType[*results.Fault](err); ok && program.Unready != nil && ctx.Err() == nil {
		err = program.Unready(ctx, fault, s.erred)
	}
	if err != nil {
		return nil, err
	}
	return s, nil
}

func (s *Session) start(hello protocol.Hello, limits results.Limits) (err error) {
	ctx, program := s.ctx, s.program
	s.process, err = process.Start(ctx, program.Command, &s.output)
	if cause, ok := errors.AsType[*process.Unstartable](err); ok {
		fault := newFault(results.Crash, "could not be started: "+s.output.restore(cause.Error()), "")
		fault.Advice, fault.Setting = startAdvice(cause.Cause, program.Jail != nil)
		return fault
	} else if err != nil {
		return err
	}
	s.clock = newClock(s.process, limits)
	hello.Bulk = true
	s.unsent = protocol.AppendHello(s.unsent, hello)
	reply, line, err := s.nextReply()
	switch {
	case line == nil:
		return s.fail(err)
	case reply.Kind == protocol.Answer:
		const advice = `reply to "hello" with {"type":"ready"}, and act only on "decide"`
		return s.failAt(results.BadReply, "answered before it said ready", advice)
	case err != nil:
		return s.failAt(results.BadReply, "named an "+err.Error(), "")
	}
	s.ready = reply
	if program.Function != "" {
		var ready struct {
			Parameters [][2]string
			Packed     bool
		}
		_ = json.Unmarshal(line, &ready) // the arena's own loop wrote it
		s.parameters, s.target, s.takesPacked = ready.Parameters, hello.Rules.Target, ready.Packed
	}
	s.process.Inspect(true)
	if s.process.Breach() != nil {
		return s.fail(s.ended())
	}
	s.clock.startPlay()
	s.process.Rest()
	return nil
}

// Mode returns what the bot promised in its ready.
func (s *Session) Mode() protocol.Mode { return s.ready.Mode }

// Ignores returns what its ready said that it never reads.
func (s *Session) Ignores() protocol.Columns { return s.ready.Ignores }

// Decide asks for all the decisions at once.
func (s *Session) Decide(requests []protocol.Request, actions []pig.Action) error {
	if s.failure != nil {
		return s.failure
	}
	s.process.Wake()
	defer s.process.Rest()
	if s.ready.Bulk {
		s.clock.startWait()
		return s.decideMany(requests, actions)
	}
	firstID := s.lastID + 1
	for i := range requests {
		s.lastID++
		s.unsent = protocol.AppendRequest(s.unsent, s.lastID, &requests[i])
		s.addExtraFields()
	}
	s.clock.startWait()
	for i := 0; i < len(requests); {
		reply, line, err := s.nextReply()
		switch {
		case line == nil:
			return s.fail(err)
		case reply.Kind == protocol.Ready:
			s.chatterSize += len(line) // harmless, unless endless
			continue
		case err != nil:
			value, _ := errors.AsType[protocol.UnknownAction](err)
			return s.failAt(results.BadReply, "gave a bad reply: "+err.Error(), s.valueAdvice(string(value)))
		case reply.ID != firstID+i:
			return s.wrongID(reply.ID, firstID+i)
		}
		actions[i] = reply.Action
		i++
		s.chatter, s.chatterSize = "", 0
		s.clock.answered()
	}
	return nil
}

func (s *Session) addExtraFields() {
	if s.extraFields != "" {
		s.unsent = append(s.unsent[:len(s.unsent)-len("}\n")], s.extraFields...)
	}
}

// nextReply returns the next ready or answer, with ParseReply's error. Without a line, the error is why none came.
func (s *Session) nextReply() (protocol.Reply, []byte, error) {
	for {
		line, err := s.nextLine()
		if err != nil {
			return protocol.Reply{}, nil, err
		}
		reply, err := protocol.ParseReply(line)
		if reply.Kind != protocol.Chatter {
			s.lastReply = line
			return reply, line, err
		}
		s.noteChatter(line)
	}
}

func (s *Session) nextLine() ([]byte, error) {
	for {
		line, ok, err := s.lines.Next()
		switch {
		case err != nil:
			const advice = "end each reply with a newline, and print debugging to stderr"
			return nil, newFault(results.LongLine, "wrote a line longer than 64 KiB", advice)
		case s.chatterSize > maxChatter:
			return nil, flood()
		case ok:
			return line, nil
		}
		if err := s.exchange(); err != nil {
			return nil, err
		}
	}
}

// exchange sends and reads what it can, for at most a few ticks: a bot may not read on until its output is taken.
func (s *Session) exchange() error {
	if err := s.clock.check(); err != nil {
		return err
	}
	s.send()
	s.keptReply = append(s.keptReply[:0], s.lastReply...)
	s.lastReply = s.keptReply
	err := s.lines.Fill(s.process.Stdout)
	s.clock.advance()
	switch {
	case err == nil:
		return nil
	case s.ctx.Err() != nil:
		return context.Cause(s.ctx)
	case errors.Is(err, io.EOF):
		return s.ended()
	case !errors.Is(err, os.ErrDeadlineExceeded):
		return fmt.Errorf("cannot read from a bot: %w", err)
	case s.process.Wait(0) && s.clock.stayedQuiet():
		return s.ended() // and a descendant that left its group holds the pipe
	}
	return nil
}

func (s *Session) send() {
	if len(s.unsent) == 0 {
		return
	}
	n, err := s.process.Stdin.Write(s.unsent)
	if errors.Is(err, os.ErrDeadlineExceeded) {
		s.clock.advance()
	} else if err != nil {
		n = len(s.unsent) // the bot has closed its input, and its output will tell why
	}
	s.unsent = s.unsent[:copy(s.unsent, s.unsent[n:])]
}

// Observe queues an event. It travels with the next request, which saves the bot a wake-up.
func (s *Session) Observe(event *protocol.Event) {
	if s.failure != nil || s.ready.Mode == protocol.Auto {
		return
	}
	s.unsent = protocol.AppendEvent(s.unsent, event)
	if len(s.unsent) > maxUnsent {
		if err := s.flush(); err != nil {
			s.failure = s.fail(err)
		}
	}
}

// flush sends the queued events when no request will carry them.
func (s *Session) flush() error {
	s.process.Wake()
	defer s.process.Rest()
	s.clock.startWait()
	s.send()
	for len(s.unsent) > 0 {
		if err := s.exchange(); err != nil {
			return err
		}
		for line, ok, err := s.lines.Next(); ok || err != nil; line, ok, err = s.lines.Next() {
			s.noteChatter(line)
			if err != nil || s.chatterSize > maxChatter {
				return flood()
			}
		}
		s.send()
	}
	return nil
}

// Close ends the bot's input, and kills the bot unless it exits soon.
func (s *Session) Close() {
	if s.failure == nil && s.ctx.Err() == nil {
		_ = s.flush() // too late to cost a game
		_ = s.process.Stdin.Close()
		s.process.Wake()
		s.process.Wait(exitTime)
	}
	s.failure = os.ErrClosed
	s.process.Close()
	s.output.flush()
}

// Surprise sends a message of an unknown type, and adds unknown fields to later requests.
func (s *Session) Surprise() {
	s.unsent = append(s.unsent, `{"type":"weather","outlook":"fair"}`+"\n"...)
	s.extraFields = `,"cheer":"go, pig!","crowd":{"size":12,"moods":[1,2]}}` + "\n"
}

// Parameters returns a function's parameters and what each gets, if an unknown name makes them go by position.
func (s *Session) Parameters() [][2]string { return s.parameters }

// Chatter returns the first line that was no reply, or "".
func (s *Session) Chatter() string { return s.firstChatter }

// Finish closes the bot's input, and returns what was wrong with its exit, or nil.
func (s *Session) Finish() *results.Fault {
	if s.failure == nil {
		_ = s.flush() // the exit tells
	}
	_ = s.process.Stdin.Close()
	s.process.Wake()
	if !s.process.Wait(max(checkupExitTime, s.program.ExitTime)) {
		return &results.Fault{Kind: results.Timeout, Message: "keeps running, and has to be killed"}
	}
	exit, clean := s.process.Exit()
	s.Close()
	if clean {
		return nil
	}
	return &results.Fault{Kind: results.Crash, Message: exit, Output: s.output.String()}
}
