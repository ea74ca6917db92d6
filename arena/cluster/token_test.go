package cluster

import (
	"crypto/sha256"
	"net"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestOnlyAWholeTokenParses(t *testing.T) {
	token := Token{Address: "[::1]:4222", Pin: make([]byte, sha256.Size), User: WorkerUser, Password: "sesame"}
	word := token.Encode()
	if got, err := ParseToken(word); err != nil || !cmp.Equal(got, token) {
		t.Errorf("ParseToken gives %+v, %v", got, err)
	}
	wrong := []string{word[len(TokenPrefix):], word + "!", Token{Address: token.Address, Pin: []byte{1}}.Encode(), Token{Address: "portless", Pin: token.Pin}.Encode()}
	for end := range len(word) {
		wrong = append(wrong, word[:end])
	}
	for _, text := range wrong {
		if _, err := ParseToken(text); err == nil {
			t.Errorf("%q parses", text)
		}
	}
}

func TestAnUnreachableHubsPasswordIsNotShown(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = listener.Close() }()
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			_ = conn.Close()
		}
	}()
	address := listener.Addr().String()
	for _, login := range []string{"nats://ann:sesame@", "nats://sesame@", "nats://ann:sesame%zz@", `nats://ann:sesame"@`, "nats://ann:sesame/@"} {
		_, err := Hub{URL: login + address}.connect()
		if err == nil || !strings.Contains(err.Error(), "cannot reach the hub at "+address) || strings.Contains(err.Error(), "sesame") {
			t.Errorf("%s gives %v", login, err)
		}
	}
}

func TestATokenLeadsToOneHostAndPort(t *testing.T) {
	for address, sound := range map[string]bool{
		"hub.example:4222": true, "[fe80::1%eth0]:4222": true,
		":4222": false, "]:2": false, "hub.example:": false, "hub.example:42x2": false, "hub example:4222": false,
		"ann@hub.example:4222": false, "other.example/hub:4222": false, "other.example,hub.example:4222": false,
	} {
		if _, err := ParseToken(Token{Address: address, Pin: make([]byte, sha256.Size)}.Encode()); (err == nil) != sound {
			t.Errorf("the address %q gives %v", address, err)
		}
	}
}
