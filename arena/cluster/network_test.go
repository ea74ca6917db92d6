package cluster

// A real NATS server on loopback, behind relays that a test can freeze or cut.

import (
	"errors"
	"io"
	"net"
	"sync"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
)

const (
	password = "sesame"
	// maxPayload is just above a chunk of the object store, so that a modest batch fits no message.
	maxPayload = 130 << 10
	patience   = 2 * time.Minute
)

func check(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

// until waits for something to happen.
func until(t *testing.T, what string, happened func() bool) {
	t.Helper()
	for began := time.Now(); !happened(); time.Sleep(5 * time.Millisecond) {
		if time.Since(began) > patience {
			t.Fatalf("waited in vain for %s", what)
		}
	}
}

// A network keeps its relays' addresses when its server is replaced.
type network struct {
	t *testing.T

	mu     sync.Mutex
	server *server.Server // nil while it is away
	conns  []net.Conn
}

func (n *network) startServer(dir string) {
	n.t.Helper()
	publish, subscribe := WorkerPermissions()
	s, err := server.NewServer(&server.Options{
		Host: "127.0.0.1", Port: server.RANDOM_PORT, NoSigs: true, NoLog: true, AuthTimeout: patience.Seconds(),
		JetStream: true, StoreDir: dir, MaxPayload: maxPayload,
		Users: []*server.User{
			{Username: OrganiserUser, Password: password},
			{Username: WorkerUser, Password: password, Permissions: &server.Permissions{
				Publish:   &server.SubjectPermission{Allow: publish},
				Subscribe: &server.SubjectPermission{Allow: subscribe},
			}},
		},
	})
	check(n.t, err)
	s.Start()
	if !s.ReadyForConnections(patience) {
		n.t.Fatal("the server did not start")
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	n.server = s
}

// stopServer cuts every connection first, so that the clients get no warning.
func (n *network) stopServer() {
	n.mu.Lock()
	s, conns := n.server, n.conns
	n.server, n.conns = nil, nil
	n.mu.Unlock()
	for _, conn := range conns {
		_ = conn.Close()
	}
	if s != nil {
		s.Shutdown()
		s.WaitForShutdown()
	}
}

// A relay is one machine's way to the server.
type relay struct {
	address string
	traffic sync.RWMutex
}

func (n *network) newRelay() *relay {
	n.t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(n.t, err)
	n.t.Cleanup(func() { _ = listener.Close() })
	r := &relay{address: listener.Addr().String()}
	go func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			if hub, err := n.dial(client); err != nil {
				_ = client.Close()
			} else {
				go r.pass(client, hub)
				go r.pass(hub, client)
			}
		}
	}()
	return r
}

func (n *network) dial(client net.Conn) (net.Conn, error) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.server == nil {
		return nil, errors.New("the server is away")
	}
	conn, err := net.Dial("tcp", n.server.Addr().String())
	if err == nil {
		n.conns = append(n.conns, client, conn)
	}
	return conn, err
}

func (r *relay) pass(from io.Reader, to io.WriteCloser) {
	defer func() { _ = to.Close() }()
	buffer := make([]byte, 32<<10)
	for {
		n, err := from.Read(buffer)
		r.traffic.RLock()
		_, unsent := to.Write(buffer[:n])
		r.traffic.RUnlock()
		if err != nil || unsent != nil {
			return
		}
	}
}

// freeze holds up all traffic, as when a machine dies or its lid is closed.
func (r *relay) freeze() (thaw func()) {
	r.traffic.Lock()
	return sync.OnceFunc(r.traffic.Unlock)
}
