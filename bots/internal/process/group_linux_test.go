package process

import (
	"io"
	"testing"
	"time"
)

// Without AdoptOrphans, as in a program that uses the arena as a library, the group alone must do it.
func TestDescendantsEndWithTheirLeader(t *testing.T) {
	for script, kill := range map[string]bool{"sleep 600 & echo; wait": true, "sleep 600 & echo": false} {
		p, err := Start(t.Context(), Command{Args: []string{"sh", "-c", script}}, io.Discard)
		if err != nil {
			t.Fatal(err)
		}
		if _, err := p.Stdout.Read(make([]byte, 1)); err != nil {
			t.Fatal(err)
		}
		if kill {
			if pids := family(p.cmd.Process.Pid); len(pids) != 2 {
				t.Errorf("the family is %v, want the shell and its child", pids)
			}
			p.Kill()
		}
		if err := p.Stdout.SetDeadline(time.Now().Add(time.Minute)); err != nil {
			t.Fatal(err)
		}
		if _, err := io.ReadAll(p.Stdout); err != nil {
			t.Errorf("%q: a descendant still holds the pipe: %v", script, err)
		}
		p.Close()
	}
}
