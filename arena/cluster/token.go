package cluster

import (
	"cmp"
	"crypto/sha256"
	"crypto/tls"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	neturl "net/url"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// The users of a hub that pigarena-hub started.
const (
	OrganiserUser = "organiser"
	WorkerUser    = "worker"
)

// TokenPrefix starts every token.
const TokenPrefix = "pig1."

// A Token is all that it takes to reach one hub as one user.
type Token struct {
	Address string `json:"address"`
	// Pin is the SHA-256 of the hub's certificate.
	Pin      []byte `json:"pin"`
	User     string `json:"user"`
	Password string `json:"password"`
}

// Encode returns the token as one word.
func (t Token) Encode() string {
	encoded, _ := json.Marshal(t) // plain fields cannot fail
	return TokenPrefix + base64.RawURLEncoding.EncodeToString(encoded)
}

func (t Token) url() string { return (&neturl.URL{Scheme: "tls", Host: t.Address}).String() }

// hasAddress reports whether the client would take the address for one host and port. To it, commas separate servers.
func (t Token) hasAddress() bool {
	host, port, _ := net.SplitHostPort(t.Address) // both are empty after an error
	url, err := neturl.Parse(t.url())
	return err == nil && host != "" && port != "" && !strings.Contains(host, ",") &&
		url.Hostname() == host && url.Port() == port
}

// ParseToken is the inverse of Encode. Its error does not repeat the text, which may be a secret.
func ParseToken(text string) (t Token, err error) {
	encoded, ok := strings.CutPrefix(text, TokenPrefix)
	raw, err := base64.RawURLEncoding.DecodeString(encoded)
	if ok && err == nil && json.Unmarshal(raw, &t) == nil && len(t.Pin) == sha256.Size && t.hasAddress() {
		return t, nil
	}
	return Token{}, errors.New("the token is damaged or cut short: copy the whole word that pigarena-hub printed")
}

// A Hub says how to reach a NATS server with JetStream.
type Hub struct {
	// Token, if set, is used in place of the rest.
	Token *Token
	// URL may hold a user and password. Credentials names a .creds file, and CA a file of certificates to trust.
	URL, Credentials, CA string
	// Say, if set, is told when the hub goes and comes, and of workers.
	Say func(message string)

	timers timers // zero for the defaults
}

// ErrRefused reports credentials, or a certificate, that are not the hub's.
var ErrRefused = errors.New("cannot use the hub")

var errPin = errors.New("its certificate does not match the token's pin, so it is not the hub that printed this token")

func (h Hub) say(format string, args ...any) {
	if h.Say != nil {
		h.Say(fmt.Sprintf(format, args...))
	}
}

func (h Hub) connect(extra ...nats.Option) (link, error) {
	timers := cmp.Or(h.timers, defaultTimers)
	options := append([]nats.Option{
		nats.MaxReconnects(-1), nats.ReconnectWait(timers.heartbeat / 2), nats.Timeout(10 * time.Second),
		nats.PingInterval(8 * time.Second), nats.NoCallbacksAfterClientClose(),
		nats.ErrorHandler(func(*nats.Conn, *nats.Subscription, error) {}), // the spoilt request reports LastError
		nats.DisconnectErrHandler(func(*nats.Conn, error) { h.say("Lost the hub; waiting for it to come back.") }),
		nats.ReconnectHandler(func(*nats.Conn) { h.say("The hub is back.") }),
	}, extra...)
	url := h.URL
	if t := h.Token; t != nil {
		url = t.url()
		options = append(options, nats.UserInfo(t.User, t.Password), nats.Secure(&tls.Config{
			MinVersion: tls.VersionTLS13,
			// The pin takes the place of a chain and a name.
			InsecureSkipVerify: true,
			VerifyConnection: func(state tls.ConnectionState) error {
				if sha256.Sum256(state.PeerCertificates[0].Raw) != [sha256.Size]byte(t.Pin) {
					return errPin
				}
				return nil
			},
		}))
	}
	if h.Credentials != "" {
		options = append(options, nats.UserCredentials(h.Credentials))
	}
	if h.CA != "" {
		options = append(options, nats.RootCAs(h.CA))
	}
	conn, err := nats.Connect(url, options...)
	switch {
	case errors.Is(err, errPin):
		return link{}, fmt.Errorf("%w: %w", ErrRefused, errPin)
	case errors.Is(err, nats.ErrAuthorization):
		return link{}, fmt.Errorf("%w: it does not accept this token or these credentials; copy them again", ErrRefused)
	case errors.As(err, new(*neturl.Error)): // a password must not reach a log, and the parser quotes pieces of it
		err = errors.New("the URL is malformed; write a password's special characters as %XX")
	}
	if err != nil {
		address, cause := url[strings.LastIndex(url, "@")+1:], strings.ReplaceAll(err.Error(), url, "its URL")
		return link{}, fmt.Errorf("cannot reach the hub at %s (is it running?): %s", address, cause)
	}
	js, err := jetstream.New(conn)
	return link{timers, conn, js}, err
}
