package kit

import (
	"cmp"
	"context"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/net/netutil"
)

const maxConnections = 2000

// Routes are by their patterns.
type Routes map[string]http.HandlerFunc

// Handler serves them all.
func (all Routes) Handler() http.Handler {
	mux := http.NewServeMux()
	for pattern, handler := range all {
		mux.Handle(pattern, handler)
	}
	return mux
}

// A Guard keeps other sites out: by a name of theirs that points here, or by a page of theirs that sends requests.
type Guard struct {
	Hosts  []string // the names that the server answers to, besides localhost and bare addresses
	Origin string   // if set, that of a proxy in front of it, which need not pass its own name on
}

// Around returns a handler that lets only the server's own requests through.
func (g Guard) Around(next http.Handler) http.Handler {
	protection := http.NewCrossOriginProtection()
	if g.Origin != "" {
		_ = protection.AddTrustedOrigin(g.Origin) // one that is malformed stays untrusted
	}
	return protection.Handler(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		host := strings.ToLower((&url.URL{Host: r.Host}).Hostname())
		_, notAddress := netip.ParseAddr(host)
		own := []string{"", g.Origin, "http://" + strings.ToLower(r.Host), "https://" + strings.ToLower(r.Host)}
		switch {
		case notAddress != nil && host != "localhost" && !slices.Contains(g.Hosts, host):
			Fail(w, http.StatusForbidden,
				errors.New("this server does not answer to that name: use the address that it printed"))
		case !slices.Contains(own, strings.ToLower(r.Header.Get("Origin"))):
			Fail(w, http.StatusForbidden, errors.New("requests from other sites are refused"))
		default:
			w.Header().Set("X-Content-Type-Options", "nosniff")
			w.Header().Set("X-Frame-Options", "DENY")
			w.Header().Set("Referrer-Policy", "same-origin")
			w.Header().Set("Cache-Control", "no-cache")
			next.ServeHTTP(w, r)
		}
	}))
}

// Listen returns a listener and its URL, and makes the names in that the server's own.
func (g *Guard) Listen(address string) (net.Listener, string, error) {
	listener, err := net.Listen("tcp", address)
	if failed, ok := errors.AsType[*net.OpError](err); ok {
		err = failed.Err // without the address again
	}
	if err != nil {
		return nil, "", err
	}
	host, _, _ := net.SplitHostPort(address) // Listen has read it
	bound := listener.Addr().(*net.TCPAddr)
	if machine, err := os.Hostname(); err == nil && !bound.IP.IsLoopback() {
		g.Hosts = append(g.Hosts, strings.ToLower(machine), strings.ToLower(machine)+".local")
		if bound.IP.IsUnspecified() {
			host = machine
		}
	}
	g.Hosts = append(g.Hosts, strings.ToLower(host))
	url := "http://" + net.JoinHostPort(cmp.Or(host, "localhost"), strconv.Itoa(bound.Port)) + "/"
	return netutil.LimitListener(listener, maxConnections), url, nil
}

// Serve answers until ctx ends. A request has so long to arrive.
func Serve(ctx context.Context, listener net.Listener, handler http.Handler, arrival time.Duration) error {
	server := &http.Server{
		Handler: handler, BaseContext: func(net.Listener) context.Context { return ctx },
		ReadHeaderTimeout: 10 * time.Second, ReadTimeout: arrival, WriteTimeout: 3 * time.Minute,
		IdleTimeout: 30 * time.Second, MaxHeaderBytes: 32 << 10, ErrorLog: log.New(quiet{os.Stderr}, "", 0),
	}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })() // Serve reports any trouble
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// quiet drops the line that each port scan would cost.
type quiet struct{ io.Writer }

func (q quiet) Write(line []byte) (int, error) {
	if strings.HasPrefix(string(line), "http: TLS handshake error") {
		return len(line), nil
	}
	return q.Writer.Write(line)
}
