// Package hub embeds a NATS JetStream server, with a certificate and passwords of its own.
package hub

import (
	"cmp"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/gofrs/flock"
	"github.com/nats-io/nats-server/v2/server"

	"github.com/pigarena/pigarena/arena/cluster"
)

// A Hub is a running server.
type Hub struct {
	Organiser, Worker cluster.Token
	server            *server.Server
	lock              *flock.Flock
}

// An identity is what keeps the tokens valid from one start to the next.
type identity struct {
	Host              string
	Port              int
	Key, Certificate  []byte
	Organiser, Worker string
}

// These say which of Start's arguments to change.
var (
	ErrAddress     = errors.New("cannot listen")
	ErrFolderInUse = errors.New("another hub is using")
)

// Start listens on an address such as "127.0.0.1:0", or where it last did if that is empty.
func Start(address, dir string) (_ *Hub, err error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, fmt.Errorf("cannot make the hub's folder: %w", err)
	}
	h := &Hub{lock: flock.New(filepath.Join(dir, "lock"))}
	if locked, err := h.lock.TryLock(); !locked {
		return nil, cmp.Or(err, fmt.Errorf("%w %s", ErrFolderInUse, dir))
	}
	defer func() {
		if err != nil {
			h.Close()
		}
	}()
	path := filepath.Join(dir, "identity.json")
	id, err := loadIdentity(path)
	if err != nil {
		return nil, err
	}
	if err := id.choosePort(address); err != nil {
		return nil, fmt.Errorf("%w on %q: %w", ErrAddress, cmp.Or(address, id.address(id.Host)), err)
	}
	if err := h.serve(id, dir); err != nil {
		return nil, err
	}
	host := id.Host
	if ip := net.ParseIP(host); ip != nil && ip.IsUnspecified() {
		if host, err = os.Hostname(); err != nil {
			return nil, err
		}
	}
	pin := sha256.Sum256(id.Certificate)
	h.Organiser = cluster.Token{Address: id.address(host), Pin: pin[:], User: cluster.OrganiserUser}
	h.Worker = cluster.Token{Address: id.address(host), Pin: pin[:], User: cluster.WorkerUser}
	h.Organiser.Password, h.Worker.Password = id.Organiser, id.Worker
	encoded, _ := json.Marshal(id) // plain fields cannot fail
	if err := os.WriteFile(path+".draft", encoded, 0o600); err != nil {
		return nil, err
	}
	return h, os.Rename(path+".draft", path)
}

func (id *identity) address(host string) string { return net.JoinHostPort(host, strconv.Itoa(id.Port)) }

func loadIdentity(path string) (*identity, error) {
	id := &identity{Host: "127.0.0.1"}
	text, err := os.ReadFile(path)
	if err == nil && (json.Unmarshal(text, id) != nil || len(id.Key) != ed25519.PrivateKeySize ||
		id.Organiser == "" || id.Worker == "") {
		err = fmt.Errorf("%s is damaged: delete it to get new tokens", path)
	}
	if !errors.Is(err, fs.ErrNotExist) {
		return id, err
	}
	public, private, _ := ed25519.GenerateKey(nil) // the system's randomness cannot fail
	// Clients check the pin alone, so the certificate needs no name.
	template := &x509.Certificate{NotBefore: time.Now(), NotAfter: time.Now().AddDate(100, 0, 0)}
	id.Key, id.Organiser, id.Worker = private, rand.Text(), rand.Text()
	id.Certificate, err = x509.CreateCertificate(rand.Reader, template, template, public, private)
	return id, err
}

// choosePort reads port 0 as the last one if that is free, so that old tokens still lead here.
func (id *identity) choosePort(address string) error {
	ports := []string{strconv.Itoa(id.Port)}
	if address != "" {
		host, port, err := net.SplitHostPort(address)
		if err != nil {
			return err
		}
		id.Host, ports = cmp.Or(host, "0.0.0.0"), append(ports, port)
		if port != "0" {
			ports = ports[1:]
		}
	}
	var err error
	for _, port := range ports {
		var listener net.Listener
		if listener, err = net.Listen("tcp", net.JoinHostPort(id.Host, port)); err == nil {
			id.Port = listener.Addr().(*net.TCPAddr).Port
			return listener.Close()
		}
	}
	return err
}

func (h *Hub) serve(id *identity, dir string) (err error) {
	publish, subscribe := cluster.WorkerPermissions()
	certificate := tls.Certificate{Certificate: [][]byte{id.Certificate}, PrivateKey: ed25519.PrivateKey(id.Key)}
	h.server, err = server.NewServer(&server.Options{
		Host: id.Host, Port: id.Port, NoSigs: true, NoLog: true,
		JetStream: true, StoreDir: dir, SyncInterval: 5 * time.Second,
		TLSTimeout: 10, AuthTimeout: 10,
		TLSConfig: &tls.Config{MinVersion: tls.VersionTLS13, Certificates: []tls.Certificate{certificate}},
		Users: []*server.User{
			{Username: cluster.OrganiserUser, Password: id.Organiser},
			{Username: cluster.WorkerUser, Password: id.Worker, Permissions: &server.Permissions{
				Publish:   &server.SubjectPermission{Allow: publish},
				Subscribe: &server.SubjectPermission{Allow: subscribe},
			}},
		},
	})
	if err != nil {
		return err
	}
	h.server.Start()
	if !h.server.ReadyForConnections(30*time.Second) || !h.server.JetStreamEnabled() {
		return fmt.Errorf("the server did not start: is %s writable, and %s free?", dir, id.address(id.Host))
	}
	return nil
}

// Close stops the server, and keeps its queue.
func (h *Hub) Close() {
	if h.server != nil {
		h.server.Shutdown()
		h.server.WaitForShutdown()
	}
	_ = h.lock.Close() // the system frees it anyway
}
