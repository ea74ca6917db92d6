package main

// A config holds flags under their own names, so both are parsed and checked by one code.

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"
	"github.com/urfave/cli/v2"

	"github.com/pigarena/pigarena/cmd/internal/cmdline"
	"github.com/pigarena/pigarena/cmd/internal/rubric"
	"github.com/pigarena/pigarena/cmd/internal/rulebook"
	"github.com/pigarena/pigarena/cmd/internal/textfile"
	"github.com/pigarena/pigarena/results"
)

const maxConfigSize = 1 << 20

var (
	pathKeys = []string{"field", "out", "reuse", "seed-file", "logs", "allow-read", "key", "gradebook",
		"rules", "roster", "feedback", "hub-file", "hub-creds", "hub-ca", "groups", "worksheet", "program",
		"final-rules", "tls-cert", "tls-key"}
	// rivals are flags that answer one question, so that typing either overrides both.
	rivals = map[string]string{"seed": "seed-file", "seed-file": "seed", "out": "no-record",
		"no-record": "out", "hub": "hub-file", "hub-file": "hub", "rules": "variant", "variant": "rules"}
)

func (o *options) loadConfig(path string) error {
	text, err := textfile.Read(path, maxConfigSize)
	if err != nil {
		return fmt.Errorf("cannot read the config: %w", err)
	}
	var document map[string]any // the keys and their types are checked against the flags, below
	if err := toml.Unmarshal([]byte(text), &document); err != nil {
		return explainTOML(path, text, err)
	}
	if len(document) == 0 {
		return fmt.Errorf("the config %s is empty: write one key = value a line, such as games = 5000", path)
	}
	o.configPath, o.configDir, o.configText = path, filepath.Dir(path), text
	// One config serves every command, and each takes the keys that it has flags for.
	known := append(contestFlags(), cmdline.List(general, "bots", ""))
	for _, command := range commands() {
		if cmdline.FindFlag(command.Flags, "config") != nil || command.Name == "host" {
			known = append(known, command.Flags...)
		}
	}
	seen := map[string]string{}
	for _, key := range slices.Sorted(maps.Keys(document)) {
		name := strings.ReplaceAll(strings.ToLower(key), "_", "-")
		if key == "rubric" {
			continue // read by the commands that grade
		}
		flag := cmdline.FindFlag(known, name)
		if _, isSection := document[key].(map[string]any); isSection && name == "rules" {
			return fmt.Errorf(`%s has a section [rules]: write house rules in a file of their own, named as in `+
				`rules = "ours.toml", and other keys with no [section] above them`, path)
		}
		if flag == nil || name == "config" {
			const keys = `the keys are bots and the flags of "pigarena run", with no [section] above them`
			hint := cmdline.Suggest(name, cmdline.FlagNames(known), "", keys)
			return fmt.Errorf("%s has the unknown key %q: %s", path, key, hint)
		}
		if earlier, twice := seen[name]; twice {
			return fmt.Errorf("%s has both %s and %s: keep one", path, earlier, key)
		}
		seen[name] = key
		values, err := configValues(flag, document[key])
		if err == nil {
			err = o.applyConfig(name, values)
		}
		if err != nil {
			return fmt.Errorf("%s in %s %w", key, path, err)
		}
	}
	return nil
}

// configValues spells a TOML value as a flag's values.
func configValues(flag cli.Flag, value any) ([]string, error) {
	_, isSwitch := flag.(*cli.BoolFlag)
	_, isList := flag.(*cli.StringSliceFlag)
	if on, ok := value.(bool); isSwitch && ok {
		return []string{strconv.FormatBool(on)}, nil
	} else if isSwitch {
		return nil, errors.New("must be true or false, without quotes")
	}
	switch value := value.(type) {
	case string:
		return []string{value}, nil
	case int64:
		return []string{strconv.FormatInt(value, 10)}, nil
	case float64:
		if flag.Names()[0] != "seed" { // whose digits would be lost
			return []string{strconv.FormatFloat(value, 'f', -1, 64)}, nil
		}
	case time.Time:
		if flag.Names()[0] == "deadline" {
			return []string{value.Format(time.RFC3339Nano)}, nil
		}
	case toml.LocalDateTime, toml.LocalDate:
		if flag.Names()[0] == "deadline" { // which then asks for the zone
			return []string{fmt.Sprint(value)}, nil
		}
	case []any:
		var values []string
		for _, item := range value {
			if text, ok := item.(string); ok {
				values = append(values, text)
			}
		}
		if isList && len(values) == len(value) {
			return values, nil
		}
	}
	if isList {
		return nil, errors.New(`must be a list of texts, such as ["one", "two"]`)
	}
	return nil, errors.New("must be one whole number, or one text in quotes")
}

func (o *options) applyConfig(name string, values []string) error {
	isPath := slices.Contains(pathKeys, name)
	if (isPath || name == "bots") && strings.ContainsFunc(strings.Join(values, ""), unicode.IsControl) {
		return errors.New("has a control character: write Windows paths with / or between 'single quotes'")
	}
	if name == "bots" {
		o.bots = values
		return nil
	}
	if cmdline.FindFlag(o.Command.Flags, name) == nil || o.wasTyped(name) || o.wasTyped(rivals[name]) {
		return nil
	}
	for _, value := range values {
		if isPath && value != "" && !filepath.IsAbs(value) && !isExample(name, value) {
			value = filepath.Join(o.configDir, value)
		}
		if err := o.Set(name, value); err != nil {
			return err
		}
	}
	return nil
}

func isExample(flag, value string) bool {
	return strings.HasSuffix(flag, "rules") && rulebook.IsExample(value)
}

func explainTOML(path, text string, err error) error {
	cause, ok := errors.AsType[*toml.DecodeError](err)
	if !ok {
		return fmt.Errorf("%s is not valid TOML: %w", path, err)
	}
	number, column := cause.Position()
	lines := strings.Split(text, "\n")
	line := lines[min(max(number, 1), len(lines))-1]
	problem := strings.TrimPrefix(cause.Error(), "toml: ")
	fix := `write one key = value a line, with text in "quotes"`
	// The library names only the first byte of a character, as if it were Latin-1.
	if at := column - 1; at >= 0 && at < len(line) && line[at] >= utf8.RuneSelf {
		culprit, _ := utf8.DecodeRuneInString(line[at:])
		problem = fmt.Sprintf("%#U cannot stand there", culprit)
	}
	switch {
	case strings.ContainsAny(line, "“”‘’„"):
		fix = `use plain "quotes", not curly ones`
	case strings.ContainsRune(line, '\u00a0'):
		fix = "replace its non-breaking spaces with plain ones"
	case strings.Contains(cause.Error(), "cannot decode TOML"):
		problem, fix = "that value is of the wrong kind", "write a number without quotes, and a bot's name with them"
	case strings.Contains(line, `\`):
		fix = "write Windows paths with / or between 'single quotes'"
	}
	return fmt.Errorf("%s, line %d, %.60q: %s; %s", path, number, strings.TrimSpace(line), problem, fix)
}

// rubric reads the config's [rubric], where a key that is left out keeps its default.
func (o *options) rubric(settings results.Settings) rubric.Rubric {
	var config struct {
		Rubric rubric.Rubric `toml:"rubric"`
	}
	config.Rubric, config.Rubric.Opponents = rubric.Default(settings), nil
	err := toml.NewDecoder(strings.NewReader(o.configText)).DisallowUnknownFields().Decode(&config)
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		err = nil // the other keys have been checked already
		for _, miss := range unknown.Errors {
			if line, _ := miss.Position(); len(miss.Key()) > 1 {
				o.fail(fmt.Errorf("%s, line %d: the rubric has no key %q; it has plays, bonus, games and opponents, "+
					"each with bot, weight, zero_at and full_at; other settings go above [rubric]",
					o.configPath, line, miss.Key()[len(miss.Key())-1]))
			}
		}
	}
	if err != nil {
		o.fail(explainTOML(o.configPath, o.configText, err))
	}
	if config.Rubric.Opponents == nil {
		config.Rubric.Opponents = rubric.Default(settings).Opponents
	}
	o.fail(config.Rubric.Validate(settings.Rules))
	return config.Rubric
}
