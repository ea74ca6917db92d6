package results

import (
	"strings"

	"github.com/pigarena/pigarena/arena/pig"
)

// An Edition fixes all that decides a seed's games and digest, so that a rerun gives them for ever. 0 means the first.
type Edition int

// The editions.
const (
	FirstEdition  Edition = 1
	LatestEdition Edition = 2
)

// SeedPrefix begins the seeds of the LatestEdition.
const SeedPrefix = "e2-"

// EditionOf returns the edition that a seed asks for.
func EditionOf(seed string) Edition {
	if strings.HasPrefix(seed, SeedPrefix) {
		return 2
	}
	return FirstEdition
}

// A Method is what an edition decides, besides the defaults of some settings. The zero value is the first edition's.
type Method struct {
	// TestsPromises finds out what a bot depends on even if it has promised something.
	TestsPromises bool
	// BalancesOrders gives the orders around a table equal deals, where the first edition draws them.
	BalancesOrders bool
	// FitsLuck subtracts luck only as far as it explains the results.
	FitsLuck bool
	// GuardsRatings keeps a bot that hardly ever wins or loses off the others' scale, and rates twins as one.
	GuardsRatings bool
	// GuidesAnywhere takes out luck, and lets the bot hard plan, under rules that the first edition could not solve.
	GuidesAnywhere bool
	// MostRolls, unless it is 0, is the length at which an unfinished game is void.
	MostRolls int
}

// Method is the one place that tells the editions apart, with defaults.
func (e Edition) Method() Method {
	if e <= FirstEdition {
		return Method{}
	}
	// No game with one or two dice a roll gets that far within pig.MaxTurns, unless it is hog.
	return Method{TestsPromises: true, BalancesOrders: true, FitsLuck: true, GuardsRatings: true,
		GuidesAnywhere: true, MostRolls: 100_000}
}

// Guides reports whether the edition knows the chances to win under some rules, exactly or by estimates.
func (e Edition) Guides(rules pig.Rules) bool {
	const firstMaxTarget = 250
	wasSolved := rules.Players == 2 && !rules.FinalRound && rules.Target <= firstMaxTarget
	return wasSolved || rules.House != nil || e.Method().GuidesAnywhere
}

// LeastEdition returns the earliest edition that does not refuse the settings.
func (s Settings) LeastEdition() Edition {
	if s.Rules.House != nil || ((s.Scoring == Adjusted || s.Scoring == Exact) && !FirstEdition.Guides(s.Rules)) {
		return 2
	}
	return FirstEdition
}

// InLeastEdition moves settings that their edition refuses into the first that does not.
func (s Settings) InLeastEdition() Settings {
	if least := s.LeastEdition(); least > max(s.Edition, FirstEdition) {
		return s.InEdition(least)
	}
	return s
}

// defaults returns Limits.MaxFaults and Batching.First.
func (e Edition) defaults(players int) (maxFaults, firstBatch int) {
	switch {
	case e > FirstEdition:
		return AnyFaults, 1000
	case players > 2:
		return 5, 16 // so that a short run sees several orders around the table
	}
	return 5, 1000
}

// InEdition returns the settings in another edition, with its defaults in place of their own edition's.
func (s Settings) InEdition(e Edition) Settings {
	oldFaults, oldBatch := s.Edition.defaults(s.Rules.Players)
	newFaults, newBatch := e.defaults(s.Rules.Players)
	if s.Limits.MaxFaults == oldFaults {
		s.Limits.MaxFaults = newFaults
	}
	if s.Batching.First == oldBatch {
		s.Batching.First = newBatch
	}
	s.Edition = e
	return s
}
