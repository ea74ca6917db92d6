package web

import (
	"context"
	"io"
	"net"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/pigarena/pigarena/cmd/internal/web/kit"
)

// A site is a server on loopback.
type site struct {
	t    *testing.T
	url  string
	stop func()
}

func open(t *testing.T, s Server) site {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	if s.IdleGame == 0 {
		s.IdleGame = time.Hour
	}
	ctx, cancel := context.WithCancel(t.Context())
	ended := make(chan error)
	go func() { ended <- s.Serve(ctx, listener) }()
	stop := sync.OnceFunc(func() {
		cancel()
		if err := <-ended; err != nil {
			t.Error(err)
		}
	})
	t.Cleanup(stop)
	return site{t, "http://" + listener.Addr().String(), stop}
}

// want sends a request, with headers as names and values, checks the status and returns the body.
func (s site) want(status int, method, path, body string, headers ...string) string {
	s.t.Helper()
	request, err := http.NewRequestWithContext(s.t.Context(), method, s.url+path, strings.NewReader(body))
	if err != nil {
		s.t.Fatal(err)
	}
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		s.t.Fatal(err)
	}
	defer func() { _ = response.Body.Close() }()
	reply, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode != status {
		s.t.Fatalf("%s %s %.200s %.200q: status %d, want %d; %v\n%.300s", method, path, body, headers, response.StatusCode, status, err, reply)
	}
	return string(reply)
}

func wantText(t *testing.T, text, phrase string) {
	t.Helper()
	if !strings.Contains(text, phrase) {
		t.Errorf("%q is not in %.500s", phrase, text)
	}
}

const twoPeople = `{"seats": [{"person": "Ann"}, {"person": "Bo"}]}`

func TestHostMustBeTheServers(t *testing.T) {
	s := open(t, Server{Guard: kit.Guard{Hosts: []string{"projector"}}})
	for _, host := range []string{"localhost:8080", "LOCALHOST", "127.0.0.1", "[::1]:80", "Projector:8080"} {
		s.want(http.StatusOK, http.MethodGet, "/play", "", "Host", host)
	}
	for _, host := range []string{"other.test", "localhost.other.test:8080", "127.0.0.1.other.test", "projector.test"} {
		s.want(http.StatusForbidden, http.MethodGet, "/play", "", "Host", host)
		s.want(http.StatusForbidden, http.MethodPost, "/api/games", twoPeople, "Host", host, "Origin", "http://"+host)
	}
}

func TestOriginMustBeTheServers(t *testing.T) {
	s := open(t, Server{})
	s.want(http.StatusOK, http.MethodPost, "/api/games", twoPeople, "Origin", s.url, "Sec-Fetch-Site", "same-origin")
	s.want(http.StatusOK, http.MethodPost, "/api/games", twoPeople, "Origin", strings.Replace(s.url, "http", "https", 1))
	s.want(http.StatusForbidden, http.MethodPost, "/api/games", twoPeople, "Sec-Fetch-Site", "cross-site")
	for _, origin := range []string{"http://other.test", "null", "http://127.0.0.1", s.url + ".other.test"} {
		s.want(http.StatusForbidden, http.MethodPost, "/api/games", twoPeople, "Origin", origin)
		s.want(http.StatusForbidden, http.MethodGet, "/play", "", "Origin", origin)
	}
}

func TestRequestSizeIsBounded(t *testing.T) {
	s := open(t, Server{})
	padding := strings.Repeat(" ", maxRequest-len(twoPeople))
	s.want(http.StatusOK, http.MethodPost, "/api/games", padding+twoPeople)
	s.want(http.StatusRequestEntityTooLarge, http.MethodPost, "/api/games", padding+" "+twoPeople)
	s.want(http.StatusRequestHeaderFieldsTooLarge, http.MethodHead, "/play", "", "Cookie", strings.Repeat("x", 48<<10))
}

func TestWithoutARecordThereIsOnlyTheGame(t *testing.T) {
	s := open(t, Server{})
	wantText(t, s.want(http.StatusOK, http.MethodGet, "/", ""), "<title>Play Pig</title>")
	for _, path := range []string{"/api/board", "/api/replay", "/server.go", "/assets/play.js", "/play/../pages.go", "/%2e%2e/web/pages.go"} {
		s.want(http.StatusNotFound, http.MethodGet, path, "")
	}
	s.want(http.StatusMethodNotAllowed, http.MethodGet, "/api/games", "")
}

func TestBlankSheetHasAColumnForEachPlayer(t *testing.T) {
	s := open(t, Server{})
	for asked, want := range map[string]int{"2": 2, "6": 6, "": 4, "1": 4, "x": 4, strconv.Itoa(1 << 30): 4} {
		if got := strings.Count(s.want(http.StatusOK, http.MethodGet, "/sheet?players="+asked, ""), ">Turn<"); got != want {
			t.Errorf("players=%s gives %d columns, want %d", asked, got, want)
		}
	}
}
