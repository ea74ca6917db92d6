package contest

import (
	"crypto/rand"
	"encoding/hex"
	"fmt"
	"math"
	"strings"
	"unicode"

	"github.com/pigarena/pigarena/cmd/internal/textfile"
	"github.com/pigarena/pigarena/results"
)

// NewSeed returns 128 random bits, as a seed of the latest edition.
func NewSeed() string {
	var bits [16]byte
	_, _ = rand.Read(bits[:]) // never fails
	return results.SeedPrefix + hex.EncodeToString(bits[:])
}

// ReadSeed reads a file that holds a seed alone.
func ReadSeed(path string) (string, error) {
	text, err := textfile.Read(path, 16<<10)
	// Ctrl-Z ends some Windows files, and a zero-width space comes along with pasted text.
	isBlank := func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("\x1a\u200b\ufeff", r) }
	seed := strings.TrimFunc(text, isBlank)
	switch {
	case err != nil:
		return "", fmt.Errorf("cannot read the seed: %w", err)
	case seed == "":
		return "", Refuse(NoSeed, path, "the seed file %s is empty", path)
	case strings.Contains(seed, "\n"):
		return "", Refuse(NoSeed, path, "the seed file %s has several lines, and must hold the seed alone", path)
	}
	return seed, nil
}

// guessable reports whether trying all seeds of this length and alphabet is within a bot's reach.
func guessable(seed string) bool {
	const safeBits = 72
	seed = strings.TrimPrefix(seed, results.SeedPrefix)
	isOther := func(r rune) bool { return !unicode.IsDigit(r) && !unicode.IsLetter(r) }
	size := func(class func(rune) bool, characters float64) float64 {
		if strings.ContainsFunc(seed, class) {
			return characters
		}
		return 0
	}
	alphabet := size(unicode.IsDigit, 10) + size(unicode.IsLetter, 26) + size(isOther, 10)
	return float64(len([]rune(seed)))*math.Log2(alphabet) < safeBits
}
