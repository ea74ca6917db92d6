package span_test

import (
	"strings"
	"testing"

	"github.com/pigarena/pigarena/cmd/internal/span"
)

func TestRangesHoldTheValuesAsWritten(t *testing.T) {
	for text, want := range map[string]string{
		"15..18": "15 16 17 18", "7..7": "7", "-2 .. +1": "-2 -1 0 1", "010..011": "10 11", "1…3": "1 2 3",
		"10..21:5": "10 15 20", "0..0.3:0.1": "0 0.1 0.2 0.3", "-.5..0.5:.5": "-0.5 0 0.5", "1..2:5": "1",
		"-0.3..-0.1:0.1": "-0.3 -0.2 -0.1", "0.5..0.5": "0.5",
	} {
		s, err := span.Parse(text)
		var got []string
		for i := 0; err == nil && i < s.Len(); i++ {
			if got = append(got, span.Text(s.At(i))); s.Nearest(s.At(i)) != i {
				t.Errorf("%q: value %d is not its own nearest", text, i)
			}
		}
		if strings.Join(got, " ") != want || s.IsWhole() == strings.Contains(want, ".") {
			t.Errorf("%q gives %v, %v, and whole is %t; want %s", text, got, err, s.IsWhole(), want)
		}
	}
}

func TestFractionsWithNoStepAreCutFine(t *testing.T) {
	for text, want := range map[string]int{"0.0..1": 101, "0..0.5": 501, "0..5000.5": 501, "0.001..0.002": 101} {
		if s, err := span.Parse(text); err != nil || s.Len() != want {
			t.Errorf("%q has %d values, want %d (%v)", text, s.Len(), want, err)
		}
	}
}

func TestBadRangesAreExplained(t *testing.T) {
	for text, want := range map[string]string{
		"": "LOW..HIGH", "5": "LOW..HIGH", "1-5": "LOW..HIGH", "1...5": "LOW..HIGH", "1,5..2": "LOW..HIGH", "1..": "LOW..HIGH",
		"a..b": "LOW..HIGH", "1e3..1e4": "LOW..HIGH", "30..15": "empty", "1..5:0": "above 0", "1..5:-1": "above 0",
		"0..999999999": "1,000,000,000 values", "0..1:0.0000001": "limit", "1..99999999999999999999": "digits",
	} {
		if _, err := span.Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %q", text, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("-1.5..3:0.25")
	f.Add("-999999999.999999999..999999999.999999999")
	f.Fuzz(func(t *testing.T, text string) {
		s, err := span.Parse(text)
		if err != nil {
			return
		}
		for _, s := range []span.Span{s, s.Fine()} {
			if s.Len() < 1 || s.Len() > span.MaxValues || s.At(0) > s.At(s.Len()-1) {
				t.Errorf("%q has %d values, from %v to %v", text, s.Len(), s.At(0), s.At(s.Len()-1))
			}
		}
	})
}
