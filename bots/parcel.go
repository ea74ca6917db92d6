package bots

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"

	"github.com/pigarena/pigarena/bots/internal/build"
)

// Pack returns the files of a file or folder bot, for Receive on another machine.
// It fails if they no longer have the hash that Open gave.
func Pack(path, hash string) ([]byte, error) {
	source, err := build.Inspect(path)
	if err != nil || source.Hash != hash {
		return nil, fmt.Errorf("the bot %s has changed since the run began: restore it", path)
	}
	var parcel bytes.Buffer
	err = source.Pack(&parcel)
	return parcel.Bytes(), err
}

// Receive returns the path of the bot with that hash in the options' cache. If
// it is not there yet, fetch must return what Pack did.
func Receive(hash string, options Options, fetch func() ([]byte, error)) (string, error) {
	if _, err := hex.DecodeString(hash); err != nil || hash == "" {
		return "", fmt.Errorf("%.80q is no bot's hash", hash)
	}
	received := filepath.Join(cacheDir(options.Cache), "received")
	dir := filepath.Join(received, hash)
	if path, err := build.Unpacked(dir, hash); err == nil {
		return path, nil
	}
	parcel, err := fetch()
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(received, 0o700); err != nil {
		return "", err
	}
	draft, err := os.MkdirTemp(received, "work-")
	if err != nil {
		return "", err
	}
	defer func() { _ = os.RemoveAll(draft) }() // gone already if it was renamed
	if err := build.Unpack(parcel, draft); err != nil {
		return "", err
	}
	// Renaming fails if another worker was first, or if an unconfined bot has changed its copy.
	if os.Rename(draft, dir) != nil {
		if _, err := build.Unpacked(dir, hash); err != nil {
			_, _ = os.RemoveAll(dir), os.Rename(draft, dir)
		}
	}
	return build.Unpacked(dir, hash)
}
