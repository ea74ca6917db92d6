package process

import (
	"bytes"
	"errors"
	"io"
	"os"
	"runtime"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

// bindToOneCore returns the core. The thread ends with the test, as it is never unlocked.
func bindToOneCore(t *testing.T) (one unix.CPUSet) {
	t.Helper()
	runtime.LockOSThread()
	var allowed unix.CPUSet
	if err := unix.SchedGetaffinity(0, &allowed); err != nil {
		t.Fatal(err)
	}
	for core := 0; one.Count() == 0; core++ {
		if allowed.IsSet(core) {
			one.Set(core)
		}
	}
	if err := unix.SchedSetaffinity(0, &one); err != nil {
		t.Fatal(err)
	}
	return one
}

func TestABoundCallersProcessSharesItsCoreAndKeepsDeadlines(t *testing.T) {
	core := bindToOneCore(t)
	p, err := Start(t.Context(), Command{Args: []string{"cat"}}, io.Discard)
	if err != nil {
		t.Fatal(err)
	}
	defer p.Close()
	var theirs unix.CPUSet
	if err := unix.SchedGetaffinity(p.cmd.Process.Pid, &theirs); err != nil || theirs != core {
		t.Errorf("the process may use %d cores (%v), and not just the caller's", theirs.Count(), err)
	}

	soon := time.Now().Add(20 * time.Millisecond)
	_, _ = p.Stdin.SetDeadline(soon), p.Stdout.SetDeadline(soon)
	if _, err := p.Stdout.Read(make([]byte, 1)); !errors.Is(err, os.ErrDeadlineExceeded) {
		t.Errorf("reading from a silent process: %v", err)
	}
	_ = p.Stdin.SetDeadline(time.Now().Add(50 * time.Millisecond))
	sent := bytes.Repeat([]byte("0123456"), 1<<20) // more than the pipes hold
	n, err := p.Stdin.Write(sent)
	if n == 0 || n == len(sent) || !errors.Is(err, os.ErrDeadlineExceeded) {
		t.Fatalf("wrote %d of %d bytes that nobody took: %v", n, len(sent), err)
	}

	_, _ = p.Stdin.Close(), p.Stdout.SetDeadline(time.Now().Add(time.Minute))
	if echoed, err := io.ReadAll(p.Stdout); err != nil || !bytes.Equal(echoed, sent[:n]) {
		t.Errorf("%d of %d bytes came back: %v", len(echoed), n, err)
	}
	if _, err := p.Stdin.Write(sent); err == nil {
		t.Error("a closed pipe took a write")
	}
}
