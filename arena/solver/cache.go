package solver

import (
	"context"
	"slices"
	"sync"

	"github.com/pigarena/pigarena/arena/pig"
)

// A cache keeps what was worked out for the last few rules, which can take 128 MB each.
type cache[T any] struct {
	mu     sync.Mutex
	recent []*cached[T]
}

type cached[T any] struct {
	key   cacheKey
	done  chan struct{} // closed once value and err are set
	value T
	err   error
}

// A cacheKey is the same for rules that are Equal.
type cacheKey struct {
	rules   pig.Rules
	meaning string
}

// get shares the work between callers, and lets it outlive ctx.
func (c *cache[T]) get(ctx context.Context, rules pig.Rules, work func(pig.Rules) (T, error)) (none T, _ error) {
	const kept = 4
	key := cacheKey{rules, rules.Meaning()}
	key.rules.House = nil
	c.mu.Lock()
	i := slices.IndexFunc(c.recent, func(c *cached[T]) bool { return c.key == key })
	if i < 0 {
		fresh := &cached[T]{key: key, done: make(chan struct{})}
		i, c.recent = 0, append([]*cached[T]{fresh}, c.recent[:min(kept-1, len(c.recent))]...)
		go func() {
			defer close(fresh.done)
			fresh.value, fresh.err = work(rules)
		}()
	}
	found := c.recent[i]
	c.mu.Unlock()
	select {
	case <-found.done:
		return found.value, found.err
	case <-ctx.Done():
		return none, context.Cause(ctx)
	}
}
