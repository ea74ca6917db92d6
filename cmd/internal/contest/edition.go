package contest

import (
	"fmt"
	"math"
	"slices"

	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

// SounderEdition is the kind of notice which says that the latest edition would have done better.
const SounderEdition results.NoticeKind = "sounder_edition"

// adviseEdition is told whether a count of faults cost any bot the rest of a batch.
func (e Events) adviseEdition(board *results.Leaderboard, entries map[string]results.Entry, lostBatch bool) {
	if gain := editionGain(board, entries, lostBatch); gain != "" {
		e.adviseLatest(board.Edition, gain)
	}
}

func (e Events) adviseLatest(used results.Edition, gain string) {
	latest := fmt.Sprint("edition ", results.LatestEdition)
	e.Notify(results.Notice{Kind: SounderEdition, Setting: latest,
		Message: fmt.Sprintf("this run is in edition %d; %s would %s", used, latest, gain)})
}

// editionGain names the first thing that the leaderboard has lost by its edition's method, or returns "".
func editionGain(board *results.Leaderboard, entries map[string]results.Entry, lostBatch bool) string {
	method := board.Edition.Method()
	some := func(holds func(results.Standing) bool) bool { return slices.ContainsFunc(board.Standings, holds) }
	couldBeReduced := func(s results.Standing) bool {
		demoted := entries[s.Name].Notice().Kind == results.Demoted && s.Mode == protocol.Sequential
		return s.Found == "" && (demoted || (s.Mode == protocol.Interleaved && board.Scoring == results.Exact))
	}
	isHard := func(s results.Standing) bool { return entries[s.Name].Source.Hash == "house hard" }
	rankOf := map[string]int{}
	partedFromTwin := func(s results.Standing) bool {
		answers := string(entries[s.Name].Answers())
		rank, known := rankOf[answers]
		rankOf[answers] = s.Rank
		return answers != "" && known && rank != s.Rank
	}
	switch {
	case board.Edition == results.LatestEdition:
	case !method.BalancesOrders && board.Rules.Players > 2:
		return "give the orders around the table equal deals"
	case !board.Edition.Guides(board.Rules) && some(isHard):
		return "make hard the strongest house bot under these rules"
	case lostBatch:
		return "let each fault cost one game, and no more"
	case !method.TestsPromises && some(couldBeReduced):
		return "find out which bots remember nothing, and spare them games or time"
	case !method.GuardsRatings && some(func(s results.Standing) bool { return min(s.Score, 1-s.Score) < 0.001 }):
		return "keep a bot that hardly ever wins or loses from shifting the other ratings"
	case !method.GuardsRatings && some(partedFromTwin):
		return "give bots that make the same choices one rank"
	case !method.FitsLuck && board.Scoring != results.Wins && slices.ContainsFunc(board.Matches, worseThanCounting):
		return "subtract luck only as far as that helps"
	}
	return ""
}

func worseThanCounting(m results.MatchResult) bool {
	share := float64(m.Wins[0]+1) / float64(m.Games+2)
	return m.Games > 0 && m.Error[0] > 1.96*math.Sqrt(share*(1-share)/float64(m.Games))
}
