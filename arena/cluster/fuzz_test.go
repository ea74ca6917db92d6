package cluster

import (
	"crypto/sha256"
	"encoding/base64"
	"net"
	"net/url"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func checkToken(t *testing.T, text string) {
	t.Helper()
	token, err := ParseToken(text)
	if err != nil {
		if _, always := ParseToken(""); err.Error() != always.Error() || !cmp.Equal(token, Token{}) {
			t.Errorf("the refusal tells of the text: %+v, %v", token, err)
		}
		return
	}
	if again, err := ParseToken(token.Encode()); err != nil || !cmp.Equal(again, token) {
		t.Errorf("%+v comes back as %+v, %v", token, again, err)
	}
	// Connecting makes a URL of the address, and an array of the pin. To the client, commas separate URLs.
	host, port, _ := net.SplitHostPort(token.Address)
	address, err := url.Parse(token.url())
	if err != nil || address.Hostname() != host || address.Port() != port || strings.Contains(host, ",") || len(token.Pin) != sha256.Size {
		t.Errorf("%+v is accepted, but leads to %v, %v", token, address, err)
	}
}

// The second argument is wrapped as a token is, so that the fuzzer gets past the base64.
func FuzzToken(f *testing.F) {
	pin := base64.StdEncoding.EncodeToString(make([]byte, sha256.Size))
	for _, address := range []string{"hub.example:4222", "[fe80::1%eth0]:4222", "192.0.2.1:1", "portless"} {
		f.Add(Token{Address: address, Pin: make([]byte, sha256.Size), User: WorkerUser, Password: "sesame"}.Encode(),
			`{"address":"`+address+`","pin":"`+pin+`","user":"worker","password":"sesame"}`)
	}
	f.Fuzz(func(t *testing.T, text, content string) {
		checkToken(t, text)
		checkToken(t, TokenPrefix+base64.RawURLEncoding.EncodeToString([]byte(content)))
	})
}
