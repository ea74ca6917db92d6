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
	"github.com/pigarena/pigarena/results"
)

const (
	maxCached  = 2 * results.MaxBots // bounds the bots and policies in memory; files and builds stay in the cache
	retryAfter = 30 * time.Second    // when a bot that could not be had is tried again
)

type cachedBot struct {
	sync.Mutex
	entrant arena.Entrant
	policy  []byte
	err     error
	at      time.Time // zero until it has been prepared
	started bool
}

// entrants also gives the order's assignment its policies. An error hands the order back.
func (s *session) entrants(ctx context.Context, o *order) ([]arena.Entrant, error) {
	entrants := make([]arena.Entrant, len(o.Bots))
	for i, bot := range o.Bots {
		entry := &o.Assignment.Bots[i]
		var err error
		if entrants[i], entry.Policy, err = s.entrant(ctx, o, bot); err != nil {
			return nil, fmt.Errorf("%s: %w", entry.Name, err)
		}
		entrants[i].Name = entry.Name
	}
	return entrants, nil
}

func (s *session) entrant(ctx context.Context, o *order, bot botOrder) (none arena.Entrant, _ []byte, _ error) {
	s.mu.Lock()
	if s.cache == nil || len(s.cache) > maxCached {
		s.cache = map[botOrder]*cachedBot{}
	}
	if s.cache[bot] == nil {
		s.cache[bot] = &cachedBot{}
	}
	c := s.cache[bot]
	s.mu.Unlock()

	c.Lock()
	defer c.Unlock()
	if c.at.IsZero() || (c.err != nil && time.Since(c.at) > retryAfter) {
		c.err, c.at = s.prepare(ctx, bot, c), time.Now()
	}
	level := c.entrant.Source.Sandbox
	switch {
	case c.err != nil || c.policy != nil:
		return none, c.policy, c.err
	case o.Confined && level != "" && level != results.SandboxFull && level != results.SandboxBasic:
		return none, nil, errors.New("the organiser requires the sandbox, and this worker would run the bot without")
	case o.Assignment.Batch != nil && !c.started:
		// The bot was admitted on some machine. If it cannot even start on this one, it is not to blame.
		settings := o.Assignment.Settings
		player, err := c.entrant.Launcher.Launch(ctx, settings.Hello(0), settings.Limits)
		if err != nil {
			return none, nil, fmt.Errorf("on this worker it %w", err)
		}
		player.Close()
		c.started = true
	}
	return c.entrant, nil, nil
}

func (s *session) prepare(ctx context.Context, bot botOrder, c *cachedBot) (err error) {
	spec, options := bots.Spec{Name: "it", House: bot.House, Command: bot.Command}, s.Options
	switch {
	case bot.Policy != "":
		if c.policy, err = s.get(ctx, filesBucket, bot.Policy); err == nil && hashOf(c.policy) != bot.Policy {
			err = errors.New("its policy does not match its hash")
		}
		return err
	case bot.Discreet && s.Discreet == nil:
		return errors.New("this worker cannot keep a bot anonymous")
	case bot.Command != "" && !s.AllowCommands:
		return errors.New("it is a cmd: bot, and this worker was not set to allow commands")
	case bot.Command != "":
		options.Sandbox = bots.SandboxAuto // its owner has allowed them
		if info, err := os.Stat(bot.Dir); err == nil && info.IsDir() {
			spec.Dir = bot.Dir // the organiser's folder, if this machine has it
		}
	case bot.House == "":
		fetch := func() ([]byte, error) { return s.get(ctx, filesBucket, bot.Files) }
		if spec.Path, err = bots.Receive(bot.Files, options, fetch); err != nil {
			return err
		}
	}
	options.NeedTools = true
	opened, err := bots.Open(ctx, []bots.Spec{spec}, options)
	if err != nil {
		return err
	}
	c.entrant = opened[0]
	if bot.Discreet {
		c.entrant.Launcher = s.Discreet(c.entrant.Launcher)
	}
	return nil
}
