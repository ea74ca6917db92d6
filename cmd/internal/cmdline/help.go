package cmdline

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/pigarena/pigarena/cmd/internal/terminal"
)

const (
	indent = "  "
	// Help is wrapped in a pipe too, and on a wide terminal, where long lines are hard to follow.
	pipedWidth, widestHelp = 80, 100
)

// help returns a command's page, for a terminal's width or 0.
func help(command *cli.Command, width int) []string {
	width = min(cmp.Or(width, pipedWidth), widestHelp)
	prose, examples, _ := strings.Cut(command.Description, "Examples:\n")
	lines := terminal.Wrap(strings.ToUpper(command.Usage[:1])+command.Usage[1:]+".", width)
	lines = append(lines, "", "Usage:")
	lines = append(lines, prefixed(indent, synopsis(command), width)...)
	for paragraph := range strings.SplitSeq(prose, "\n\n") {
		if text := strings.Join(strings.Fields(paragraph), " "); text != "" {
			lines = append(append(lines, ""), terminal.Wrap(text, width)...)
		}
	}
	lines = append(lines, "", "Examples:")
	for example := range strings.Lines(examples) {
		if comment, ok := strings.CutPrefix(strings.TrimSpace(example), "# "); ok {
			lines = append(lines, prefixed(indent+"# ", comment, width)...)
		} else {
			lines = append(lines, indent+strings.TrimSpace(example))
		}
	}
	lines = append(lines, list("Commands", commandWords(command), width)...)
	flags := flagEntries(command)
	for _, category := range slices.Sorted(maps.Keys(flags)) {
		lines = append(lines, list(cmp.Or(category, "Flags"), flags[category], width)...)
	}
	return lines
}

// flagEntries returns the flags by category.
func flagEntries(command *cli.Command) map[string][]Word {
	entries := map[string][]Word{}
	for _, flag := range command.Flags {
		placeholder, meaning := describe(flag)
		byDefault := flag.(cli.DocGenerationFlag).GetDefaultText()
		if placeholder != "" && byDefault != "" {
			meaning += " (default: " + byDefault + ")"
		} else if _, repeats := flag.(*cli.StringSliceFlag); repeats {
			meaning += "; may be repeated"
		}
		category := flag.(cli.CategorizableFlag).GetCategory()
		name := strings.TrimSpace("--" + flag.Names()[0] + " " + placeholder)
		entries[category] = append(entries[category], Word{name, meaning})
	}
	if len(command.Subcommands) > 0 {
		entries[""] = append(entries[""],
			Word{"-h, --help", "show this page, or a command's own"}, Word{"-v, --version", "print the version"})
	}
	return entries
}

// list puts each meaning beside its name, or under it if that would leave too little room.
func list(heading string, entries []Word, width int) []string {
	const leastRoom = 34
	if len(entries) == 0 {
		return nil
	}
	margin := 0
	for _, e := range entries {
		margin = max(margin, len(indent+e.Text+indent))
	}
	lines := []string{"", heading + ":"}
	for _, e := range entries {
		name := indent + e.Text
		if width-margin < leastRoom {
			lines = append(append(lines, name), prefixed(indent+indent+indent, e.Meaning, width)...)
			continue
		}
		meaning := prefixed(strings.Repeat(" ", margin), e.Meaning, width)
		meaning[0] = name + meaning[0][len(name):]
		lines = append(lines, meaning...)
	}
	return lines
}

func prefixed(prefix, text string, width int) []string {
	lines := terminal.Wrap(text, max(1, width-len(prefix)))
	for i := range lines {
		lines[i] = prefix + lines[i]
	}
	return lines
}
