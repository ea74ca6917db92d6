package rulefile

// The file's keys and values, each with its line.

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
	"github.com/dustin/go-humanize/english"
	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// A section is the top of the file, or one rule.
type section struct {
	line
	kind     string // "roll", "hold", or "" for the top
	settings []setting
}

type setting struct {
	line
	key string
	value
}

type value struct {
	kind  unstable.Kind
	text  string
	items []value
}

// plain lets keys and words be written in any letter case, with - or _ or a space.
func plain(word string) string {
	return strings.NewReplacer("_", "-", " ", "-").Replace(strings.ToLower(strings.TrimSpace(word)))
}

func readTOML(text string) (top section, rolls, holds []section, err error) {
	lines := strings.Split(text, "\n")
	lineAt := func(number int) line { return line{number, lines[min(max(number, 1), len(lines))-1]} }
	if err := toml.Unmarshal([]byte(text), &struct{}{}); err != nil {
		cause, ok := errors.AsType[*toml.DecodeError](err)
		if !ok {
			return top, nil, nil, line{}.fail("write one key = value a line", "%v", err)
		}
		number, _ := cause.Position()
		return top, nil, nil, explainSyntax(lineAt(number), strings.TrimPrefix(cause.Error(), "toml: "))
	}
	var parser unstable.Parser
	keyOf := func(node *unstable.Node) (at line, key string) {
		var parts []string
		for keys := node.Key(); keys.Next(); {
			at, parts = lineAt(parser.Shape(keys.Node().Raw).Start.Line), append(parts, string(keys.Node().Data))
		}
		return at, plain(strings.Join(parts, "."))
	}
	sections := []section{{}}
	current := 0
	for parser.Reset([]byte(text)); parser.NextExpression(); {
		node := parser.Expression()
		at, key := keyOf(node)
		isRule := key == "roll" || key == "hold"
		switch {
		case node.Kind != unstable.KeyValue && !isRule:
			return top, nil, nil, at.fail(suggest(key, "[[%s]]", "roll", "hold"), "there is no section %.30q", key)
		case node.Kind != unstable.KeyValue:
			sections, current = append(sections, section{line: at, kind: key}), len(sections)
		case isRule && current == 0 && node.Value().Kind == unstable.Array:
			for rules := node.Value().Children(); rules.Next(); {
				s := section{line: at, kind: key}
				for pairs := rules.Node().Children(); rules.Node().Kind == unstable.InlineTable && pairs.Next(); {
					at, key := keyOf(pairs.Node())
					s.settings = append(s.settings, setting{at, key, valueOf(pairs.Node().Value())})
				}
				sections = append(sections, s)
			}
		default:
			s := &sections[current]
			s.settings = append(s.settings, setting{at, key, valueOf(node.Value())})
		}
	}
	for _, s := range sections[1:] {
		if s.kind == "roll" {
			rolls = append(rolls, s)
		} else {
			holds = append(holds, s)
		}
	}
	return sections[0], rolls, holds, nil
}

func valueOf(node *unstable.Node) value {
	v := value{kind: node.Kind, text: string(node.Data)}
	for items := node.Children(); node.Kind == unstable.Array && items.Next(); {
		v.items = append(v.items, valueOf(items.Node()))
	}
	return v
}

func explainSyntax(at line, problem string) error {
	fix := `write one key = value a line, with text and expressions in "quotes"`
	switch isTwice := strings.Contains(problem, "already"); {
	case strings.HasPrefix(strings.TrimSpace(at.source), "["):
		fix = "begin each rule with [[roll]] or [[hold]], in double brackets"
	case strings.HasPrefix(at.source, "```"):
		fix = "delete the lines of backticks"
	case isTwice:
		fix = "keep one, or begin another rule with [[roll]] or [[hold]]"
	case strings.ContainsAny(at.source, "“”‘’„"):
		fix = `use plain "quotes", not curly ones`
	}
	return at.fail(fix, "this is not TOML: %s", problem)
}

// suggest names the choice that was probably meant, or else all of them.
func suggest(typed, layout string, choices ...string) string {
	var all []string
	for _, choice := range choices {
		all = append(all, fmt.Sprintf(layout, choice))
		distance := levenshtein.ComputeDistance(strings.ToLower(typed), choice)
		if distance <= max(1, len(choice)/3) || (len(typed) > 2 && strings.HasPrefix(choice, typed)) {
			return "did you mean " + all[len(all)-1] + "?"
		}
	}
	return "use " + english.WordSeries(all, "or")
}

func (s section) find(key string) *setting {
	if i := slices.IndexFunc(s.settings, func(s setting) bool { return s.key == key }); i >= 0 {
		return &s.settings[i]
	}
	return nil
}

// at returns the line of the first of the keys that is given, or else the section's.
func (s section) at(keys ...string) line {
	for _, key := range keys {
		if found := s.find(key); found != nil {
			return found.line
		}
	}
	return s.line
}

func (s section) only(keys ...string) error {
	for i, given := range s.settings {
		fix := suggest(given.key, "%s", keys...)
		switch {
		case s.find(given.key) != &s.settings[i]:
			return given.fail("keep one", "%s is given twice", given.key)
		case slices.Contains(keys, given.key):
			continue
		case s.kind == "" && slices.Contains([]string{"when", "then", "add", "score", "opponent"}, given.key):
			fix = "put [[roll]] or [[hold]] on a line above it"
		case slices.Contains([]string{"target", "players", "final-round", "dice", "faces", "weights"}, given.key):
			fix = "move it above the first rule"
		}
		if s.kind == "" {
			return given.fail(fix, "there is no key %.30q here", given.key)
		}
		return given.fail(fix, "a %s rule has no key %.30q", s.kind, given.key)
	}
	return nil
}

func (s section) name(into *string) error {
	given := s.find("name")
	if given == nil {
		return nil
	}
	*into = strings.TrimSpace(given.text)
	isHidden := func(r rune) bool { return !unicode.IsGraphic(r) && !unicode.Is(unicode.Join_Control, r) }
	if given.kind != unstable.String || *into == "" || utf8.RuneCountInString(*into) > maxName ||
		strings.ContainsFunc(*into, isHidden) {
		return given.fail(`write it as in name = "Swap"`, "a name is 1 to %d visible characters, in quotes", maxName)
	}
	return nil
}

func (v value) whole(least, most int) (int, bool) {
	n, err := strconv.Atoi(strings.ReplaceAll(strings.TrimSpace(v.text), "_", ""))
	return n, err == nil && n >= least && n <= most
}

func (s section) number(key string, into *int, least, most int) error {
	given := s.find(key)
	if given == nil {
		return nil
	}
	fix := fmt.Sprintf("use a whole number from %d to %d", least, most)
	n, ok := given.whole(math.MinInt, math.MaxInt)
	switch {
	case !ok:
		return given.fail(fix, "%s cannot be %.20q", key, given.text)
	case n < least || n > most:
		return given.fail(fix, "%s is out of range", key)
	}
	*into = n
	return nil
}

func (s section) numbers(key string, into *[]int, least, most int) error {
	given := s.find(key)
	switch {
	case given == nil:
		return nil
	case len(given.items) == 0 || len(given.items) > maxFaces:
		return given.fail("write them as in [1, 2, 3]", "%s must be a list of 1 to %d numbers", key, maxFaces)
	}
	*into = nil
	for _, item := range given.items {
		n, ok := item.whole(least, most)
		if !ok {
			return given.fail(fmt.Sprintf("use whole numbers from %d to %d", least, most),
				"%s cannot have %.20q", key, item.text)
		}
		*into = append(*into, n)
	}
	return nil
}

func (s section) flag(key string, into *bool) error {
	given := s.find(key)
	if given != nil && given.kind != unstable.Bool {
		return given.fail("write true or false, without quotes", "%s is a switch", key)
	}
	*into = given != nil && given.text == "true"
	return nil
}

func (s section) choice(key string, into *string, choices ...string) error {
	given := s.find(key)
	if given == nil {
		return nil
	}
	if *into = plain(given.text); !slices.Contains(choices, *into) {
		return given.fail(suggest(*into, "%q", choices...), "%s cannot be %.30q", key, given.text)
	}
	return nil
}

// formula returns nil for a key that is not given.
func (s section) formula(key string, names []string, isCondition bool) (*formula, error) {
	switch given := s.find(key); {
	case given == nil:
		return nil, nil
	case given.kind == unstable.Array || given.kind == unstable.InlineTable:
		return nil, given.fail(`write one expression, in "quotes"`, "%s cannot be a list", key)
	default:
		return compile(given.line, given.text, names, isCondition)
	}
}
