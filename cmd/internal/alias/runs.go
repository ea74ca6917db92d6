package alias

import (
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/pigarena/pigarena/bots"
	"github.com/pigarena/pigarena/results"
)

// Find returns a record's run, by the name that the record gives it, which older ones lack.
func (k *Key) Find(name, seed string) (_ Run, exists bool) {
	if name != "" {
		run, exists := k.Runs[name]
		return run, exists
	}
	run, exists := k.Runs[results.Commitment(seed)]
	if run.Bots = maps.Clone(k.Older); !exists {
		run.Bots = k.Bots
	}
	// Older runs overwrote each other's bots. Each run's fields are known, as their rosters were secrets.
	own, others := run.fields(), map[string]bool{}
	for _, other := range k.Runs {
		for _, field := range other.fields() {
			others[field] = !slices.Contains(own, field)
		}
	}
	for pseudonym, bot := range run.Bots {
		for _, field := range own {
			path := filepath.Join(field, filepath.Base(bot.Spec))
			if _, err := os.Stat(path); err == nil && others[filepath.Dir(bot.Spec)] {
				run.Bots[pseudonym] = Bot{Name: bot.Name, Spec: path}
			}
		}
	}
	return run, true
}

func (r Run) fields() (fields []string) {
	for _, secret := range r.Secrets {
		if filepath.Base(secret) == bots.RosterFile {
			fields = append(fields, filepath.Dir(secret))
		}
	}
	return fields
}

// Note keeps a bot's fault in a run, and as its latest.
func (k *Key) Note(run, pseudonym string, notice results.Notice) {
	ofRun := k.Runs[run].Bots
	if run == "" {
		ofRun = k.Older
	}
	for _, known := range []Bots{k.Bots, ofRun} {
		if bot, exists := known[pseudonym]; exists {
			bot.Fault, bot.Notice = "", &notice
			known[pseudonym] = bot
		}
	}
}
