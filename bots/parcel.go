package bots

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"path/filepath"

	"github.com/pigarena/pigarena/bots/internal/build"
)

// Pack returns the files of a file or folder bot, for Receive on another machine.
// They come from Open's snapshot while that lasts. After that, it fails if they no
// longer have the hash that Open gave.
func Pack(path, hash string) ([]byte, error) {
	for _, place := range append(build.Snapshots(hash), path) {
		var parcel bytes.Buffer
		// Another tournament may remove its snapshot meanwhile, or a bot have written in it.
		if source, err := build.Inspect(place); err == nil && source.Hash == hash && source.Pack(&parcel) == nil {
			return parcel.Bytes(), nil
		}
	}
	return nil, fmt.Errorf("the bot %s has changed since the run began: restore it", path)
}

// Receive returns the path of the bot with that hash in the options' cache. If
// it is not there yet, fetch must return what Pack did.
func Receive(hash string, options Options, fetch func() ([]byte, error)) (string, error) {
	if _, err := hex.DecodeString(hash); err != nil || hash == "" {
		return "", fmt.Errorf("%.80q is no bot's hash", hash)
	}
	return build.Receive(filepath.Join(cacheDir(options.Cache), "received", hash), hash, fetch)
}
