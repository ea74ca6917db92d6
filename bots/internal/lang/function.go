package lang

// A function bot is a strategy and no loop. The loops are in _loops, one for each language.

import (
	"crypto/sha256"
	"embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

// LoopVersion is part of a function bot's hash. Raise it when a loop would play some bot differently.
const LoopVersion = 1

//go:embed _loops/* _starters/*
var embedded embed.FS

// LoopsHash tells apart the builds that different loops give.
var LoopsHash = sync.OnceValue(func() string {
	sum := sha256.New()
	loops, _ := embedded.ReadDir("_loops") // it is part of the program
	for _, loop := range loops {
		sum.Write([]byte(loopText(loop.Name())))
	}
	return fmt.Sprintf("%x", sum.Sum(nil))
})

// A Function says how a language writes a function bot.
type Function struct {
	starter   string
	defines   *regexp.Regexp
	camelCase bool
}

// strategies are the names that the function may have, in the order of preference.
var strategies = []string{"choose", "should_hold", "shouldHold", "should_roll", "shouldRoll"}

// IsStrategy reports whether the arena calls a function of that name.
func IsStrategy(name string) bool { return slices.Contains(strategies, name) }

// IsQuestion reports whether a strategy of that name returns a boolean.
func IsQuestion(name string) bool { return IsStrategy(name) && name != strategies[0] }

func strategyPattern(pattern string) *regexp.Regexp {
	return regexp.MustCompile(strings.ReplaceAll(pattern, "STRATEGY", "("+strings.Join(strategies, "|")+")"))
}

// bracedStrategy is a definition in C, C++ or Java.
var bracedStrategy = strategyPattern(`[\w*&>\]]\s*\bSTRATEGY\s*\([^(){};]*\)[\w\s,.:<>-]*\{`)

// In returns the name of the strategy that some bare code defines, or "".
func (f Function) In(bare string) string {
	if f.defines == nil {
		return ""
	}
	names := Names(f.defines, bare)
	if i := slices.IndexFunc(strategies, func(name string) bool { return slices.Contains(names, name) }); i >= 0 {
		return strategies[i]
	}
	return ""
}

// Starter returns a whole function bot.
func (f Function) Starter() []byte {
	text, _ := embedded.ReadFile("_starters/" + f.starter) // a test reads each language's
	return text
}

// Questions names the strategies that return a boolean, for a message.
func (f Function) Questions() string {
	if f.camelCase {
		return "shouldHold or shouldRoll"
	}
	return "should_hold or should_roll"
}

// yesLetter returns what true means from a strategy, or 0 if it must give a word.
func yesLetter(name string) byte {
	switch {
	case !IsQuestion(name):
		return 0
	case strings.HasSuffix(name, "old"):
		return protocol.HoldLetter
	}
	return protocol.RollLetter
}

// strategyAt returns the offset of the name in a strategy's definition, or -1.
// Of overloads it takes the one with the most parameters, as the others would get the wrong values.
func strategyAt(defines *regexp.Regexp, bare, name string) int {
	offset, most := -1, -1
	for _, at := range defines.FindAllStringSubmatchIndex(bare, -1) {
		list, _, _ := strings.Cut(bare[at[3]:], ")")
		if commas := strings.Count(list, ","); bare[at[2]:at[3]] == name && commas > most {
			offset, most = at[2], commas
		}
	}
	return offset
}

// A call is how a compiled strategy is called.
type call struct {
	// result is the word before the name, which is a type except in Go.
	name, result string
	parameters   int
	readsRolls   bool
}

// text writes the call, with its values from an array.
func (c call) text(array string) string {
	var values []string
	for i := range c.parameters {
		values = append(values, fmt.Sprintf("%s[%d]", array, i))
	}
	return c.name + "(" + strings.Join(values, ", ") + ")"
}

var (
	lastWord = regexp.MustCompile(`\w*$`)
	// lateParameter is a name for the goal or the rolls.
	lateParameter = regexp.MustCompile(`(?i)goal|target|rolls`)
)

// readCall reads the strategy's parameters, each of which must match a pattern whose group is its name.
func (b Build) readCall(defines, parameter *regexp.Regexp) (call, error) {
	const most = 5
	text, err := os.ReadFile(b.path(b.Entry))
	if err != nil {
		return call{}, err
	}
	bare := bareC(string(text))
	at := max(0, strategyAt(defines, bare, b.Function))
	c := call{name: b.Function, result: lastWord.FindString(strings.TrimSpace(bare[:at]))}
	_, list, _ := strings.Cut(bare[at:], "(")
	list, body, _ := strings.Cut(list, ")")
	if c.result == "void" || (c.result == "func" && strings.HasPrefix(strings.TrimSpace(body), "{")) {
		answer := map[bool]string{false: `"roll" or "hold"`, true: "true or false"}[IsQuestion(b.Function)]
		return c, &results.Fault{Kind: results.Crash, Message: "gives no answer: " + b.Function + "() returns nothing",
			Advice: "give it a return type, and make it return " + answer}
	}
	for declared := range strings.SplitSeq(list, ",") {
		declared = strings.Join(strings.Fields(declared), " ")
		if declared == "" || declared == "void" {
			continue
		}
		if name, _, isOptional := strings.Cut(declared, "="); isOptional && c.parameters >= 3 &&
			!lateParameter.MatchString(name) {
			break // it keeps its default
		}
		match := parameter.FindStringSubmatch(declared)
		if match == nil || c.parameters == most {
			return c, &results.Fault{Kind: results.Crash,
				Message: fmt.Sprintf("has a parameter of %s() that the arena cannot give: %.60s", b.Function, declared),
				Advice: "take up to five of type int, in this order: your score, the opponent's, the turn total, " +
					"the goal and the number of rolls"}
		}
		c.parameters++
		isRead := regexp.MustCompile(`\b` + match[1] + `\b`).MatchString
		c.readsRolls = c.parameters == most && match[1] != "" && match[1] != "_" && isRead(body)
	}
	return c, nil
}

// definesWord reports whether some bare code has its own constant of that name.
func definesWord(bare, word string) bool {
	return regexp.MustCompile(`\benum\b[^{;]*\{[^}]*\b` + word + `\b|#\s*define\s+` + word + `\b|\b` + word +
		`\s*(\[\w*\]\s*)?(=[^=]|\{)`).MatchString(bare)
}

// definesWords reports whether some bare code has its own ROLL and HOLD. One alone is likely a threshold or a die.
func definesWords(bare string) bool { return definesWord(bare, "ROLL") && definesWord(bare, "HOLD") }

// addedMark stands on both sides of what the arena adds within a line of the bot.
const addedMark = "/*pigarena*/"

var addedText = regexp.MustCompile(regexp.QuoteMeta(addedMark) + ".*?" + regexp.QuoteMeta(addedMark))

// AsWritten takes the arena's additions out of the lines that a compiler quotes.
func AsWritten(output string) string { return addedText.ReplaceAllString(output, "") }

// rewrite edits the wanted files of a build's copy, and returns all of their bare code as it was.
func (b Build) rewrite(wanted func(file string) bool, edit func(file, text string) string) (string, error) {
	var code strings.Builder
	for _, file := range b.Files {
		if !wanted(file) {
			continue
		}
		text, err := os.ReadFile(b.path(file))
		if err == nil {
			err = os.WriteFile(b.path(file), []byte(edit(file, string(text))), 0o600)
		}
		if err != nil {
			return "", err
		}
		code.WriteString(bareC(string(text)) + "\n")
	}
	return code.String(), nil
}

func loopText(name string) string {
	text, _ := embedded.ReadFile("_loops/" + name) // no bot of the language would run without it
	return string(text)
}

// writeLoop writes one of the loops to a path, which it returns.
func writeLoop(name, path string) (string, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return "", err
	}
	return path, os.WriteFile(path, []byte(loopText(name)), 0o600)
}

func appendTo(path, text string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Close())
}
