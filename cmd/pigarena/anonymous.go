package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"sync"

	"github.com/urfave/cli/v2"

	"github.com/pigarena/pigarena/bots"
	"github.com/pigarena/pigarena/cmd/internal/alias"
	"github.com/pigarena/pigarena/cmd/internal/cmdline"
	"github.com/pigarena/pigarena/cmd/internal/terminal"
	"github.com/pigarena/pigarena/results"
	"github.com/pigarena/pigarena/results/store"
)

func keyFlag() cli.Flag {
	return cmdline.Text(general, "key", "the `FILE` that makes and resolves an anonymous tournament's pseudonyms", bots.KeyFile)
}

func (o *options) keyPath() string {
	return cmp.Or(o.path("key"), filepath.Join(o.configDir, bots.KeyFile))
}

// anonymise renames every bot but the plain house bots, and takes the paths out of the header.
func (s *stable) anonymise(o *options, out *terminal.Console, header *store.Header) (*alias.Key, error) {
	key, err := o.ownKey(out)
	if err != nil {
		return nil, err
	}
	s.realNames = map[string]string{}
	for i := range s.Entrants {
		bot := &s.Entrants[i]
		if isPlainHouseBot(bot.Name, bot.Source) {
			continue
		}
		s.realNames[key.Pseudonym(bot.Name)] = bot.Name
		bot.Source, bot.Name = key.Hide(bot.Name, bot.Source), key.Pseudonym(bot.Name)
	}
	key.Runs[results.Commitment(s.Settings.Seed)] = alias.Paths{AllowRead: header.AllowRead, Secrets: header.Secrets}
	header.AllowRead, header.Secrets = nil, nil
	return key, key.Save(o.keyPath())
}

// censor keeps what anonymous bots print out of the record. It goes to the organiser
// instead: at once, and into the key when save is called, for the students' feedback.
func (s *stable) censor(out *terminal.Console, key *alias.Key, keyPath string) (save func()) {
	var mu sync.Mutex
	faulted := false
	for i, entrant := range s.Entrants {
		if entrant.Source.Spec != alias.Hidden {
			continue
		}
		s.Entrants[i].Launcher = alias.Discreet(entrant.Launcher, func(fault *results.Fault) {
			mu.Lock()
			defer mu.Unlock()
			bot := key.Bots[entrant.Name]
			bot.Fault, faulted = fault.Error(), true
			key.Bots[entrant.Name] = bot
			out.Warn(fmt.Sprintf("%s, entered as %s, %v", bot.Name, entrant.Name, fault))
		})
	}
	return func() {
		if !faulted {
			return
		}
		if err := key.Save(keyPath); err != nil {
			out.Warn(err.Error())
		}
	}
}

// findKey looks where --key says, or else here and beside the record.
func (o *options) findKey(recordPath string, facts *results.Record) (_ *alias.Key, path string, _ error) {
	places := []string{o.keyPath()}
	if !o.IsSet("key") {
		places = append(places, filepath.Join(filepath.Dir(recordPath), bots.KeyFile))
	}
	problem := "there is no " + places[0]
	for _, path := range places {
		key, err := alias.Load(path)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return nil, "", cmdline.Usage(err)
		}
		unknown := func(e results.Entry) bool { return e.Source.Spec == alias.Hidden && key.Bots[e.Name].Name == "" }
		if !slices.ContainsFunc(facts.Entries, unknown) {
			return key, path, nil
		}
		problem = path + " is another tournament's"
	}
	return nil, "", cmdline.Usagef("%s is anonymous, and %s: this step is the organiser's, who gives the private key with --key FILE; anybody else can use show, replay, and verify without --rerun", recordPath, problem)
}

func isPlainHouseBot(name string, source results.Source) bool {
	return isHouseBot(name) && name == source.Spec
}

// ownKey returns the organiser's key, or a new one that the caller must save.
func (o *options) ownKey(out *terminal.Console) (*alias.Key, error) {
	key, err := alias.Load(o.keyPath())
	if errors.Is(err, fs.ErrNotExist) {
		out.Say("Made the key %s. Keep it, and keep it private: it says whose each pseudonym is, and gives the same ones next time.", o.keyPath())
		return alias.New(), nil
	}
	return key, cmdline.Usage(err)
}
