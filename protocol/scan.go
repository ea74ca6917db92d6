package protocol

// A scanner reads the few spellings that nearly all messages have. On anything
// else it fails, and the caller falls back to encoding/json.
type scanner struct {
	rest   []byte
	failed bool
}

// accept consumes text if it comes next.
func (s *scanner) accept(text string) bool {
	if len(s.rest) < len(text) || string(s.rest[:len(text)]) != text {
		return false
	}
	s.rest = s.rest[len(text):]
	return true
}

func (s *scanner) expect(text string) {
	if !s.accept(text) {
		s.failed = true
	}
}

func (s *scanner) number() int {
	const maxDigits = 9 // cannot overflow an int of 32 bits
	n, digits := 0, 0
	for digits < len(s.rest) && s.rest[digits]-'0' <= 9 {
		n = n*10 + int(s.rest[digits]-'0')
		digits++
	}
	if digits == 0 || digits > maxDigits || (digits > 1 && s.rest[0] == '0') {
		s.failed = true
	}
	s.rest = s.rest[digits:]
	return n
}

func (s *scanner) finished() bool { return !s.failed && len(s.rest) == 0 }
