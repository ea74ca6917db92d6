//go:build release && unix

package main

// These tests install the programs as users do, and use them far from the source. They sit behind
// a tag because a release's flags make Go compile every dependency again, which takes minutes.
// They take turns, so that it is done only once.

import (
	"bufio"
	"bytes"
	"context"
	"crypto/sha256"
	"debug/buildinfo"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"time"
)

const (
	modulePath = "github.com/pigarena/pigarena"
	testTag    = "v1.2.3"
)

// A shell is a folder and an environment to run programs in.
type shell struct {
	t   *testing.T
	dir string
	env []string
}

func (s shell) command(program string, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(s.t.Context(), 20*time.Minute)
	s.t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Env = s.dir, s.env
	return cmd
}

func (s shell) run(program string, args ...string) string {
	s.t.Helper()
	out, err := output(s.command(program, args...))
	if err != nil {
		s.t.Fatal(err)
	}
	return strings.TrimSpace(string(out))
}

func (s shell) read(name string) []byte {
	s.t.Helper()
	content, err := os.ReadFile(filepath.Join(s.dir, name))
	check(s.t, err)
	return content
}

func wantPhrases(t *testing.T, what, text string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			t.Errorf("%s lacks %q:\n%.500s", what, phrase, text)
		}
	}
}

func need(t *testing.T, program string) {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil {
		t.Skip("needs " + program)
	}
}

// taggedCopy commits the working tree to a repository of its own. Git there can reach nothing but files.
func taggedCopy(t *testing.T) shell {
	t.Helper()
	need(t, "git")
	s, err := findSource()
	check(t, err)
	repo := shell{t, t.TempDir(), nil}
	config := filepath.Join(t.TempDir(), "gitconfig")
	writeFile(t, config, fmt.Appendf(nil, "[user]\nname = Test\nemail = test@example.com\n[url %q]\ninsteadOf = https://%s\n", "file://"+repo.dir, modulePath), 0o644)
	repo.env = append(os.Environ(), "GIT_CONFIG_GLOBAL="+config, "GIT_CONFIG_NOSYSTEM=1", "GIT_ALLOW_PROTOCOL=file")
	entries, err := os.ReadDir(s.root)
	check(t, err)
	for _, entry := range entries {
		name := entry.Name()
		switch {
		case name == ".git" || name == "dist" || name == "runs":
		case entry.IsDir():
			check(t, os.CopyFS(filepath.Join(repo.dir, name), os.DirFS(filepath.Join(s.root, name))))
		default:
			writeFile(t, filepath.Join(repo.dir, name), shell{t, s.root, nil}.read(name), 0o644)
		}
	}
	repo.run("git", "init")
	repo.run("git", "add", ".")
	repo.run("git", "commit", "-m", "Release")
	repo.run("git", "tag", testTag)
	return repo
}

// One release serves all the checks of its archives.
func TestARelease(t *testing.T) {
	repo := taggedCopy(t)
	repo.run("go", "run", "./cmd/internal/release")
	t.Run("packs every target", func(t *testing.T) { packsEveryTarget(t, shell{t, repo.dir, repo.env}) })
	t.Run("is reproducible and runs anywhere", func(t *testing.T) {
		isReproducibleAndRunsAnywhere(t, shell{t, repo.dir, repo.env})
	})
}

func packsEveryTarget(t *testing.T, repo shell) {
	var sums strings.Builder
	for _, system := range []string{"darwin", "linux", "windows"} {
		for _, processor := range []string{"amd64", "arm64"} {
			name, suffix, exe, unpack := "pigarena_"+testTag+"_"+system+"_"+processor, ".tar.gz", "", readTarGz
			if system == "windows" {
				suffix, exe, unpack = ".zip", ".exe", readZip
			}
			archive := repo.read("dist/" + name + suffix)
			fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(archive), name+suffix)
			files := map[string][]byte{}
			for _, e := range unpack(t, archive) {
				files[e.Name] = e.Content
			}
			notices := string(files[name+"/NOTICES.txt"])
			wantPhrases(t, name+"'s notices", notices, "Go: LICENSE", "Apache License")
			for _, program := range []string{name + "/pigarena" + exe, name + "/pigarena-hub" + exe} {
				info, err := buildinfo.Read(bytes.NewReader(files[program]))
				check(t, err)
				wantPhrases(t, program, info.String(), "GOOS="+system, "GOARCH="+processor, "CGO_ENABLED=0", "-trimpath=true")
				for _, linked := range info.Deps {
					wantPhrases(t, name+"'s notices", notices, linked.Path+" "+linked.Version+": ")
				}
				if bytes.Contains(files[program], []byte("debug_info\x00")) {
					t.Errorf("%s is not stripped", program)
				}
			}
		}
	}
	if got := string(repo.read("dist/SHA256SUMS")); got != sums.String() {
		t.Errorf("SHA256SUMS has:\n%swant:\n%s", got, &sums)
	}
}

// isReproducibleAndRunsAnywhere deletes the clone.
func isReproducibleAndRunsAnywhere(t *testing.T, repo shell) {
	host := target{runtime.GOOS, runtime.GOARCH}
	name := fmt.Sprintf("pigarena_%s_%s_%s", testTag, host.system, host.processor)
	archive := repo.read("dist/" + name + ".tar.gz")
	sums := fmt.Sprintf("%x  %s.tar.gz\n", sha256.Sum256(archive), name)
	if changes := repo.run("git", "status", "--porcelain"); changes != "" {
		t.Errorf("a release changes the clone:\n%s", changes)
	}

	other := shell{t, t.TempDir(), repo.env}
	other.run("git", "clone", "-c", "core.autocrlf=true", repo.dir, ".")
	other.env = append(other.env, "TZ=Asia/Tokyo", "GOFLAGS=-trimpath -buildvcs=false -tags=mine")
	other.run("go", "run", "./cmd/internal/release", "-targets", host.String())
	if got := string(other.read("dist/SHA256SUMS")); got != sums {
		t.Errorf("another clone gives %q, the first %q", got, sums)
	}

	unpacked := t.TempDir()
	for _, e := range readTarGz(t, archive) {
		writeFile(t, filepath.Join(unpacked, e.Name), e.Content, e.Mode)
	}
	folder := shell{t, filepath.Join(unpacked, name), nil}
	for _, name := range []string{"LICENSE", "README.md", "docs/install.md", "docs/report.png", "docs/sample-class/gradebook.csv"} {
		if !bytes.Equal(folder.read(name), repo.read(name)) {
			t.Errorf("%s differs from the source", name)
		}
	}
	check(t, os.RemoveAll(repo.dir), os.RemoveAll(other.dir))
	useAsAStranger(t, folder.dir)
}

// Go fetches this module with git, and makes and checks a module zip of it. The others come from the module cache.
func TestGoInstallFromAGitURL(t *testing.T) {
	repo, bin, modules := taggedCopy(t), t.TempDir(), t.TempDir()
	repo.run("go", "mod", "download")
	user := shell{t, t.TempDir(), append(repo.env, "GOBIN="+bin, "GOMODCACHE="+modules, "GOPRIVATE="+modulePath, "GOSUMDB=off",
		"GOPROXY=file://"+repo.run("go", "env", "GOMODCACHE")+"/cache/download",
		"CGO_ENABLED=0", "GOFLAGS=-trimpath -modcacherw")} // to share compiled packages with the release
	user.run("go", "install", modulePath+"/cmd/pigarena@"+testTag, modulePath+"/cmd/pigarena-hub@"+testTag)
	check(t, os.RemoveAll(repo.dir), os.RemoveAll(modules))
	useAsAStranger(t, bin)
}

// useAsAStranger uses the programs in bin with an empty home, and only Python on the PATH.
func useAsAStranger(t *testing.T, bin string) {
	need(t, "python3")
	home, path := t.TempDir(), t.TempDir()
	python := shell{t, home, nil}.run("python3", "-c", "import sys; print(sys.executable)") // past any version manager
	check(t, os.Symlink(python, filepath.Join(path, "python3")))
	user := shell{t, home, []string{"HOME=" + home, "PATH=" + path}}
	pigarena := filepath.Join(bin, "pigarena")

	wantPhrases(t, "--version", user.run(pigarena, "--version"), testTag)
	wantPhrases(t, "the hub's help", user.run(pigarena+"-hub", "--help"), "--listen")
	for language, name := range map[string]string{"python": "bot.py", "javascript": "bot.js", "java": "Bot.java", "c": "bot.c", "go": "bot.go"} {
		user.run(pigarena, "new", language, "in-"+language)
		wantPhrases(t, name, string(user.read("in-"+language+"/"+name)), "turn_total")
	}
	user.run(pigarena, "check", "in-python", "--target", "20")
	wantPhrases(t, "run", user.run(pigarena, "run", "in-python", "hold:7", "--target", "20", "--games", "20", "--out", "t.db"), "in-python", "hold:7")
	user.run(pigarena, "report", "t.db", "--out", "t.html")
	wantPhrases(t, "the report", string(user.read("t.html")), "in-python", "<style", "<script")

	server := user.command(pigarena, "serve", "t.db", "--listen", "127.0.0.1:0")
	said, err := server.StdoutPipe()
	server.Stderr = server.Stdout
	check(t, err, server.Start())
	defer func() { _, _ = server.Process.Kill(), server.Wait() }()
	address, lines := "", bufio.NewScanner(said)
	for address == "" && lines.Scan() {
		address = regexp.MustCompile(`http://127\.0\.0\.1:\d+`).FindString(lines.Text())
	}
	if address == "" {
		t.Fatal("serve printed no address")
	}
	client := http.Client{Timeout: time.Minute}
	for _, route := range []string{"/", "/play"} {
		response, err := client.Get(address + route)
		check(t, err)
		page, err := io.ReadAll(response.Body)
		check(t, err, response.Body.Close())
		wantPhrases(t, route, response.Status+string(page), "200 OK", "<style", "<script")
	}
}
