package contest

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/bots"
	"github.com/pigarena/pigarena/cmd/internal/alias"
	"github.com/pigarena/pigarena/cmd/internal/course"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

// Entered is a record with what it takes to know its bots, and to run them again.
type Entered struct {
	*Record
	setup   Setup
	run     alias.Run  // which has no bots unless the record is anonymous
	key     *alias.Key // nil then
	keyFile string
}

// Unlock finds the record's key, if it needs one.
func (r *Record) Unlock(setup Setup) (*Entered, error) {
	if !r.Anonymous() {
		return &Entered{r, setup, alias.Run{AllowRead: r.Header.AllowRead, Secrets: r.Header.Secrets}, nil, ""}, nil
	}
	key, run, file, err := setup.findKey(r)
	if err != nil {
		return nil, err
	}
	return &Entered{r, setup, run, key, file}, nil
}

// Source returns where a bot came from, with what an anonymous record leaves out. Its Hash stays disguised.
func (e *Entered) Source(entry results.Entry) results.Source {
	source := entry.Source
	if bot := e.run.Bots[entry.Name]; isHidden(entry) {
		source.Spec, source.Dir, source.File, source.Rivals = bot.Spec, bot.Dir, bot.File, bot.Rivals
	}
	return source
}

// Spec returns a bot as it was entered, under its real name.
func (e *Entered) Spec(entry results.Entry) bots.Spec {
	spec := bots.SpecOf(e.Source(entry))
	if spec.Name = entry.Name; isHidden(entry) {
		spec.Name = e.run.Bots[entry.Name].Name
	}
	return spec
}

// WithheldFault returns an anonymous bot's latest fault, with the output that the record leaves out.
func (e *Entered) WithheldFault(name string) (_ results.Notice, exists bool) {
	return e.run.Bots[name].Latest()
}

// ForgetStale drops the faults that a key from the first release may have from another run, since it kept only the
// last of each seed. It returns the names of the bots whose paths lead to other files than were played.
func (e *Entered) ForgetStale() (names []string) {
	for _, entry := range e.Facts.Entries {
		if e.Header.Run != "" || !isHidden(entry) || entry.Source.Hash == "" || e.Spec(entry).Path == "" {
			continue
		}
		bot := e.run.Bots[entry.Name]
		now, _ := bots.Describe(bot.Spec) // what cannot be read has no hash
		if now.Hash != "" && e.key.Disguise(bot.Name, now.Hash) != entry.Source.Hash {
			bot.Notice, bot.Fault = nil, ""
			names, e.run.Bots[entry.Name] = append(names, bot.Name), bot
		}
	}
	return names
}

// A Plan is the bots that are about to run, and what they can reach.
type Plan struct {
	Bots       []bots.Spec
	Unconfined bool
	AllowRead  []string
}

func everyBot(results.Entry) bool { return true }

// Reopen builds the wanted bots, in the order of the entries. The others have stand-ins, which must not play.
// The purpose is CannotResume, CannotGrade or CannotRerun, with which it refuses a bot that is not as recorded.
func (e *Entered) Reopen(ctx context.Context, purpose Code, wanted func(results.Entry) bool) (*Field, error) {
	specs, err := e.Whereabouts()
	options, unreadable := e.options(purpose)
	if err := cmp.Or(unreadable, err); err != nil {
		return nil, err
	}
	runs := func(entry results.Entry) bool { return entry.Excluded == "" && wanted(entry) }
	plan := Plan{Unconfined: options.Sandbox == bots.SandboxOff, AllowRead: options.AllowRead}
	for i, entry := range e.Facts.Entries {
		if runs(entry) {
			plan.Bots = append(plan.Bots, specs[i])
			continue
		}
		if specs[i].Path != "" {
			options.Secrets = append(options.Secrets, specs[i].Path)
		}
		specs[i] = bots.Spec{Name: specs[i].Name, House: "random"}
	}
	if plan.Bots != nil && e.setup.OnPlan != nil {
		e.setup.OnPlan(plan)
	}
	f, err := e.setup.open(ctx, e.Facts.Settings, specs, options)
	for i := 0; err == nil && i < len(specs); i++ {
		bot, entry := &f.Entrants[i], e.Facts.Entries[i]
		bot.Name, bot.Opponent = entry.Name, entry.Opponent
		if !runs(entry) {
			bot.Source, f.Sources[i] = entry.Source, entry.Source
			continue
		}
		if isHidden(entry) {
			bot.Source = e.key.Hide(specs[i].Name, bot.Source)
		}
		if bot.Source.Hash != entry.Source.Hash {
			err = e.changed(ctx, purpose, *bot, specs[i].Name)
		}
	}
	return f, err
}

// Whereabouts returns a spec for each entry: as it was entered, unless the setup says that it has moved.
func (e *Entered) Whereabouts() ([]bots.Spec, error) {
	moved, err := e.setup.specs()
	if err != nil {
		return nil, err
	}
	if moved, err = bots.Name(moved); err != nil {
		return nil, AsInvalid(err)
	}
	var specs []bots.Spec
	for _, entry := range e.Facts.Entries {
		specs = append(specs, e.Spec(entry))
	}
	for n, spec := range moved {
		if i := slices.IndexFunc(specs, func(s bots.Spec) bool { return s.Name == spec.Name }); i >= 0 {
			if was := specs[i].Path; course.IsEarlier(was) && spec.InField { // that version has moved with the field
				spec.Path = filepath.Join(filepath.Dir(spec.Path), course.EarlierDir, filepath.Base(was))
			}
			specs[i] = spec
		} else if n < len(e.setup.Bots) {
			return nil, Refuse(Invalid, "",
				"the record has no bot %q: write NAME=BOT, with the name on the leaderboard", spec.Name)
		}
	}
	return specs, nil
}

// options are the run's, except in a rerun: somebody else's record must not choose what its bots may reach.
func (e *Entered) options(purpose Code) (bots.Options, error) {
	options, err := e.setup.options(e.Path)
	options.Secrets = append(options.Secrets, e.run.Secrets...)
	if purpose == CannotRerun {
		if len(e.run.AllowRead) > 0 && len(options.AllowRead) == 0 {
			e.setup.Remark("allow-read", "the tournament let its bots read %s; allow it again if they need that now",
				ListNames(e.run.AllowRead))
		}
		return options, err
	}
	options.AllowRead = append(options.AllowRead, e.run.AllowRead...)
	unconfined := func(e results.Entry) bool { return e.Source.Sandbox == results.SandboxOff }
	if slices.ContainsFunc(e.Facts.Entries, unconfined) {
		options.Sandbox = cmp.Or(options.Sandbox, bots.SandboxOff)
	}
	return options, err
}

// changed refuses a bot whose content is not what the record says. A rerun goes on, to show where it plays differently.
func (e *Entered) changed(ctx context.Context, purpose Code, bot arena.Entrant, name string) error {
	how := "has changed since it was recorded"
	if bot.Source.Hash == "" { // it could not be built, and launching it only says why
		_, err := bot.Launcher.Launch(ctx, protocol.Hello{}, e.Facts.Settings.Limits)
		if fault, ok := errors.AsType[*results.Fault](err); ok {
			how = fault.Message
		}
	} else if purpose == CannotRerun {
		e.setup.Notify(results.Notice{Kind: results.Remark, Bot: name, Message: how})
		return nil
	}
	return Refuse(purpose, e.Path, "cannot %s: the bot %s %s", purpose, name, how)
}
