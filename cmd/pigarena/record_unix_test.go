//go:build unix

package main

// Records on file systems that will not take them.

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
)

// withFileLimit runs pigarena as on a disk where each file is full at that size.
func (w workspace) withFileLimit(kibibytes int, args ...string) outcome {
	return capture(w.command("sh", append([]string{"-c", fmt.Sprintf(`ulimit -f %d && exec pigarena "$@"`, 2*kibibytes), "sh"}, args...)...))
}

func TestRunOnAFullDiskResumesUnchanged(t *testing.T) {
	long(t)
	t.Parallel()
	w := newWorkspace(t)
	run := []string{"run", "random", "other=random", "hold:20", "--games", "60000", "--seed", "1"}
	unbroken, _ := w.leaderboard(append(run, "--no-record")...)
	run = append(run, "--out", "t.db")

	w.withFileLimit(4, run...).endsWith(t, 1, `cannot create t\.db`)
	if left, _ := os.ReadDir(w.dir); len(left) > 0 {
		t.Fatalf("a run that could not begin left %v", left)
	}
	for _, kibibytes := range []int{64, 150, 300} {
		if full := w.withFileLimit(kibibytes, run...).endsWith(t, 1, "disk full", `pigarena resume t\.db`); full.stdout != "" {
			t.Errorf("a failed run printed %s", full.stdout)
		}
		w.pigarena("verify", "t.db").endsWith(t, 3)
		run = []string{"resume", "t.db"}
	}
	w.resumesTo(unbroken)
}

func TestRecordIsReadInAReadOnlyFolder(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	board, _ := w.leaderboard("run", "random", "hold:8", "--target", "12", "--games", "20", "--out", "t.db")
	// A run that ends while somebody is reading leaves its file in this mode.
	w.write("logged.db", w.recordBytes("t.db"))
	w.editRecord("logged.db", "PRAGMA journal_mode = WAL")

	// Nothing is read-only to root, so another user must reach the program and the folder.
	public, err := os.MkdirTemp("", "pigarena-read-only-")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = errors.Join(os.Chmod(public, 0o700), os.RemoveAll(public)) })
	program, err := exec.LookPath("pigarena")
	if err := errors.Join(err,
		os.WriteFile(filepath.Join(public, "t.db"), []byte(w.recordBytes("t.db")), 0o444),
		os.WriteFile(filepath.Join(public, "logged.db"), []byte(w.recordBytes("logged.db")), 0o444),
		os.WriteFile(filepath.Join(public, "killed.db"), []byte(w.recordBytes("logged.db")), 0o444),
		os.WriteFile(filepath.Join(public, "killed.db-wal"), make([]byte, 5000), 0o444),
	); err != nil {
		t.Fatal(err)
	}
	var user *syscall.Credential
	if os.Getuid() == 0 {
		user = &syscall.Credential{Uid: 65534, Gid: 65534}
		// cp, as a file that this process has open for writing might not run yet.
		capture(w.command("cp", program, public)).endsWith(t, 0)
		program = filepath.Join(public, "pigarena")
	}
	if err := os.Chmod(public, 0o555); err != nil {
		t.Fatal(err)
	}
	for _, file := range []string{"t.db", "logged.db"} {
		cmd := w.command(program, "verify", file, "--format", "csv")
		cmd.Dir, cmd.SysProcAttr = public, &syscall.SysProcAttr{Credential: user}
		capture(cmd).endsWith(t, 0, "Verified: 20 games", board.Digest)
	}
	cmd := w.command(program, "show", "killed.db")
	cmd.Dir, cmd.SysProcAttr = public, &syscall.SysProcAttr{Credential: user}
	capture(cmd).endsWith(t, exitUsage, "part of it is still in killed.db-wal", "copy both files to a folder of your own")
}
