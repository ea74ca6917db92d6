package host

// The instructor's page changes the config's own lines, so that its comments and other keys stay.

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/pelletier/go-toml/v2"

	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/cmd/internal/contest"
	"github.com/pigarena/pigarena/cmd/internal/rubric"
	"github.com/pigarena/pigarena/cmd/internal/rulebook"
	"github.com/pigarena/pigarena/cmd/internal/textfile"
)

// editable are the keys that the page may set. None names a path or a program, which are for the machine's owner.
var editable = strings.Fields(`title deadline target players final-round games ladder-games start-timeout move-timeout
	move-average memory max-source time-budget max-upload max-storage max-tries cpu-time points late-penalty`)

// OwnRules is the Name of rules that are neither a variant nor an example.
const OwnRules = "own"

// A RulesChoice has the Name of a variant or an example, or else OwnRules and their Text. The zero value is none.
type RulesChoice struct {
	Name string `json:"name"`
	Text string `json:"text"`
}

func choiceOf(rules *pig.Rules) *RulesChoice {
	switch {
	case rules == nil:
		return &RulesChoice{}
	case rules.House == nil:
		return &RulesChoice{Name: rules.Variant.String()}
	}
	for _, example := range rulebook.Examples() {
		if example.Rules.House.Text() == rules.House.Text() {
			return &RulesChoice{example.Name, rules.House.Text()}
		}
	}
	return &RulesChoice{OwnRules, rules.House.Text()}
}

// A Form is the settings that the page can change. In an edit, what is left out stays as it is.
type Form struct {
	Values       map[string]string `json:"values"` // by key; an empty one stands for the default
	Announcement *string           `json:"announcement"`
	Rules        *RulesChoice      `json:"rules"`
	FinalRules   *RulesChoice      `json:"final_rules"`
	Rubric       *rubric.Rubric    `json:"rubric"` // one without opponents stands for the default
}

// Form returns the settings in force.
func (c *Contest) Form() Form {
	t := c.currentTerms()
	form := Form{Values: map[string]string{}, Announcement: &t.announcement, Rules: choiceOf(&t.Settings.Rules),
		FinalRules: choiceOf(t.FinalRules), Rubric: &t.Rubric}
	for _, key := range editable {
		form.Values[key] = t.Written[key]
	}
	if !t.Deadline.IsZero() {
		form.Values["deadline"] = t.Deadline.Format(time.RFC3339Nano)
	}
	return form
}

// Edit changes nothing unless the whole config is sound afterwards.
func (c *Contest) Edit(form Form) error {
	c.editing.Lock()
	defer c.editing.Unlock()
	text, err := textfile.Read(c.path(ConfigFile), 1<<20)
	if err != nil {
		return contest.AsInvalid(err)
	}
	e := newEditor(text)
	for _, key := range slices.Sorted(maps.Keys(form.Values)) {
		if !slices.Contains(editable, key) {
			return refuse(contest.Invalid, "%.40q cannot be set from here", key)
		}
		e.set(key, strings.TrimSpace(form.Values[key]))
	}
	if text := *cmp.Or(form.Announcement, new("")); len(text) > maxAnnouncement || strings.Contains(text, "\x00") {
		return refuse(TooLarge, "the announcement must be text of at most %d KiB", maxAnnouncement>>10)
	}
	err = cmp.Or(c.setRules(e, "rules", form.Rules), c.setRules(e, "final-rules", form.FinalRules),
		e.setRubric(form.Rubric))
	if err == nil {
		err = c.check(e.String())
	}
	if err == nil && form.Announcement != nil {
		err = writeFile(c.path(announcementFile), []byte(*form.Announcement))
	}
	if err == nil {
		err = writeFile(c.path(ConfigFile), []byte(e.String()))
	}
	if err != nil {
		return err
	}
	return c.reload()
}

// CloseNow sets the deadline to this moment.
func (c *Contest) CloseNow() error {
	return c.Edit(Form{Values: map[string]string{"deadline": time.Now().Format(time.RFC3339Nano)}})
}

// check reads a config from beside the real one, where its paths lead to the same files.
func (c *Contest) check(text string) error {
	draft := c.path(".draft-" + ConfigFile)
	defer func() { _ = os.Remove(draft) }() // the next edit replaces what is left
	if err := writeFile(draft, []byte(text)); err != nil {
		return err
	}
	config, err := c.options.ReadConfig(draft)
	if err == nil {
		_, err = c.newTerms(config)
	}
	if err != nil {
		plain := strings.NewReplacer(" in "+draft, "", draft, ConfigFile, c.options.Dir+string(os.PathSeparator), "")
		return contest.AsInvalid(errors.New(plain.Replace(err.Error())))
	}
	return nil
}

// setRules saves own rules under a name of their own, so that no earlier ones are lost.
func (c *Contest) setRules(e *editor, key string, choice *RulesChoice) error {
	var variant, house string
	switch {
	case choice == nil:
		return nil
	case choice.Name == OwnRules:
		text := strings.ReplaceAll(choice.Text, "\r\n", "\n")
		if _, err := pig.ParseRules(text); err != nil {
			return contest.AsInvalid(rulebook.Blame(strings.ReplaceAll("the "+key, "-", " "), err))
		}
		house = fmt.Sprintf("rules-%.4x.toml", sha256.Sum256([]byte(text)))
		if err := writeFile(c.path(house), []byte(text)); err != nil {
			return err
		}
	case slices.Contains(rulebook.Names(), choice.Name):
		house = choice.Name
	case key == "rules":
		variant = choice.Name
	case choice.Name != "":
		return refuse(contest.Invalid, "there are no house rules %.40q: choose from the list", choice.Name)
	}
	if e.set(key, house); key == "rules" {
		e.set("variant", variant)
	}
	return nil
}

// An editor has a config in two parts, since the rubric is its only section.
type editor struct{ keys, rubric string }

var rubricStart = regexp.MustCompile(`(?m)^[ \t]*\[+[ \t]*rubric\b`)

func newEditor(text string) *editor {
	if at := rubricStart.FindStringIndex(text); at != nil {
		return &editor{text[:at[0]], text[at[0]:]}
	}
	return &editor{keys: strings.TrimRight(text, "\n") + "\n"}
}

func (e *editor) String() string { return e.keys + e.rubric }

// set puts a key on its own line, or else on that of its example. Without a value, its line becomes a comment.
func (e *editor) set(key, value string) {
	pattern := `"?` + strings.ReplaceAll(key, "-", "[-_]") + `"?[ \t]*=.*`
	own, example := regexp.MustCompile(`(?mi)^[ \t]*`+pattern), regexp.MustCompile(`(?mi)^# `+pattern)
	if value == "" {
		e.keys = own.ReplaceAllString(e.keys, "# $0")
		return
	}
	encoded, _ := toml.Marshal(map[string]string{key: value}) // any text can be quoted
	line := strings.TrimSuffix(string(encoded), "\n")
	if key == "final-round" {
		line = fmt.Sprint(key, " = ", value == "true")
	}
	at := own.FindStringIndex(e.keys)
	if at == nil {
		at = example.FindStringIndex(e.keys)
	}
	if at == nil {
		e.keys += line + "\n"
	} else {
		e.keys = e.keys[:at[0]] + line + e.keys[at[1]:]
	}
}

func (e *editor) setRubric(r *rubric.Rubric) error {
	if r == nil {
		return nil
	} else if len(r.Opponents) == 0 {
		e.rubric = ""
		return nil
	}
	text, err := toml.Marshal(map[string]*rubric.Rubric{"rubric": r})
	e.rubric = string(text)
	return contest.AsInvalid(err)
}
