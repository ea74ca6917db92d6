package session

// These are the corners of the pipes. The command's tests cover each fault and its advice.

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/bots/internal/process"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

// TestMain also serves as the bot.
func TestMain(m *testing.M) {
	if habit, isBot := strings.CutPrefix(os.Args[len(os.Args)-1], "bot:"); isBot {
		playBot(habit)
		return
	}
	if habit, isBot := strings.CutPrefix(os.Args[len(os.Args)-1], "bulk:"); isBot {
		playInBulk(habit)
		return
	}
	goleak.VerifyTestMain(m)
}

// playBot holds when the score is odd.
func playBot(habit string) {
	in := bufio.NewScanner(os.Stdin)
	in.Scan()
	fmt.Println(`{"type":"ready"}`)
	for habit == "babble" {
		fmt.Println("still here")
		time.Sleep(5 * time.Millisecond)
	}
	for habit == "ready for ever" {
		fmt.Print(strings.Repeat(`{"type":"ready","padding":"`+strings.Repeat("x", 1000)+"\"}\n", 10))
	}
	if habit == "deaf" {
		time.Sleep(10 * time.Minute)
	}
	for in.Scan() {
		var m struct{ ID, Score int }
		if json.Unmarshal(in.Bytes(), &m) != nil || m.ID == 0 {
			continue
		}
		reply := fmt.Sprintf(`{"id":%d,"action":%q}`, m.ID, []string{"roll", "hold"}[m.Score%2])
		switch habit {
		case "steady":
			time.Sleep(50 * time.Millisecond)
		case "longest lines":
			reply += strings.Repeat(" ", protocol.MaxLine-len(reply))
		case "twice":
			reply += "\n" + reply
		}
		fmt.Println(reply)
	}
}

func startBot(ctx context.Context, t *testing.T, habit string, moveTimeout time.Duration) *Session {
	t.Helper()
	return startProgram(ctx, t, &Program{Command: process.Command{Args: []string{os.Args[0], "bot:" + habit}}}, moveTimeout)
}

func startProgram(ctx context.Context, t *testing.T, program *Program, moveTimeout time.Duration) *Session {
	t.Helper()
	limits := results.NewSettings(pig.Standard(), "").Limits
	limits.StartTimeout, limits.MoveTimeout, limits.MoveAverage = time.Hour, moveTimeout, time.Second
	s, err := Start(ctx, program, protocol.Hello{Rules: pig.Standard()}, limits)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	return s
}

// ask sends one wave, and checks the answers if they come.
func ask(s *Session, size int) error {
	requests, actions := make([]protocol.Request, size), make([]pig.Action, size)
	for i := range requests {
		requests[i].Position = pig.Position{Score: i, Opponents: []int{0}, TurnTotal: 2, Rolls: 1}
	}
	if err := s.Decide(requests, actions); err != nil {
		return err
	}
	for i, action := range actions {
		if action != pig.HoldIf(i%2 == 1) {
			return fmt.Errorf("request %d got the wrong answer", i)
		}
	}
	return nil
}

func wantKind(t *testing.T, err error, kind results.FaultKind) {
	t.Helper()
	if fault, ok := errors.AsType[*results.Fault](err); !ok || fault.Kind != kind {
		t.Errorf("got %v, want a fault of the kind %s", err, kind)
	}
}

func TestWaves(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		name, habit string
		size        int
		timeout     time.Duration
		fault       results.FaultKind
	}{
		{"larger than both pipes", "plain", 10_000, time.Hour, ""},
		{"of lines at the limit", "longest lines", 10, time.Hour, ""},
		{"longer than the timeout, with steady replies", "steady", 30, time.Second, ""},
		{"that the bot never reads", "deaf", 10_000, 100 * time.Millisecond, results.Timeout},
		{"met with slow chatter", "babble", 1, 100 * time.Millisecond, results.Timeout},
		{"met with endless readies", "ready for ever", 1, time.Hour, results.Flood},
		{"answered twice", "twice", 2, time.Hour, results.WrongID},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			if err := ask(startBot(t.Context(), t, c.habit, c.timeout), c.size); c.fault != "" {
				wantKind(t, err, c.fault)
			} else if err != nil {
				t.Error(err)
			}
		})
	}
}

func TestEventsDoNotPileUp(t *testing.T) {
	t.Parallel()
	observe := func(s *Session) error {
		for game := range 20_000 {
			s.Observe(&protocol.Event{Type: protocol.GameStart, Game: game})
		}
		if len(s.unsent) > 2*maxUnsent {
			t.Errorf("%d bytes are waiting", len(s.unsent))
		}
		return ask(s, 2)
	}
	if err := observe(startBot(t.Context(), t, "plain", time.Hour)); err != nil {
		t.Error(err)
	}
	wantKind(t, observe(startBot(t.Context(), t, "deaf", 100*time.Millisecond)), results.Timeout)
}

func TestCancellingIsNoFault(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancelCause(t.Context())
	s, cause := startBot(ctx, t, "deaf", time.Hour), errors.New("interrupted")
	time.AfterFunc(20*time.Millisecond, func() { cancel(cause) })
	if err := ask(s, 1); !errors.Is(err, cause) {
		t.Errorf("got %v, want the context's cause", err)
	}
}

func TestTheTailKeepsOnlyTheEnd(t *testing.T) {
	t.Parallel()
	var log, all strings.Builder
	output := tail{log: &log}
	for i := range 300 {
		line := fmt.Sprint(strings.Repeat("x", i*i%5000), i, ";")
		fmt.Fprint(&output, line)
		all.WriteString(line)
		if want := all.String()[max(0, all.Len()-tailSize):]; output.String() != want || len(output.last) > 2*tailSize {
			t.Fatalf("after write %d it holds %d bytes and shows %q", i, len(output.last), output.String())
		}
	}
	if log.String() != all.String() {
		t.Error("the log did not get everything")
	}
}

func TestAPathSplitBetweenWritesIsStillRestored(t *testing.T) {
	t.Parallel()
	const written = "at /my cache/7/a.py, file:///my%20cache/7/a.mjs and /my ca"
	program := Program{Copy: "/my cache/7", Original: "/zoë"}
	for cut := range len(written) {
		output := tail{paths: program.spellings()}
		fmt.Fprint(&output, written[:cut])
		fmt.Fprint(&output, written[cut:])
		output.flush()
		if got := output.String(); got != "at /zoë/a.py, file:///zo%C3%AB/a.mjs and /my ca" {
			t.Fatalf("cut at %d, it shows %q", cut, got)
		}
	}
}

func TestFinishReportsABotThatKeepsRunning(t *testing.T) {
	t.Parallel()
	if problem := startBot(t.Context(), t, "deaf", time.Hour).Finish(); !strings.Contains(fmt.Sprint(problem), "keeps running") {
		t.Errorf("Finish says %q", problem)
	}
}

func TestUsingMoreThanTheAverageIsTooSlow(t *testing.T) {
	t.Parallel()
	s := startBot(t.Context(), t, "plain", time.Minute)
	s.clock.atReady.CPU -= time.Hour // as if it had worked for that long
	wantKind(t, ask(s, 1), results.TooSlow)
}
