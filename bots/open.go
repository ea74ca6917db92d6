package bots

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/dustin/go-humanize"
	"golang.org/x/sync/errgroup"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/bots/internal/build"
	"github.com/pigarena/pigarena/bots/internal/fspath"
	"github.com/pigarena/pigarena/bots/internal/lang"
	"github.com/pigarena/pigarena/bots/internal/process"
	"github.com/pigarena/pigarena/bots/internal/session"
	"github.com/pigarena/pigarena/results"
)

// Options say how bots are built and run. The zero value is ready to use.
type Options struct {
	// Cache holds builds and snapshots. The default is $PIGARENA_CACHE, or else pigarena in the user's cache folder.
	Cache string
	// Cleanup, if set, is given a function that deletes the bots' snapshots, to call once they have played or Open has
	// failed. Otherwise a snapshot goes when its Launcher is collected, or else with a later process's Open.
	Cleanup func(remove func())
	// Sandbox applies to bots that are given as a file or folder, and to their builds.
	Sandbox Sandbox
	// AllowRead lists what confined bots may read besides their own files. The
	// Python of a virtual environment among them runs the Python bots.
	AllowRead []string
	// Secrets, like the other bots, stay closed even inside a folder that a bot may read. They need not exist yet.
	Secrets []string
	// MaxSource, unless it is 0, is the bytes that the files of one bot may have together.
	MaxSource int64
	// Replace gives some files of each bot's snapshot another content, by the names that Constants uses.
	Replace map[string][]byte
	// Keep, if set, is a folder that the bots may write in, even if confined. They find it in $PIGARENA_KEEP.
	Keep string
	// ListOnly names, copies and hashes files and folders but does not build them, for bots
	// that will run on other machines. Their Launchers must not be used.
	ListOnly bool
	// BuildAfresh keeps no build past its snapshot. It is for a server, whose cache would grow with every upload.
	BuildAfresh bool
	// NeedTools makes a missing interpreter, compiler or command Open's error, not the bot's fault.
	NeedTools bool
	// HouseCommand, if set, runs house bots as processes and not in this one, with the bot's name as its last argument.
	HouseCommand []string
	// Notify is told if there is no sandbox, of each folder with more than one bot, and once of each bot that prints
	// chatter. Calls may overlap.
	Notify func(results.Notice)
	// Warn gets the same notices, each on one line.
	Warn func(message string)
	// Log, if set, returns where a bot's standard error and chatter go. Writes may overlap.
	Log func(name string) io.Writer
	// Built, if set, is called as each bot has been prepared. Calls may overlap.
	Built func()
}

// Open names and builds the bots. One that cannot be built is still returned, with an empty Source.Hash, and a
// tournament excludes it with the reason. A file or folder plays from a snapshot, so later edits do not reach it.
func Open(ctx context.Context, specs []Spec, options Options) ([]arena.Entrant, error) {
	specs, err := Name(specs)
	if err != nil {
		return nil, err
	}
	if options.Cache = cacheDir(options.Cache); options.Keep != "" {
		options.Keep = fspath.Resolve(options.Keep)
	}
	sandbox, err := options.sandbox(ctx, specs)
	if err != nil {
		return nil, err
	}
	o := opener{options, &build.Builder{Sandbox: sandbox, Cache: filepath.Join(options.Cache, "builds"),
		Afresh: options.BuildAfresh}, new(sync.Map)}
	entrants, snapshots := make([]arena.Entrant, len(specs)), make([]*build.Source, len(specs))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(min(runtime.GOMAXPROCS(0), max(1, MaxWorkers(pig.MinPlayers))))
	for i, spec := range specs {
		group.Go(func() error {
			entrant := &entrants[i]
			*entrant = arena.Entrant{Name: spec.Name, Source: results.Source{Spec: spec.String()},
				Opponent: spec.Opponent}
			err := o.open(ctx, spec, entrant)
			if l, ok := entrant.Launcher.(processLauncher); ok {
				snapshots[i] = l.snapshot
			}
			if fault, ok := errors.AsType[*results.Fault](err); ok {
				entrant.Launcher, entrant.Source.Hash, err = unfitLauncher{fault}, "", nil
			}
			if o.Built != nil {
				o.Built()
			}
			return err
		})
	}
	err = group.Wait()
	if o.Cleanup != nil {
		o.Cleanup(func() {
			for _, snapshot := range snapshots {
				if snapshot != nil {
					snapshot.Remove()
				}
			}
		})
	}
	return entrants, err
}

func (o Options) remark(bot, message, fix string) {
	o.notify(results.Notice{Kind: results.Remark, Bot: bot, Message: message, Fix: fix})
}

func (o Options) notify(notice results.Notice) {
	if o.Notify != nil {
		o.Notify(notice)
	}
	if o.Warn != nil {
		o.Warn(notice.String())
	}
}

func cacheDir(chosen string) string {
	chosen = cmp.Or(chosen, os.Getenv("PIGARENA_CACHE"))
	if absolute, err := filepath.Abs(chosen); chosen != "" && err == nil {
		return absolute
	}
	if dir, err := os.UserCacheDir(); err == nil {
		return filepath.Join(dir, "pigarena")
	}
	return filepath.Join(os.TempDir(), fmt.Sprintf("pigarena-%d", os.Getuid()))
}

type opener struct {
	Options
	builder *build.Builder
	// trials holds, by language, a *toolTrial.
	trials *sync.Map
}

func (o opener) open(ctx context.Context, spec Spec, entrant *arena.Entrant) (err error) {
	var program processLauncher
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case spec.House != "":
		entrant.Source.Hash = "house " + spec.House // stands for its content, which never changes
		if o.HouseCommand == nil {
			bot, err := House(spec.House)
			entrant.Launcher = houseLauncher{arena.InProcess(spec.Name, bot).Launcher, spec.House}
			return err
		}
		program.Args = append(slices.Clone(o.HouseCommand), spec.House)
	case spec.Command != "":
		program.Program, err = o.openCommand(spec, &entrant.Source)
	default:
		program, err = o.openPath(ctx, spec, &entrant.Source)
	}
	if o.Log != nil {
		program.Log = o.Log(spec.Name)
	}
	program.Uneven, program.keep = new(atomic.Bool), o.Keep
	var once sync.Once
	program.OnChatter = func(line string) {
		message := fmt.Sprintf("printed a line that is no reply, %.100q", line)
		once.Do(func() { o.remark(spec.Name, message, "such lines are ignored, but debugging belongs on stderr") })
	}
	entrant.Launcher = program
	return err
}

func (o opener) openPath(ctx context.Context, spec Spec, source *results.Source) (l processLauncher, err error) {
	source.Sandbox = levels[o.builder.Sandbox.Method]
	if o.Sandbox == SandboxOff {
		source.Sandbox = results.SandboxOff
	}
	if source.Spec, err = filepath.Abs(spec.Path); err != nil {
		return l, err
	}
	field, target := fspath.Resolve(filepath.Dir(spec.Path)), fspath.Resolve(spec.Path)
	if spec.isContestantsLink() && (fspath.Within(target, field) || fspath.Within(field, target)) {
		return l, &results.Fault{Kind: results.Crash, Advice: "hand in the files themselves",
			Message: "is a link to another entry of the field, or to a folder around it"}
	}
	if l.snapshot, err = build.Snapshot(spec.Path, o.Cache, o.Replace); err != nil {
		return l, err
	}
	if size := l.snapshot.Size; o.MaxSource > 0 && size > o.MaxSource {
		return l, &results.Fault{Kind: results.BrokenLimit, Setting: "max-source",
			Message: fmt.Sprintf("has %s bytes of source, and the limit is %s",
				humanize.Comma(size), humanize.Comma(o.MaxSource)),
			Advice: "shorten it, and hand in only the bot's own files; comments and data count too"}
	}
	source.Hash, l.Copy, l.Original = l.snapshot.Hash, l.snapshot.Root, filepath.VolumeName(l.snapshot.Origin)
	if !o.ListOnly {
		err = l.build(ctx, o.builder)
	}
	entry, noEntry := l.snapshot.Entry()
	if noEntry == nil && l.snapshot.Folder {
		source.File, source.Rivals = entry.File, listFiles(entry.Rivals)
		if doubt, exists := source.Doubt(); exists {
			doubt.Bot = spec.Name
			o.notify(doubt)
		}
	}
	if o.ListOnly {
		source.Sandbox = results.SandboxFull // until a machine reports less
		return l, nil
	}
	switch fault, isFault := errors.AsType[*results.Fault](err); {
	case err == nil:
		l.Unready = func(ctx context.Context, fault *results.Fault, erred bool) error {
			if erred && fault.Kind == results.Crash {
				if broken := o.tryTools(ctx, entry.Language); broken != nil {
					return broken
				}
			}
			return l.built.Explain(fault, erred)
		}
	case isFault && errors.Is(err, build.ErrNoTools):
		if o.NeedTools {
			err = fmt.Errorf("%s %s", spec.Name, fault.Error()) // no longer a fault
		}
	case isFault && fault.Output != "": // the compiler has spoken
		err = cmp.Or(o.tryTools(ctx, entry.Language), err)
	}
	return l, err
}

// openCommand hashes a command's words, and the files that they name.
func (o opener) openCommand(spec Spec, source *results.Source) (session.Program, error) {
	words, err := spec.words()
	if err != nil {
		return session.Program{}, err
	}
	if source.Dir, err = filepath.Abs(spec.Dir); err != nil {
		return session.Program{}, err
	}
	source.Sandbox = results.SandboxCommand
	program := session.Program{Command: process.Command{Args: words, Dir: source.Dir}}
	sum := sha256.New()
	for i, word := range words {
		fmt.Fprintf(sum, "%q", word)
		path := word
		if !filepath.IsAbs(word) {
			path = filepath.Join(source.Dir, word)
		}
		if i == 0 && !strings.ContainsAny(word, `/\`) {
			if path, err = exec.LookPath(word); err != nil && o.NeedTools {
				return program, err
			} else if err != nil {
				continue // starting it will say so
			}
		} else if found, err := exec.LookPath(path); i == 0 && err == nil {
			path = found // on Windows, with the extension that was left out
		}
		if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
			continue
		}
		if file, err := build.Inspect(path); err == nil {
			fmt.Fprint(sum, file.Content)
		}
		if language, ok := lang.Of(word); ok {
			program.Language = language.Name
		}
	}
	source.Hash = fmt.Sprintf("%x", sum.Sum(nil))
	return program, nil
}

// MaxWorkers returns how many batches of bot processes fit the limit on open files. It is 0 if not even one does.
func MaxWorkers(players int) int {
	// Each process takes three pipes, a handle and a tether; starting one takes more for a moment.
	const reserved, perProcess, perStart = 16, 6, 8
	return max(0, process.MaxOpenFiles()-reserved) / (perProcess*players + perStart)
}

// AdoptOrphans makes sure, on Linux, that even a process which a bot detached from itself is killed once that bot has
// ended, at the latest by stop. Calls may overlap, and spare the bots that are playing and the program's own children.
// A daemon that one of those children leaves behind is killed too, so it is for package main to call.
func AdoptOrphans() (stop func()) { return process.AdoptOrphans() }
