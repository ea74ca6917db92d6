//go:build unix

package bots_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/bots"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

// A desk is a folder of files, beside a cache. Its bots say what they find, and exit.
type desk struct {
	*testing.T
	dir     string
	options bots.Options
}

// newDesk takes contents by path. "-> TARGET" is a link, and a path with a closing slash a folder.
func newDesk(t *testing.T, sandbox bots.Sandbox, files map[string]string) *desk {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	d := &desk{t, dir, bots.Options{Sandbox: sandbox, Cache: filepath.Join(t.TempDir(), "my cache"), Cleanup: t.Cleanup}}
	d.must(err)
	for name, content := range files {
		d.must(os.MkdirAll(filepath.Dir(dir+"/"+name), 0o700))
		if target, isLink := strings.CutPrefix(content, "-> "); isLink {
			d.must(os.Symlink(target, d.path(name)))
		} else if !strings.HasSuffix(name, "/") {
			d.must(os.WriteFile(d.path(name), []byte(content), 0o700))
		}
	}
	return d
}

func (d *desk) path(name string) string { return filepath.Join(d.dir, name) }

func (d *desk) must(errs ...error) {
	d.Helper()
	if err := errors.Join(errs...); err != nil {
		d.Fatal(err)
	}
}

func (d *desk) skipUnlessCI(lack any) {
	d.Helper()
	if os.Getenv("CI") != "" {
		d.Fatal(lack)
	}
	d.Skip(lack)
}

func (d *desk) need(programs ...string) {
	d.Helper()
	for _, program := range programs {
		if _, err := exec.LookPath(program); err != nil {
			d.skipUnlessCI(err)
		}
	}
}

func (d *desk) open(names ...string) []arena.Entrant {
	d.Helper()
	var specs []bots.Spec
	for _, name := range names {
		specs = append(specs, bots.Spec{Path: d.path(name)})
	}
	entrants, err := bots.Open(d.Context(), specs, d.options)
	if errors.Is(err, bots.ErrUnconfined) {
		d.skipUnlessCI(err)
	}
	d.must(err)
	return entrants
}

func (d *desk) launch(bot arena.Entrant) error {
	limits := results.NewSettings(pig.Standard(), "seed").Limits
	limits.StartTimeout = time.Hour
	_, err := bot.Launcher.Launch(d.Context(), protocol.Hello{Rules: pig.Standard()}, limits)
	return err
}

func (d *desk) said(bot arena.Entrant) string {
	d.Helper()
	err := d.launch(bot)
	fault, ok := errors.AsType[*results.Fault](err)
	if !ok {
		d.Fatalf("%s: got %v, want a fault", bot.Name, err)
	}
	return fault.Output
}

func (d *desk) want(bot arena.Entrant, output string) {
	d.Helper()
	if got := d.said(bot); got != output {
		d.Errorf("%s says %q, want %q", bot.Name, got, output)
	}
}

func (d *desk) stores() []string {
	stores, _ := filepath.Glob(filepath.Join(d.options.Cache, ".pigarena-*")) // the pattern is well formed
	return stores
}

func confinedAndNot(t *testing.T, files map[string]string, test func(d *desk)) {
	t.Parallel()
	for _, sandbox := range []bots.Sandbox{bots.SandboxRequire, bots.SandboxOff} {
		t.Run(string(sandbox), func(t *testing.T) {
			t.Parallel()
			test(newDesk(t, sandbox, files))
		})
	}
}

// cat prints each file's line with no other process, and so also in the sandbox.
func cat(files string) string {
	return "#!/bin/sh\nfor f in " + files + "; do { read -r line <\"$f\" || line=no; } 2>/dev/null; echo $line; done\n"
}

func TestEditingOrDeletingABotAfterOpenChangesNothing(t *testing.T) {
	confinedAndNot(t, map[string]string{
		"class/script": "#!/bin/sh\necho first\n", "class/lone.py": "print('first')",
		"class/py/main.py": "import other", "class/py/other.py": "print('first')",
		"class/c/word":   "first",
		"class/c/main.c": "#include <stdio.h>\nint main() { char s[9]; puts(fgets(s, 9, fopen(\"word\", \"r\"))); }",
	}, func(d *desk) {
		d.need("python3", "cc")
		entrants := d.open("class/script", "class/lone.py", "class/py", "class/c")
		for _, name := range []string{"script", "lone.py", "py/other.py", "c/word"} {
			d.must(os.WriteFile(d.path("class/"+name), []byte("edited"), 0o700))
		}
		for range 2 {
			for _, bot := range entrants {
				d.want(bot, "first")
			}
			d.must(os.RemoveAll(d.path("class")))
		}
	})
}

func TestPackGivesWhatWasHashed(t *testing.T) {
	t.Parallel()
	d := newDesk(t, bots.SandboxOff, map[string]string{
		"bot/run": cat("word"), "bot/data/word": "packed\n", "bot/word": "-> data/word", "bot/.hidden": "",
	})
	var remove func()
	d.options.ListOnly, d.options.Cleanup = true, func(f func()) { remove = f }
	hash := d.open("bot")[0].Source.Hash
	d.must(os.WriteFile(d.path("bot/data/word"), nil, 0o600))
	runtime.GC()
	pack := func() ([]byte, error) { return bots.Pack(d.path("bot"), hash) }
	worker := newDesk(t, bots.SandboxOff, nil)
	var err error
	worker.dir, err = bots.Receive(hash, worker.options, pack)
	d.must(err)
	worker.want(worker.open(".")[0], "packed")
	worker.must(os.WriteFile(worker.path("word"), nil, 0o600))
	_, err = bots.Receive(hash, worker.options, pack)
	d.must(err)
	worker.want(worker.open(".")[0], "packed")

	remove()
	if _, err := bots.Pack(d.path("bot"), "00"); err == nil || len(d.stores()) > 0 {
		t.Errorf("another hash gives %v, and the cache still holds %q", err, d.stores())
	}
}

func TestOutputShowsTheAuthorsPath(t *testing.T) {
	const code = "import sys\nprint(__file__, flush=True)\nprint(__file__[:9], end='', file=sys.stderr, flush=True)\n" +
		"print(__file__[9:], file=sys.stderr)\n1/0"
	confinedAndNot(t, map[string]string{
		"ada.py": code, "twin.py": code, "bo/main.py": code, "my bot.mjs": "throw Error()",
		"cy.py": `print('{"id":1,"action":"%s"}' % __file__)`, "script": "#!/no/such/shell\n",
	}, func(d *desk) {
		d.need("python3", "node")
		var told lockedText
		d.options.Log = func(string) io.Writer { return &told }
		d.options.Warn = func(message string) { fmt.Fprint(&told, message) }
		entrants := d.open("ada.py", "twin.py", "bo", "my bot.mjs", "cy.py", "script")
		for i, file := range []string{"ada.py", "twin.py", "bo/main.py", "my%20bot.mjs", "cy.py"} {
			if said := d.said(entrants[i]); !strings.Contains(said, d.path(file)) {
				d.Errorf("%q does not name %s", said, d.path(file))
			}
		}
		for _, bot := range entrants {
			fmt.Fprint(&told, d.launch(bot))
		}
		if text := told.text.String(); strings.Contains(text, "snapshots") || strings.Contains(text, "cache") {
			d.Errorf("the cache shows in %s", text)
		}
	})
}

type lockedText struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (l *lockedText) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.Write(p)
}

func TestAFolderKeepsWhatIsNotHashed(t *testing.T) {
	confinedAndNot(t, map[string]string{
		"bot/run":       cat(".env env/lib/x linked/word out ../common/word") + "test -d empty && echo empty\n",
		"bot/.env":      "hidden\n",
		"bot/env/lib/x": "venv\n", "bot/env/pyvenv.cfg": "",
		"bot/data/word": "inside\n", "bot/linked": "-> data", "bot/empty/": "",
		"common/word": "common\n", "bot/out": "-> ../common/word",
		"py/main.py": "-> src/real.py", "py/src/real.py": "import other", "py/src/other.py": "print('beside')",
		"common/lone.py": "import os, sys\nsys.path.append(os.path.dirname(__file__))\nimport kit",
		"common/kit.py":  "print('kit')",
	}, func(d *desk) {
		d.need("python3")
		d.options.AllowRead = []string{d.path("common")}
		entrants := d.open("bot", "py", "common/lone.py")
		d.must(os.WriteFile(d.path("bot/data/word"), nil, 0o600))
		d.want(entrants[0], "hidden\nvenv\ninside\ncommon\ncommon\nempty")
		d.want(entrants[1], "beside")
		d.want(entrants[2], "kit")
	})
}

func TestAnUnconfinedFileFindsItsNeighbours(t *testing.T) {
	t.Parallel()
	d := newDesk(t, bots.SandboxOff, map[string]string{"bot": cat(`a "${0%/*}/a" "${0%/*}/table.txt"`), "a": "1\n", "table.txt": "2\n"})
	d.want(d.open("bot", "table.txt")[0], "1\n1\n2") // in a field, data is an entry too
}

func TestABotFindsWhatLiesAboveIt(t *testing.T) {
	confinedAndNot(t, map[string]string{
		"project/bots/up":   cat(`"${0%/*}/../data/word" "${0%/*}/../../top"`) + `echo "${0%/*/*/*}"`,
		"project/data/word": "data\n", "top": "top\n",
		"project/bots/npm.js": "console.log(require('strategy'))", "project/node_modules/strategy/index.js": "module.exports = 'npm'",
		"project/bots/far.py": "import os, sys\nsys.path.append(os.path.dirname(__file__) + '/../lib')\nimport kit",
		"project/lib/kit.py":  "print('kit')",
	}, func(d *desk) {
		d.need("python3", "node")
		d.options.AllowRead = []string{d.dir}
		entrants := d.open("project/bots/up", "project/bots/npm.js", "project/bots/far.py")
		d.want(entrants[0], "data\ntop\n"+d.dir)
		d.want(entrants[1], "npm")
		d.want(entrants[2], "kit")
	})
}

func TestWhatTheSandboxKeepsClosedIsNotCalledMissing(t *testing.T) {
	t.Parallel()
	d := newDesk(t, bots.SandboxRequire, map[string]string{"class/bot/run": "#!/bin/sh\nread x <../../word", "word": "secret\n"})
	if err := d.launch(d.open("class/bot")[0]); !strings.Contains(fmt.Sprint(err), "Permission denied") {
		t.Errorf("got %v", err)
	}
}

func TestACrowdedFolderGivesWhatTheBotNames(t *testing.T) {
	t.Parallel()
	files, names := map[string]string{"bot": cat(`"${0%/*}/table.txt" "${0%/*}"/node* "${0%/*}"/r*l7`), "table.txt": "1\n", "node_modules": "2\n"}, []string{"bot"}
	for i := range 150 {
		names = append(names, fmt.Sprint("rival", i))
		files[names[i+1]] = "3\n"
	}
	d := newDesk(t, bots.SandboxOff, files)
	d.want(d.open(names[:2]...)[0], "1\n2\n3")
	d.want(d.open(names...)[0], "1\n2\nno")
}

func TestWhatABotWritesReachesNoTwinAndNoLaterRun(t *testing.T) {
	t.Parallel()
	d := newDesk(t, bots.SandboxOff, map[string]string{"bot/run": cat("note") + "echo spoilt >note\n", "bot/note": "clean\n"})
	twins := d.open("bot", "bot")
	d.want(twins[0], "clean")
	d.want(twins[0], "spoilt")
	d.want(twins[1], "clean")
	d.want(d.open("bot")[0], "clean")
}

func TestAConfinedBotReadsOnlyItsOwnSnapshot(t *testing.T) {
	for _, usable := range []bool{true, false} {
		d := newDesk(t, bots.SandboxRequire, map[string]string{
			"bot/run":  "",
			"bot/word": "mine\n", "bot/seed": "secret\n", "bot/alias": "-> .key", "bot/.key": "secret\n",
			"bot/inner/word": "secret\n", "rival/word": "secret\n", "rival/run": cat("word"), "tmp/": "", "file": "",
		})
		t.Setenv("TMPDIR", d.path("tmp"))
		d.options.Cache = d.path(map[bool]string{true: "bot/cache", false: "file"}[usable])
		d.options.AllowRead, d.options.Secrets = []string{d.dir}, []string{d.path("bot/seed"), d.path("bot/.key")}
		rival, toStore := "/*"+d.path("rival/word"), strings.Repeat("../", strings.Count(d.path("bot"), "/"))+".."
		script := cat("word seed alias inner/word ../rival/word $TMPDIR/../.pigarena-*" + rival + " " + toStore + rival)
		d.must(os.WriteFile(d.path("bot/run"), []byte(script), 0o700))
		entrants := d.open("bot", "rival", "bot/inner")
		if said := d.said(entrants[0]); !strings.HasPrefix(said, "mine\nno") || strings.Contains(said, "secret") {
			t.Errorf("confined, it says %q", said)
		}
		d.want(entrants[1], "secret")
		d.options.Sandbox = bots.SandboxOff // to show that the paths are right
		if said := d.said(d.open("bot", "rival")[0]); strings.Count(said, "secret") < 6 {
			t.Errorf("unconfined, it says %q", said)
		}
	}
}

func TestSnapshotsDoNotPileUp(t *testing.T) {
	t.Parallel()
	d := newDesk(t, bots.SandboxOff, map[string]string{"bot": "#!/bin/sh\necho here\n"})
	d.options.Cleanup = nil
	playing := d.open("bot")[0]
	abandoned := filepath.Join(d.options.Cache, ".pigarena-snapshots-killed")
	d.must(os.MkdirAll(abandoned, 0o700), os.WriteFile(filepath.Join(abandoned, "lock.exe"), nil, 0o700))
	for _, store := range d.stores() {
		d.must(os.Chtimes(store, time.Time{}, time.Unix(1e9, 0)))
	}
	// Under another name, the cache gets a second store, as it would from another process.
	d.must(os.Symlink(d.options.Cache, d.path("alias")))
	other := *d
	other.options.Cache = d.path("alias")
	other.open("bot")
	if _, err := os.Stat(abandoned); err == nil {
		t.Error("a killed run's snapshots are still there")
	}
	d.want(playing, "here")
	for deadline := time.Now().Add(time.Minute); len(d.stores()) > 0; time.Sleep(time.Millisecond) {
		runtime.GC()
		if time.Now().After(deadline) {
			t.Fatalf("no bot is in use, but the cache holds %q", d.stores())
		}
	}
}

func TestADeletedSnapshotIsNoFault(t *testing.T) {
	t.Parallel()
	d := newDesk(t, bots.SandboxOff, map[string]string{"bot": "#!/bin/sh\necho here\n"})
	bot := d.open("bot")[0]
	d.must(os.RemoveAll(d.options.Cache))
	if err := d.launch(bot); err == nil || errors.As(err, new(*results.Fault)) {
		t.Errorf("got %v, want the arena's own error", err)
	}
	d.want(d.open("bot")[0], "here")
}
