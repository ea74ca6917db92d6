package cmdline

// A shell's script gives "PROGRAM __complete" the line up to the cursor, on stdin. The answer's
// first line says which paths the shell should add; each other is a word, a tab and its meaning.
// Completing reads only the commands' definitions, so it can run no command and no bot.

import (
	"cmp"
	"embed"
	"io"
	"strings"

	"github.com/dustin/go-humanize/english"
	"github.com/kballard/go-shellquote"
	"github.com/urfave/cli/v2"
)

const (
	completeWord = "__complete"
	cursor       = "\x00" // which no word has, and which keeps an empty one
)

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
	Named bool // "NAME=" may come first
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

func texts(words []Word) (list []string) {
	for _, word := range words {
		list = append(list, word.Text)
	}
	return list
}

func (p *Program) completionCommand() *cli.Command {
	named := strings.NewReplacer("PROGRAM", p.Name, "FUNCTION", "_"+strings.ReplaceAll(p.Name, "-", "_"))
	choices := english.WordSeries(shells, "or")
	return &cli.Command{
		Name:      "completion",
		Usage:     "print the script that lets a shell complete with Tab",
		ArgsUsage: "SHELL",
		Description: named.Replace(`SHELL is ` + choices + `.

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
			script, err := scripts.ReadFile("scripts/" + strings.ToLower(c.Args().First()))
			if err != nil {
				return Usagef("there is no completion for %q: use %s", c.Args().First(), choices)
			}
			// A checkout on Windows may have added carriage returns.
			_, err = io.WriteString(p.out, named.Replace(strings.ReplaceAll(string(script), "\r", "")))
			return err
		},
	}
}

func (p *Program) answerShell(input io.Reader) error {
	line, err := io.ReadAll(io.LimitReader(input, 1<<20))
	if err != nil {
		return err
	}
	words := splitUnfinished(strings.TrimRight(string(line), "\r\n"))
	kind, typed := p.expected(words)
	if _, spec, named := strings.Cut(typed, "="); named && kind.Named {
		typed = spec
	}
	kept := strings.TrimSuffix(words[len(words)-1], typed) // any "--flag=" or "NAME="
	answer := []string{string(cmp.Or(kind.Paths, "none"))}
	for _, word := range kind.Words {
		if strings.HasPrefix(word.Text, strings.TrimSuffix(typed, cursor)) {
			answer = append(answer, kept+word.Text+"\t"+word.Meaning)
		}
	}
	_, err = io.WriteString(p.out, strings.Join(answer, "\n")+"\n")
	return err
}

// splitUnfinished returns the words after the program's name. The last one ends in the cursor.
func splitUnfinished(line string) []string {
	for _, closing := range []string{"", `"`, "'"} {
		if words, err := shellquote.Split(line + cursor + closing); err == nil && len(words) > 1 {
			return words[1:]
		}
	}
	return []string{cursor}
}

// expected returns what may stand at the cursor, and the end of the last word that begins it.
// The line is read but not checked, as a mistake elsewhere is no reason to offer nothing.
func (p *Program) expected(words []string) (kind Kind, typed string) {
	line, last := p.read(words), words[len(words)-1]
	for _, s := range line.flags {
		if strings.HasSuffix(s.name, cursor) {
			return p.flagWords(line.command), last
		}
		if strings.HasSuffix(s.value, cursor) {
			return p.valueOf(FindFlag(line.command.Flags, s.name)), s.value
		}
	}
	ownFlags := len(p.Flags) > 0 && isFlag(words[0])
	if line.command == p.root && len(line.arguments) == 1 && !ownFlags {
		return Kind{Words: commandWords(p.root)}, last
	}
	if next, _ := parameter(line.command, len(line.arguments)-1); next != "" {
		return p.kinds[next], last
	}
	return p.flagWords(line.command), last
}

func (p *Program) valueOf(flag cli.Flag) Kind {
	if flag == nil || Choices(flag) != nil {
		return OneOf(Choices(flag)...)
	}
	placeholder, _ := describe(flag)
	return p.kinds[placeholder]
}

func commandWords(command *cli.Command) (words []Word) {
	for _, sub := range command.Subcommands {
		words = append(words, Word{sub.Name, sub.Usage})
	}
	return words
}

func (p *Program) flagWords(command *cli.Command) (kind Kind) {
	flags, common := command.Flags, []Word{{"--" + helpFlag, "explain " + command.Name}}
	if command == p.root {
		flags, common = p.Flags, append(common, Word{"--" + versionFlag, "print the version"})
	}
	for _, flag := range flags {
		_, meaning := describe(flag)
		kind.Words = append(kind.Words, Word{"--" + flag.Names()[0], meaning})
	}
	return Kind{Words: append(kind.Words, common...)}
}
