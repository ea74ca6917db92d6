package results

// What a leaderboard says under its tables.

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/results/internal/render"
)

func (l *Leaderboard) notes(p *render.Page, hasGrid bool) {
	void, played, sampled := 0, 0, 0
	for _, match := range l.Matches {
		void += match.Void
		if match.Sampled {
			sampled++
		} else if !match.Exact {
			played++
		}
	}
	if slices.Contains(l.leads(), "too close") {
		p.Note(`"Too close": these games cannot tell that bot from the next, with 95% confidence.`)
	}
	if l.Advice != "" {
		p.Note(p.Text(l.Advice))
	}
	if l.Scoring == Adjusted {
		p.Note("Score is the share of wins with each roll's luck subtracted; Wins is the real share.")
	}
	inexact := func(pairings int, how string) {
		if hasGrid {
			how += " (" + p.Text("~") + " in the grid)"
		}
		if l.Scoring == Exact && pairings > 0 {
			p.Note(fmt.Sprintf("%s of %s %s.", commas(pairings), count(len(l.Matches), "pairing"), how))
		}
	}
	inexact(played, "could not be computed: played and luck-adjusted instead")
	inexact(sampled, "had a random bot: computed from a sample of its answers")
	if l.Scoring == Exact && played > 0 && played < len(l.Matches) {
		p.Note("Played wins and Games count those played pairings alone; Score covers all.")
	}
	for _, remark := range l.Remarks(func(name string) string { return name }) {
		p.Note(p.Text(remark))
	}
	if void > 0 {
		length := commas(pig.MaxTurns) + " turns"
		if rolls := l.Edition.Method().MostRolls; rolls > 0 {
			length += " or " + commas(rolls) + " rolls"
		}
		p.Note("Void: " + count(void, "game") + " reached " + length + ", which counts as a loss for every player.")
	}
	if l.Sampled {
		p.Note("The " + count(l.Tables, "table") +
			" are a seeded, balanced sample of the combinations; a late entry changes the sample.")
	}
	if l.Sampled && l.Scoring == Exact {
		p.Note("The ratings and leads hold for these tables alone: another seed draws others, and gives other figures.")
	}
	if late := l.namesWhere(func(s Standing) bool { return s.Late }); late != nil {
		p.Note("Entered or changed after the seed was first used: " + p.Text(strings.Join(late, ", ")))
	}
	if levels := l.sandboxLevels(); levels != nil {
		p.Note("Sandbox: " + p.Text(strings.Join(levels, "; ")))
	}
	for i, bot := range l.Excluded {
		notice := upgrade("", bot.Name, bot.Reason) // for a leaderboard that was decoded from an older program's JSON
		if len(l.Notices) == len(l.Excluded) {
			notice = l.Notices[i]
			notice.Kind = ""
		}
		lines := notice.Lines()
		p.Note("Excluded: "+p.Text(lines[0]), lines[1:]...)
	}
}

// Remarks are the sentences about particular bots without which their places would mislead. They call each as shown.
func (l *Leaderboard) Remarks(shown func(name string) string) (remarks []string) {
	remark := func(lead string, holds func(Standing) bool) {
		if names := l.namesWhere(holds); names != nil {
			for i := range names {
				names[i] = shown(names[i])
			}
			remarks = append(remarks, lead+strings.Join(names, ", "))
		}
	}
	if l.opponents() != nil {
		remarks = append(remarks, l.gauntletRemark(shown))
	}
	if l.LeaderLosesTo != nil {
		leader := shown(l.Standings[0].Name)
		remark("Elo counts the margin against every opponent. "+leader+" leads, but loses head to head to: ",
			func(s Standing) bool { return slices.Contains(l.LeaderLosesTo, s.Name) })
	}
	remark("Errors in some positions, each counted as a lost game: ", func(s Standing) bool { return s.Errs })
	remark("Out of time, so it forfeited its remaining games, and counts in no other rating: ",
		func(s Standing) bool { return s.OutOfTime })
	remark("Never beat a higher bot, so its Elo has only an upper bound, and moves no other: ",
		func(s Standing) bool { return s.Bound == AtMost && !s.OutOfTime })
	remark("Never lost to a lower bot, so its Elo has only a lower bound, and moves no other: ",
		func(s Standing) bool { return s.Bound == AtLeast && !s.OutOfTime })
	remark("Hardly ever won, or hardly ever lost, so its Elo moves no other: ",
		func(s Standing) bool { return s.SetAside && s.Bound == "" && !s.OutOfTime })
	return remarks
}

func (l *Leaderboard) namesWhere(holds func(Standing) bool) (names []string) {
	for _, standing := range l.Standings {
		if holds(standing) {
			names = append(names, standing.Name)
		}
	}
	return names
}

func (l *Leaderboard) sandboxLevels() (parts []string) {
	const mostNamed = 5
	for _, kind := range []struct {
		level  Confinement
		phrase string
	}{
		{SandboxFull, "full"}, {SandboxBasic, "basic, without namespaces,"},
		{SandboxNone, "none on this system, so unconfined,"},
		{SandboxOff, "off, so unconfined,"}, {SandboxCommand, "unconfined, as cmd: lines are,"},
	} {
		names := l.namesWhere(func(s Standing) bool { return s.Sandbox == kind.level })
		if len(names) > mostNamed {
			names = []string{count(len(names), "bot")}
		}
		if len(names) > 0 {
			parts = append(parts, kind.phrase+" for "+strings.Join(names, ", "))
		}
	}
	return parts
}
