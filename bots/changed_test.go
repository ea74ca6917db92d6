package bots_test

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/bots"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

func TestABotThatChangesWhilePlayingStopsTheRunAndIsNotBlamed(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs a shell")
	}
	const script = "#!/bin/sh\necho '{\"type\":\"ready\"}'\nread -r hello\n"
	path := filepath.Join(t.TempDir(), "bot")
	write := func(content string, age time.Duration) {
		if err := errors.Join(os.WriteFile(path, []byte(content), 0o755), os.Chtimes(path, time.Now(), time.Now().Add(-age))); err != nil {
			t.Fatal(err)
		}
	}
	write(script, time.Hour)
	entrants, err := bots.Open(t.Context(), []bots.Spec{{Path: path}}, bots.Options{})
	if err != nil {
		t.Fatal(err)
	}
	launch := func() error {
		player, err := entrants[0].Launcher.Launch(t.Context(), protocol.Hello{Rules: pig.Standard()}, results.NewSettings(pig.Standard(), "seed").Limits)
		if err == nil {
			player.Close()
		}
		return err
	}
	write(script, time.Minute)
	if err := launch(); err != nil {
		t.Errorf("saved again unchanged: %v", err)
	}
	write(strings.Replace(script, "hello", "other", 1), 0)
	if err := launch(); err == nil || errors.As(err, new(*results.Fault)) || !strings.Contains(err.Error(), "has changed") {
		t.Errorf("edited: got %v, want the arena's own error", err)
	}
}
