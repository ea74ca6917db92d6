package contest

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"sync"

	"github.com/pigarena/pigarena/bots"
	"github.com/pigarena/pigarena/cmd/internal/alias"
	"github.com/pigarena/pigarena/results"
	"github.com/pigarena/pigarena/results/store"
)

func (s Setup) keyPath() string { return cmp.Or(s.Key, filepath.Join(s.KeyDir, bots.KeyFile)) }

// keysMu keeps runs that share a key from saving over each other's changes.
var keysMu sync.Mutex

// editKey changes a key as it now stands, and saves it. If there is no such file, the key comes from missing.
func editKey(path string, missing func() *alias.Key, edit func(*alias.Key)) (*alias.Key, error) {
	keysMu.Lock()
	defer keysMu.Unlock()
	key, err := alias.Load(path)
	if errors.Is(err, fs.ErrNotExist) {
		key = missing()
	} else if err != nil {
		return nil, AsInvalid(err)
	}
	edit(key)
	return key, key.Save(path)
}

func (s Setup) newKey() *alias.Key {
	s.Notify(results.Notice{Kind: KeyMade, Message: "Made the key " + s.keyPath() +
		". Keep it, and keep it private: it says whose each pseudonym is, and gives the same ones next time."})
	return alias.New()
}

// findKey returns the key that resolves a record's pseudonyms.
func (s Setup) findKey(r *Record) (_ *alias.Key, path string, _ error) {
	places := []string{s.keyPath()}
	if s.Key == "" {
		places = append(places, filepath.Join(filepath.Dir(r.Path), bots.KeyFile))
	}
	problem := "there is no " + places[0]
	for _, path := range places {
		key, err := alias.Load(path)
		unknown := func(e results.Entry) bool { return isHidden(e) && key.Bots[e.Name].Name == "" }
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil || !slices.ContainsFunc(r.Facts.Entries, unknown) {
			return key, path, AsInvalid(err)
		}
		problem = path + " is another tournament's"
	}
	return nil, "", Refuse(NoKey, r.Path, "%s is anonymous, and %s", r.Path, problem)
}

func isHidden(entry results.Entry) bool { return entry.Source.Spec == alias.Hidden }

// Anonymous reports whether the record has bots under pseudonyms.
func (r *Record) Anonymous() bool { return slices.ContainsFunc(r.Facts.Entries, isHidden) }

// namesSomebody is false for a pseudonym, and for a house bot under its own name.
func namesSomebody(name string, source results.Source) bool {
	return source.Spec != alias.Hidden && bots.SpecOf(source).House != name
}

// anonymise gives the bots pseudonyms, and takes the paths out of the header.
func (s Setup) anonymise(f *Field, header *store.Header) (*alias.Key, error) {
	return editKey(s.keyPath(), s.newKey, func(key *alias.Key) {
		for i := range f.Entrants {
			if bot := &f.Entrants[i]; namesSomebody(bot.Name, bot.Source) {
				bot.Source, bot.Name = key.Hide(bot.Name, bot.Source), key.Pseudonym(bot.Name)
			}
		}
		key.Runs[results.Commitment(f.Settings.Seed)] = alias.Paths{AllowRead: header.AllowRead, Secrets: header.Secrets}
		header.AllowRead, header.Secrets = nil, nil
	})
}

// redact keeps what anonymous bots print out of the record. It goes to the organiser
// instead: at once, and into the key when save is called, for the students' feedback.
func (s Setup) redact(f *Field, key *alias.Key, keyPath string) (save func()) {
	var mu sync.Mutex
	latest := map[string]results.Notice{}
	for i, entrant := range f.Entrants {
		if entrant.Source.Spec != alias.Hidden {
			continue
		}
		f.Entrants[i].Launcher = alias.Discreet(entrant.Launcher, func(fault *results.Fault) {
			mu.Lock()
			defer mu.Unlock()
			latest[entrant.Name] = fault.Notice("", "")
			s.Notify(fault.Notice("", enteredAs(key.Bots[entrant.Name].Name, entrant.Name)))
		})
	}
	f.Notify = func(notice results.Notice) {
		if bot, hidden := key.Bots[notice.Bot]; hidden && notice.Kind == results.Slow {
			notice.Bot = enteredAs(bot.Name, notice.Bot) // the organiser must know whose it is
		}
		s.Notify(notice)
	}
	return func() {
		if len(latest) == 0 {
			return
		}
		_, err := editKey(keyPath, func() *alias.Key { return key }, func(now *alias.Key) {
			for pseudonym, notice := range latest {
				bot := cmp.Or(now.Bots[pseudonym], key.Bots[pseudonym])
				bot.Fault, bot.Notice = "", &notice
				now.Bots[pseudonym] = bot
			}
		})
		if err != nil {
			s.Remark("", "%v", err)
		}
	}
}

func enteredAs(name, pseudonym string) string {
	return fmt.Sprintf("%s, entered as %s,", name, pseudonym)
}

// Anonymise returns a pseudonym for each of a record's names that is somebody's, and notes them in the key.
func (r *Record) Anonymise(setup Setup) (map[string]string, error) {
	named := slices.DeleteFunc(slices.Clone(r.Facts.Entries),
		func(e results.Entry) bool { return !namesSomebody(e.Name, e.Source) })
	if len(named) == 0 {
		return nil, nil
	}
	pseudonyms := map[string]string{}
	_, err := editKey(setup.keyPath(), setup.newKey, func(key *alias.Key) {
		for _, entry := range named {
			key.Hide(entry.Name, entry.Source)
			pseudonyms[entry.Name] = key.Pseudonym(entry.Name)
		}
	})
	return pseudonyms, err
}
