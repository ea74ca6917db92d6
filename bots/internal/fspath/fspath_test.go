package fspath_test

import (
	"path/filepath"
	"testing"

	"github.com/pigarena/pigarena/bots/internal/fspath"
)

func TestWithinGoesByWholeNames(t *testing.T) {
	for _, c := range []struct {
		path, folder string
		want         bool
	}{{"/a/b", "/a", true}, {"/a", "/a", true}, {"/a", "/", true}, {"/ab", "/a", false}, {"/a", "/a/b", false}} {
		if got := fspath.Within(filepath.FromSlash(c.path), filepath.FromSlash(c.folder)); got != c.want {
			t.Errorf("Within(%q, %q) = %t", c.path, c.folder, got)
		}
	}
}
