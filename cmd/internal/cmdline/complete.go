package cmdline

// A shell's script gives "PROGRAM __complete" the line up to the cursor, on stdin. The answer's
// first line says which paths the shell should add; each other is a word, a tab and its meaning.
// Completing reads only the commands' definitions, so it can run no command and no bot.

import (
	"cmp"
	"embed"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"
	"github.com/kballard/go-shellquote"
	"github.com/urfave/cli/v2"
)

const completeWord = "__complete"

//go:embed scripts
var scripts embed.FS

var shells = []string{"bash", "zsh", "fish", "powershell"}

// Paths says which of them a shell completes.
type Paths string

// The paths. The zero value is none.
const (
	Files   Paths = "files"
	Folders Paths = "folders"
)

// A Kind is what a placeholder can be completed to.
type Kind struct {
	Words []Word
	Paths Paths
	// Named is set if "NAME=" may come first.
	Named bool
}

// A Word is a completion. One that ends in a colon is only the start of an argument.
type Word struct{ Text, Meaning string }

// OneOf returns the kind that is just these words.
func OneOf(texts ...string) (kind Kind) {
	for _, text := range texts {
		kind.Words = append(kind.Words, Word{Text: text})
	}
	return kind
}

func withCommonKinds(own map[string]Kind) map[string]Kind {
	kinds := map[string]Kind{"FILE": {Paths: Files}, "PATH": {Paths: Files}, "DIR": {Paths: Folders}, "SHELL": OneOf(shells...)}
	maps.Copy(kinds, own)
	return kinds
}

func (p *Program) completionCommand() *cli.Command {
	named := strings.NewReplacer("PROGRAM", p.Name, "FUNCTION", "_"+strings.ReplaceAll(p.Name, "-", "_"))
	return &cli.Command{
		Name:      "completion",
		Usage:     "print the script that lets a shell complete with Tab",
		ArgsUsage: "SHELL",
		Description: named.Replace(`SHELL is ` + english.WordSeries(shells, "or") + `.

Examples:
  # in ~/.bashrc
  eval "$(PROGRAM completion bash)"
  # in ~/.zshrc, after compinit
  eval "$(PROGRAM completion zsh)"
  # in ~/.config/fish/config.fish
  PROGRAM completion fish | source
  # in PowerShell's $PROFILE
  PROGRAM completion powershell | Out-String | Invoke-Expression`),
		Action: func(c *cli.Context) error {
			shell := strings.ToLower(c.Args().First())
			if !slices.Contains(shells, shell) {
				return Usagef("there is no completion for %q: use %s", c.Args().First(), english.WordSeries(shells, "or"))
			}
			script, _ := scripts.ReadFile("scripts/" + shell) // embedded
			// A checkout on Windows may have added carriage returns.
			_, err := io.WriteString(p.out, named.Replace(strings.ReplaceAll(string(script), "\r", "")))
			return err
		},
	}
}

func (p *Program) answerShell(input io.Reader) error {
	line, err := io.ReadAll(io.LimitReader(input, 1<<20))
	if err != nil {
		return err
	}
	kind := p.complete(splitUnfinished(strings.TrimRight(string(line), "\r\n")))
	answer := []string{string(cmp.Or(kind.Paths, "none"))}
	for _, word := range kind.Words {
		answer = append(answer, word.Text+"\t"+word.Meaning)
	}
	_, err = io.WriteString(p.out, strings.Join(answer, "\n")+"\n")
	return err
}

// splitUnfinished returns the words between the program's name and the one at the cursor, and that one.
func splitUnfinished(line string) (before []string, current string) {
	const cursor = "\x00" // which keeps an empty word
	for _, closing := range []string{"", `"`, "'"} {
		if words, err := shellquote.Split(line + cursor + closing); err == nil && len(words) > 1 {
			return words[1 : len(words)-1], strings.TrimSuffix(words[len(words)-1], cursor)
		}
	}
	return nil, ""
}

// complete returns whole words, with any "--flag=" or "NAME=" that was typed.
func (p *Program) complete(before []string, current string) Kind {
	kind, rest := p.expected(before, current)
	if _, spec, named := strings.Cut(rest, "="); named && kind.Named {
		rest = spec
	}
	matches := Kind{Paths: kind.Paths}
	for _, word := range kind.Words {
		if strings.HasPrefix(word.Text, rest) {
			matches.Words = append(matches.Words, Word{strings.TrimSuffix(current, rest) + word.Text, word.Meaning})
		}
	}
	return matches
}

// expected returns what may stand at the cursor, and the part of the current word that begins it.
func (p *Program) expected(before []string, current string) (kind Kind, typed string) {
	command, args := p.findCommand(before)
	c, _ := sortWords(command, args) // a mistake elsewhere is no reason to offer nothing
	name, value, hasValue := strings.Cut(strings.TrimLeft(current, "-"), "=")
	switch wantsFlag := strings.HasPrefix(current, "-") && !slices.Contains(args, "--"); {
	case c.lacking != nil:
		return p.valueOf(c.lacking), current
	case wantsFlag && hasValue:
		return p.valueOf(FindFlag(command.Flags, name)), value
	case wantsFlag:
		return flagWords(command), current
	case len(before) == 0 || slices.Equal(before, []string{helpFlag}):
		for _, command := range p.Commands {
			kind.Words = append(kind.Words, Word{command.Name, command.Usage})
		}
		return kind, current
	}
	if next, exists := parameterAt(command, len(c.arguments)); exists {
		return p.kinds[next.placeholder], current
	}
	return flagWords(command), current
}

func (p *Program) valueOf(flag cli.Flag) Kind {
	if flag == nil || Choices(flag) != nil {
		return OneOf(Choices(flag)...)
	}
	placeholder, _ := describe(flag)
	return p.kinds[placeholder]
}

func flagWords(command *cli.Command) (kind Kind) {
	for _, flag := range command.Flags {
		_, meaning := describe(flag)
		kind.Words = append(kind.Words, Word{"--" + flag.Names()[0], meaning})
	}
	kind.Words = append(kind.Words, Word{"--" + helpFlag, "explain " + command.Name})
	if len(command.Subcommands) > 0 {
		kind.Words = append(kind.Words, Word{"--" + versionFlag, "print the version"})
	}
	return kind
}
