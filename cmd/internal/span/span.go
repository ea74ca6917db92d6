// Package span reads ranges of numbers, such as 15..30 or 0..1:0.05.
package span

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"
)

// MaxValues is the most that a range may hold.
const MaxValues = 1_000_000

const (
	mostDigits, mostDecimals = 9, 9
	// A range of fractions with no step is cut into at least so many.
	leastSteps = 100
)

// A Span is evenly spaced decimal numbers. They are kept as whole multiples of a power of ten, so none is rounded.
type Span struct {
	low, high, step int64
	decimals        int
	hasStep         bool
}

const number = `\s*([-+]?(?:\d+(?:\.\d+)?|\.\d+))\s*`

var pattern = regexp.MustCompile(`^` + number + `(?:\.\.|…)` + number + `(?::` + number + `)?$`)

// Parse reads LOW..HIGH[:STEP]. With no step, whole numbers go up by 1, and fractions as in Fine.
func Parse(text string) (s Span, _ error) {
	parts := pattern.FindStringSubmatch(text)
	if parts == nil || strings.Contains(text, "...") { // 1...5 may end at 0.5 or at 5
		return s, errors.New("write a range as LOW..HIGH or LOW..HIGH:STEP, such as 15..30 or 0..1:0.05")
	}
	for _, part := range parts[1:] {
		whole, fraction, _ := strings.Cut(strings.TrimLeft(part, "+-0"), ".")
		if s.decimals = max(s.decimals, len(fraction)); len(whole) > mostDigits || len(fraction) > mostDecimals {
			return s, fmt.Errorf("%.30s has more than %d digits before or after its point", part, mostDigits)
		}
	}
	scaled := func(text string) int64 {
		whole, fraction, _ := strings.Cut(text, ".")
		n, _ := strconv.ParseInt(whole+fraction+strings.Repeat("0", s.decimals-len(fraction)), 10, 64) // it fits
		return n
	}
	s.low, s.high, s.step, s.hasStep = scaled(parts[1]), scaled(parts[2]), 1, parts[3] != ""
	if s.hasStep {
		s.step = scaled(parts[3])
	} else if s.decimals > 0 {
		s = s.Fine()
	}
	switch {
	case s.high < s.low:
		return s, fmt.Errorf("the range is empty, as %s is above %s: write the lower end first", parts[1], parts[2])
	case s.step <= 0:
		return s, errors.New("the step must be above 0")
	case (s.high-s.low)/s.step >= MaxValues:
		return s, fmt.Errorf("the range has %s values, and the limit is %s: narrow it, or give it a larger :STEP",
			humanize.Comma((s.high-s.low)/s.step+1), humanize.Comma(MaxValues))
	}
	return s, nil
}

// Fine returns the span with a step of a power of ten that gives it 100 to 1,000 steps, unless a step was written.
func (s Span) Fine() Span {
	for ; !s.hasStep && s.high > s.low && s.high-s.low < leastSteps && s.decimals < mostDecimals; s.decimals++ {
		s.low, s.high = 10*s.low, 10*s.high
	}
	for !s.hasStep && (s.high-s.low)/s.step >= 10*leastSteps {
		s.step *= 10
	}
	return s
}

// Len counts the values.
func (s Span) Len() int { return int((s.high-s.low)/s.step) + 1 }

// At returns a value, counting from 0.
func (s Span) At(i int) float64 { return float64(s.low+int64(i)*s.step) / math.Pow10(s.decimals) }

// Nearest returns the index of the value that is nearest to x.
func (s Span) Nearest(x float64) int {
	steps := math.Round((x*math.Pow10(s.decimals) - float64(s.low)) / float64(s.step))
	return int(min(max(steps, 0), float64(s.Len()-1)))
}

// IsWhole reports whether no value has a fraction.
func (s Span) IsWhole() bool {
	one := int64(math.Pow10(s.decimals))
	return s.low%one == 0 && (s.step%one == 0 || s.Len() == 1)
}

// Text writes a value with no more digits than it needs.
func Text(x float64) string { return strconv.FormatFloat(x, 'f', -1, 64) }
