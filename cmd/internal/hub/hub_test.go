package hub

import (
	"context"
	"crypto/tls"
	"errors"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/pigarena/pigarena/arena/cluster"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func start(t *testing.T, address, dir string) *Hub {
	t.Helper()
	h, err := Start(address, dir)
	check(t, err)
	t.Cleanup(h.Close)
	return h
}

func TestTokensLastAsLongAsTheFolder(t *testing.T) {
	dir := t.TempDir()
	first := start(t, "", dir)
	if host, _, _ := net.SplitHostPort(first.server.Addr().String()); host != "127.0.0.1" {
		t.Errorf("by default the hub listens on %s", host)
	}
	if info, err := os.Stat(filepath.Join(dir, "identity.json")); err != nil || (runtime.GOOS != "windows" && info.Mode().Perm() != 0o600) {
		t.Errorf("the passwords are not private: %v, %v", info, err)
	}
	other := start(t, "", t.TempDir())
	if first.Worker.Password == first.Organiser.Password || other.Worker.Password == first.Worker.Password || string(other.Worker.Pin) == string(first.Worker.Pin) {
		t.Error("a secret is used twice")
	}
	first.Close()
	for _, address := range []string{"", "127.0.0.1:0", first.Worker.Address} {
		again := start(t, address, dir)
		if again.Organiser.Encode() != first.Organiser.Encode() || again.Worker.Encode() != first.Worker.Encode() {
			t.Errorf("listening on %q changed the tokens", address)
		}
		again.Close()
	}
}

func TestStartSaysWhatIsInItsWay(t *testing.T) {
	busy, damaged, free := t.TempDir(), t.TempDir(), t.TempDir()
	running := start(t, "", busy)
	check(t, os.WriteFile(filepath.Join(damaged, "identity.json"), []byte("{}"), 0o600))
	for _, c := range []struct{ address, dir, says string }{
		{"", busy, "another hub is using"},
		{"", damaged, "is damaged"},
		{"", filepath.Join(damaged, "identity.json"), "cannot make the hub's folder"},
		{running.Worker.Address, free, "cannot listen on"},
		{"4222", free, `cannot listen on "4222"`},
	} {
		h, err := Start(c.address, c.dir)
		if err == nil {
			h.Close()
		}
		if err == nil || !strings.Contains(err.Error(), c.says) || strings.Contains(err.Error(), " --") {
			t.Errorf("Start(%q, %q) gives %v, want %q", c.address, c.dir, err, c.says)
		}
	}
	start(t, "", free) // a failure has left no lock
}

func dial(token cluster.Token, options ...nats.Option) (*nats.Conn, error) {
	return nats.Connect(token.Address, append(options, nats.UserInfo(token.User, token.Password), nats.Secure(&tls.Config{InsecureSkipVerify: true}), nats.Timeout(time.Minute))...)
}

func TestNobodyGetsInWithoutTheirOwnPassword(t *testing.T) {
	h := start(t, "", t.TempDir())
	for _, token := range []cluster.Token{{}, {User: cluster.WorkerUser}, {User: cluster.OrganiserUser, Password: h.Worker.Password}} {
		token.Address = h.Worker.Address
		if conn, err := dial(token); !errors.Is(err, nats.ErrAuthorization) {
			conn.Close()
			t.Errorf("the user %q gets %v", token.User, err)
		}
	}
}

func TestAWorkerCannotSubmitWorkOrDeleteStreams(t *testing.T) {
	h := start(t, "", t.TempDir())
	organiser, err := cluster.Organise(t.Context(), cluster.Hub{Token: &h.Organiser}, cluster.Tournament{})
	check(t, err)
	defer organiser.Close()

	// refusal returns what the server has said by the time that it answers a ping.
	refusal := func(token cluster.Token, act func(*nats.Conn) error) error {
		conn, err := dial(token, nats.ErrorHandler(func(*nats.Conn, *nats.Subscription, error) {}))
		check(t, err)
		defer conn.Close()
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		check(t, errors.Join(act(conn), conn.FlushWithContext(ctx)))
		return conn.LastError()
	}
	for subject, allowed := range map[string]bool{
		"pig.status": true, "pig.reports.x": true,
		"pig.work.x": false, "$O.pig-files.C.x": false, "$O.pig-files.M.x": false,
		"$JS.API.STREAM.DELETE.PIG_WORK": false, "$JS.API.STREAM.DELETE.PIG_REPORTS": false,
		"$JS.API.STREAM.DELETE.OBJ_pig-files": false, "$JS.API.STREAM.DELETE.OBJ_pig-large": false,
		"$JS.API.STREAM.PURGE.PIG_WORK": false, "$JS.API.STREAM.MSG.DELETE.PIG_WORK": false,
		"$JS.API.STREAM.UPDATE.PIG_WORK": false, "$JS.API.STREAM.CREATE.MINE": false,
		"$JS.API.CONSUMER.DELETE.PIG_WORK.workers": false, "$JS.API.CONSUMER.CREATE.PIG_REPORTS.mine": false,
	} {
		err := refusal(h.Worker, func(conn *nats.Conn) error { return conn.Publish(subject, nil) })
		if errors.Is(err, nats.ErrPermissionViolation) == allowed {
			t.Errorf("publishing on %s gives %v", subject, err)
		}
	}
	for _, subject := range []string{">", "pig.work.*", "pig.reports.*", "_INBOX.>"} {
		subscribe := func(conn *nats.Conn) error { _, err := conn.SubscribeSync(subject); return err }
		check(t, refusal(h.Organiser, subscribe))
		if err := refusal(h.Worker, subscribe); !errors.Is(err, nats.ErrPermissionViolation) {
			t.Errorf("subscribing to %s gives %v", subject, err)
		}
	}
}
