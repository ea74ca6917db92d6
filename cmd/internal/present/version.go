package present

import (
	"fmt"
	"strings"

	"github.com/pigarena/pigarena/cmd/internal/host"
)

// Version words the verdict on a submission to a hosted contest.
func Version(v host.Version) []string {
	lines := []string{fmt.Sprintf("Version %d can play.", v.Number)}
	if v.State == host.CannotPlay {
		lines[0] = fmt.Sprintf("Version %d cannot play, so any earlier one that can still stands.", v.Number)
	}
	if v.Problem != "" {
		lines = append(lines, strings.Split(v.Problem, "\n")...)
	}
	if v.IsLate && !v.Accepted {
		lines = append(lines, "It came after the deadline, and counts only if your instructor accepts it.")
	}
	return lines
}
