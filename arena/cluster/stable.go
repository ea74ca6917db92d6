package cluster

// The bots that a worker has fetched and built.

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/pigarena/pigarena/arena"
	"github.com/pigarena/pigarena/bots"
	"github.com/pigarena/pigarena/protocol"
	"github.com/pigarena/pigarena/results"
)

const (
	// maxKept bounds the bots and tables in memory. Files and builds stay in the cache.
	maxKept = 2 * results.MaxBots
	// retryAfter is when a bot that could not be had is tried again.
	retryAfter = 30 * time.Second
)

type stable struct {
	*shift
	mu   sync.Mutex
	kept map[botOrder]*stall
}

type stall struct {
	sync.Mutex
	entrant arena.Entrant
	policy  []byte
	err     error
	at      time.Time // zero until it has been prepared
	started bool
}

// entrants also gives the order's assignment its policies. An error hands the order back.
func (s *stable) entrants(ctx context.Context, o *order) ([]arena.Entrant, error) {
	entrants := make([]arena.Entrant, len(o.Bots))
	for i, bot := range o.Bots {
		entry := &o.Assignment.Bots[i]
		var err error
		if entrants[i], entry.Policy, err = s.get(ctx, o, bot); err != nil {
			return nil, fmt.Errorf("%s: %w", entry.Name, err)
		}
		entrants[i].Name = entry.Name
	}
	return entrants, nil
}

func (s *stable) get(ctx context.Context, o *order, bot botOrder) (arena.Entrant, []byte, error) {
	s.mu.Lock()
	if s.kept == nil || len(s.kept) > maxKept {
		s.kept = map[botOrder]*stall{}
	}
	if s.kept[bot] == nil {
		s.kept[bot] = &stall{}
	}
	st := s.kept[bot]
	s.mu.Unlock()

	st.Lock()
	defer st.Unlock()
	if st.at.IsZero() || (st.err != nil && time.Since(st.at) > retryAfter) {
		st.err, st.at = s.prepare(ctx, bot, st), time.Now()
	}
	level := st.entrant.Source.Sandbox
	switch {
	case st.err != nil || st.policy != nil:
		return arena.Entrant{}, st.policy, st.err
	case o.Confined && level != "" && level != results.SandboxFull && level != results.SandboxBasic:
		return arena.Entrant{}, nil, errors.New("the organiser requires the sandbox, and this worker would run the bot without")
	case o.Assignment.Batch != nil && !st.started:
		// The bot was admitted on some machine. If it cannot even start on this one, it is not to blame.
		player, err := st.entrant.Launcher.Launch(ctx, protocol.Hello{Rules: o.Assignment.Settings.Rules}, o.Assignment.Settings.Limits)
		if err != nil {
			return arena.Entrant{}, nil, fmt.Errorf("on this worker it %w", err)
		}
		player.Close()
		st.started = true
	}
	return st.entrant, nil, nil
}

func (s *stable) prepare(ctx context.Context, bot botOrder, st *stall) (err error) {
	spec := bots.Spec{Name: "it", House: bot.House, Command: bot.Command}
	switch {
	case bot.Policy != "":
		if st.policy, err = s.link.get(ctx, filesBucket, bot.Policy); err == nil && hashOf(st.policy) != bot.Policy {
			err = errors.New("its table does not match its hash")
		}
		return err
	case bot.Discreet && s.Discreet == nil:
		return errors.New("this worker cannot keep a bot anonymous")
	case bot.Command != "":
		spec.Dir, err = s.placeCommand(bot)
	case bot.House == "":
		spec.Path, err = bots.Receive(bot.Files, s.Options, func() ([]byte, error) { return s.link.get(ctx, filesBucket, bot.Files) })
	}
	if err != nil {
		return err
	}
	options := s.Options
	if options.NeedTools = true; bot.Command != "" {
		options.Sandbox = bots.SandboxAuto // its owner has allowed them
	}
	opened, err := bots.Open(ctx, []bots.Spec{spec}, options)
	if err != nil {
		return err
	}
	if st.entrant = opened[0]; bot.Discreet {
		st.entrant.Launcher = s.Discreet(st.entrant.Launcher)
	}
	return nil
}

// placeCommand returns where a cmd: line runs: in the organiser's folder if this machine has it, and otherwise here.
func (s *stable) placeCommand(bot botOrder) (dir string, err error) {
	if !s.AllowCommands {
		return "", errors.New("it is a cmd: bot, and this worker was not started with --allow-commands")
	}
	if info, err := os.Stat(bot.Dir); err == nil && info.IsDir() {
		dir = bot.Dir
	}
	return dir, nil
}
