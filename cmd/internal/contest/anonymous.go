package contest

import (
	"cmp"
	"crypto/rand"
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

// findKey returns the key that resolves a record's pseudonyms, and what it knows of that run.
func (s Setup) findKey(r *Record) (_ *alias.Key, _ alias.Run, path string, _ error) {
	places := []string{s.keyPath()}
	if s.Key == "" {
		places = append(places, filepath.Join(filepath.Dir(r.Path), bots.KeyFile))
	}
	problem := "there is no " + places[0]
	for _, path := range places {
		key, err := alias.Load(path)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return nil, alias.Run{}, "", AsInvalid(err)
		}
		run, isOwn := key.Find(r.Header.Run, r.Facts.Settings.Seed)
		if !isOwn { // an older copy of the key still has the names, but may have another run's paths
			run.Bots = alias.Bots{}
			for pseudonym, bot := range key.Bots {
				run.Bots[pseudonym] = alias.Bot{Name: bot.Name, Spec: bot.Spec}
			}
		}
		unknown := func(e results.Entry) bool { return isHidden(e) && run.Bots[e.Name].Name == "" }
		switch {
		case slices.ContainsFunc(r.Facts.Entries, unknown):
			problem = path + " is another tournament's"
		case !isOwn && len(s.Fields)+len(s.Bots) == 0:
			problem = path + " is a copy from before this run, and does not say which field it played"
		default:
			return key, run, path, nil
		}
	}
	return nil, alias.Run{}, "", Refuse(NoKey, r.Path, "%s is anonymous, and %s", r.Path, problem)
}

func isHidden(entry results.Entry) bool { return entry.Source.Spec == alias.Hidden }

// Anonymous reports whether the record has bots under pseudonyms.
func (r *Record) Anonymous() bool { return slices.ContainsFunc(r.Facts.Entries, isHidden) }

// namesSomebody is false for a pseudonym, and for a house bot under its own name.
func namesSomebody(name string, source results.Source) bool {
	return source.Spec != alias.Hidden && bots.SpecOf(source).House != name
}

// A disguise is one anonymous run's part of a key.
type disguise struct {
	key       *alias.Key
	path, run string
	bots      alias.Bots

	mu     sync.Mutex
	faults map[string]results.Notice // the latest of each bot in this run, by pseudonym
}

// anonymise gives the bots pseudonyms, and takes the paths out of the header.
func (c Config) anonymise(f *Field, header *store.Header, earlier *Record) (_ *disguise, err error) {
	d := &disguise{path: c.keyPath(), run: rand.Text(), bots: alias.Bots{}}
	d.key, err = editKey(d.path, c.newKey, func(key *alias.Key) {
		for i := range f.Entrants {
			if bot := &f.Entrants[i]; namesSomebody(bot.Name, bot.Source) {
				bot.Source, bot.Name = key.Hide(bot.Name, bot.Source), key.Pseudonym(bot.Name)
				noted := key.Bots[bot.Name]
				noted.Fault, noted.Notice = "", nil
				d.bots[bot.Name] = noted
			}
		}
		if earlier != nil {
			d.inheritFaults(key, f, earlier)
		}
		if !c.NoRecord {
			key.Runs[d.run] = alias.Run{AllowRead: header.AllowRead, Secrets: header.Secrets, Bots: d.bots}
		}
		header.Run, header.AllowRead, header.Secrets = d.run, nil, nil
	})
	return d, err
}

// inheritFaults keeps those of the bots that have not changed, whose matches will not be played again.
func (d *disguise) inheritFaults(key *alias.Key, f *Field, earlier *Record) {
	before, _ := key.Find(earlier.Header.Run, earlier.Facts.Settings.Seed)
	for _, entrant := range f.Entrants {
		isSame := func(e results.Entry) bool { return e.Name == entrant.Name && e.Source.Hash == entrant.Source.Hash }
		notice, faulted := before.Bots[entrant.Name].Latest()
		bot, hidden := d.bots[entrant.Name]
		if hidden && faulted && slices.ContainsFunc(earlier.Facts.Entries, isSame) {
			bot.Notice = &notice
			d.bots[entrant.Name] = bot
		}
	}
}

// fault returns a bot's latest fault in full.
func (d *disguise) fault(pseudonym string) (_ results.Notice, exists bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if notice, exists := d.faults[pseudonym]; exists {
		return notice, true
	}
	return d.bots[pseudonym].Latest()
}

// redact keeps what anonymous bots print out of the record. It goes to the organiser
// instead: at once, and into the key when save is called, for the students' feedback.
func (s Setup) redact(f *Field, d *disguise) (save func()) {
	d.faults = map[string]results.Notice{}
	for i, entrant := range f.Entrants {
		if entrant.Source.Spec != alias.Hidden {
			continue
		}
		f.Entrants[i].Launcher = alias.Discreet(entrant.Launcher, func(fault *results.Fault) {
			d.mu.Lock()
			defer d.mu.Unlock()
			d.faults[entrant.Name] = fault.Notice("", "")
			s.Notify(fault.Notice("", enteredAs(d.bots[entrant.Name].Name, entrant.Name)))
		})
	}
	f.Notify = func(notice results.Notice) {
		if bot, hidden := d.bots[notice.Bot]; hidden && notice.Kind == results.Slow {
			notice.Bot = enteredAs(bot.Name, notice.Bot) // the organiser must know whose it is
		}
		s.Notify(notice)
	}
	return func() {
		if len(d.faults) == 0 {
			return
		}
		_, err := editKey(d.path, func() *alias.Key { return d.key }, func(now *alias.Key) {
			for pseudonym, notice := range d.faults {
				now.Note(d.run, pseudonym, notice)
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

// Pseudonyms returns a function that gives one for each name that is somebody's, and notes new ones in the key.
// Its calls must not overlap.
func (s Setup) Pseudonyms() func([]results.Entry) (map[string]string, error) {
	known := map[string]string{}
	return func(entries []results.Entry) (map[string]string, error) {
		newcomers := slices.DeleteFunc(slices.Clone(entries),
			func(e results.Entry) bool { return known[e.Name] != "" || !namesSomebody(e.Name, e.Source) })
		if len(newcomers) == 0 {
			return known, nil
		}
		_, err := editKey(s.keyPath(), s.newKey, func(key *alias.Key) {
			for _, entry := range newcomers {
				key.Hide(entry.Name, entry.Source)
				known[entry.Name] = key.Pseudonym(entry.Name)
			}
		})
		return known, err
	}
}
