package session

// What "pigarena check" needs of a session beyond playing.

import "fmt"

// Surprise sends a message of an unknown type, and adds unknown fields to later requests.
func (s *Session) Surprise() {
	s.unsent = append(s.unsent, `{"type":"weather","outlook":"fair"}`+"\n"...)
	s.extraFields = `,"cheer":"go, pig!","crowd":{"size":12,"moods":[1,2]}}` + "\n"
}

// Chatter returns the first line that was no reply, or "".
func (s *Session) Chatter() string { return s.firstChatter }

// Finish closes the bot's input, and says what was wrong with its exit, or "".
func (s *Session) Finish() string {
	_ = s.process.Stdin.Close() // the exit tells
	s.process.Wake()
	if !s.process.Wait(waitsOf(s.ctx).Finish) {
		return "keeps running, and has to be killed"
	}
	exit, clean := s.process.Exit()
	s.Close()
	if clean {
		return ""
	}
	output := s.output.String()
	return fmt.Sprintf("%s, after the output %q", exit, output[max(0, len(output)-200):])
}
