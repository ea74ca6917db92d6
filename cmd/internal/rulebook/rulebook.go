// Package rulebook has the house rules that come with the arena. It also reads rules files, explains
// rules to students and invents new ones.
package rulebook

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/cmd/internal/textfile"
	"github.com/pigarena/pigarena/results"
)

//go:embed examples
var examples embed.FS

// An Example is rules that come with the arena. Records depend on what they mean, so that must never change.
type Example struct {
	Name  string    `json:"name"`
	About string    `json:"about"` // its file's first line
	Rules pig.Rules `json:"rules"`
}

// Examples returns them in order of name.
var Examples = sync.OnceValue(func() (all []Example) {
	files, _ := examples.ReadDir("examples") // these are embedded, and tested
	for _, file := range files {
		text, _ := examples.ReadFile("examples/" + file.Name())
		rules, _ := pig.ParseRules(string(text))
		about, _, _ := strings.Cut(strings.TrimPrefix(string(text), "# "), "\n")
		all = append(all, Example{strings.TrimSuffix(file.Name(), ".toml"), about, rules})
	}
	return all
})

// Names returns those of the Examples.
func Names() (names []string) {
	for _, example := range Examples() {
		names = append(names, example.Name)
	}
	return names
}

// IsExample reports whether Load would take the text for a name, and not for a path.
func IsExample(source string) bool { return slices.Contains(Names(), strings.ToLower(source)) }

// typography undoes what word processors do to typed text.
var typography = strings.NewReplacer("“", `"`, "”", `"`, "„", `"`, "‘", "'", "’", "'",
	"\u00a0", " ", "−", "-", "–", "-")

// Load returns an example by its name, or else reads a file. The hold rules have yet to pass Validate.
func Load(source string) (pig.Rules, error) {
	if IsExample(source) {
		return Examples()[slices.Index(Names(), strings.ToLower(source))].Rules, nil
	}
	const widestEncoding = 4 // in bytes for each of UTF-8, as with UTF-16 and CRLF
	text, err := textfile.Read(source, widestEncoding*pig.MaxRulesText)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return pig.Rules{}, fmt.Errorf("there are no rules %s: %s", source, suggest(source))
	case errors.Is(err, textfile.ErrTooLarge):
		return pig.Rules{}, fmt.Errorf("cannot read the rules: %s is %w of %d bytes: is it the right file?",
			source, textfile.ErrTooLarge, pig.MaxRulesText)
	case err != nil:
		return pig.Rules{}, fmt.Errorf("cannot read the rules: %w", err)
	}
	rules, err := pig.ParseRules(text)
	if err != nil { // a name may rightly have such characters, so the text is first taken as it is
		rules, err = pig.ParseRules(typography.Replace(text))
	}
	return rules, Blame(source, err)
}

func suggest(source string) string {
	var variant pig.Variant
	if variant.UnmarshalText([]byte(source)) == nil && variant != pig.House {
		return "that is a built-in variant, for --variant"
	} else if i, _ := results.Nearest(strings.TrimSuffix(source, ".toml"), Names()); i >= 0 {
		return "did you mean " + Names()[i] + "?"
	}
	return `give a file, or one of the names that "pigarena rules" lists`
}

// Blame names the source in an error that is a mistake of its rules.
func Blame(source string, err error) error {
	mistake, ok := errors.AsType[*pig.RulesError](err)
	switch {
	case !ok:
		return err
	case mistake.Line == 0:
		return fmt.Errorf("%s: %w", source, err)
	}
	return fmt.Errorf("%s, %w", source, err)
}
