package protocol

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/pigarena/pigarena/arena/pig"
)

// flushInterval bounds how long a finished reply waits for the rest of its
// wave, so that a slow strategy does not look silent.
const flushInterval = 25 * time.Millisecond

// longestEvent has room for a turn of a million rolls. MaxLine binds only what a bot writes.
const longestEvent = 16 << 20

// Serve plays bot over protocol 1 until in ends. A bot's main function passes os.Stdin and os.Stdout.
func Serve(in io.Reader, out io.Writer, bot Bot) error {
	s := session{bot: bot, out: out}
	lines := Lines{limit: longestEvent}
	// The added newline ends a last line that lacks one.
	in = io.MultiReader(in, strings.NewReader("\n"))
	for {
		line, ok, err := lines.Next()
		switch {
		case err != nil:
		case ok:
			if err = s.handle(line); err == nil && time.Since(s.flushed) > flushInterval {
				err = s.flush()
			}
		default:
			if err = s.flush(); err == nil {
				err = lines.Fill(in)
			}
			if errors.Is(err, io.EOF) {
				return nil
			}
		}
		if err != nil {
			return errors.Join(err, s.flush())
		}
	}
}

type session struct {
	bot      Bot
	strategy Strategy
	observer Observer
	request  Request
	bulk     bulkRequest
	out      io.Writer
	replies  []byte
	flushed  time.Time
}

func (s *session) handle(line []byte) error {
	if id, ok := scanRequest(line, &s.request); ok {
		return s.answer(id, s.request)
	}
	if bytes.HasPrefix(line, []byte(`{"type":"decide_many"`)) {
		return s.answerMany(line)
	}
	if s.observer == nil && bytes.HasPrefix(line, []byte(`{"type":"`+TurnEnd+`"`)) {
		return nil // the most frequent event is not worth decoding unread
	}
	if line = trim(line); len(line) == 0 {
		return nil
	}
	m, err := decodeMessage(line)
	switch {
	case err != nil:
		return err
	case m.Type == "hello":
		return s.greet(Hello{Rules: m.Rules, Seed: m.Seed, Bulk: m.Bulk, Edition: m.Edition})
	case m.Type == "decide":
		return s.answer(m.ID, m.request())
	case m.Type == "decide_many":
		return s.answerMany(line)
	case m.Type != "" && s.observer != nil:
		s.observer.Observe(m.event())
	}
	return nil
}

func (s *session) greet(hello Hello) error {
	mode, err := ParseMode(string(s.bot.Mode))
	if err = errors.Join(err, hello.Rules.Validate()); err != nil {
		return err
	}
	if s.strategy, err = s.bot.New(hello); err != nil {
		return err
	}
	s.observer, _ = s.strategy.(Observer)
	s.replies = fmt.Appendf(s.replies, `{"type":"ready","mode":%q`, mode)
	if hello.Bulk && mode != Sequential {
		s.replies = append(s.replies, `,"bulk":true`...)
	}
	s.replies = append(s.replies, "}\n"...)
	return nil
}

func (s *session) answerMany(line []byte) error {
	if s.strategy == nil {
		return errors.New("got decide_many before hello")
	}
	if err := s.bulk.read(line); err != nil {
		return err
	}
	s.replies = append(appendInt(append(s.replies, `{"id":`...), s.bulk.ID), `,"actions":"`...)
	for i := range s.bulk.Score {
		s.bulk.fill(&s.request, i)
		letter := byte(RollLetter)
		if s.strategy.Decide(s.request) == pig.Hold {
			letter = HoldLetter
		}
		s.replies = append(s.replies, letter)
	}
	s.replies = append(s.replies, `"}`+"\n"...)
	return nil
}

func (s *session) answer(id int, r Request) error {
	switch {
	case s.strategy == nil:
		return errors.New("got decide before hello")
	case len(r.Opponents) == 0:
		return fmt.Errorf("request %d has no opponents", id)
	}
	s.replies = appendReply(s.replies, id, s.strategy.Decide(r))
	return nil
}

func (s *session) flush() error {
	if len(s.replies) == 0 {
		return nil
	}
	_, err := s.out.Write(s.replies)
	s.replies, s.flushed = s.replies[:0], time.Now()
	return err
}
