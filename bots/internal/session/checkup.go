package session

import "github.com/pigarena/pigarena/results"

// What "pigarena check" needs of a session beyond playing.

// Surprise sends a message of an unknown type, and adds unknown fields to later requests.
func (s *Session) Surprise() {
	s.unsent = append(s.unsent, `{"type":"weather","outlook":"fair"}`+"\n"...)
	s.extraFields = `,"cheer":"go, pig!","crowd":{"size":12,"moods":[1,2]}}` + "\n"
}

// Chatter returns the first line that was no reply, or "".
func (s *Session) Chatter() string { return s.firstChatter }

// Finish closes the bot's input, and returns what was wrong with its exit, or nil.
func (s *Session) Finish() *results.Fault {
	_ = s.process.Stdin.Close() // the exit tells
	s.process.Wake()
	if !s.process.Wait(waitsOf(s.ctx).Finish) {
		return &results.Fault{Kind: results.Timeout, Message: "keeps running, and has to be killed"}
	}
	exit, clean := s.process.Exit()
	s.Close()
	if clean {
		return nil
	}
	return &results.Fault{Kind: results.Crash, Message: exit, Output: s.output.String()}
}
