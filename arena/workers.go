package arena

import (
	"context"
	"iter"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/pigarena/pigarena/arena/internal/engine"
	"github.com/pigarena/pigarena/protocol"
)

// MaxWorkers is the most batches that can be played at once.
const MaxWorkers = 1024

// defaultWorkers is more than the cores where batches wait for processes on other
// cores: one that has other work when a reply is late does not go to sleep.
func (f *field) defaultWorkers() int {
	const crowd = 32 // past this many batches, their processes' memory matters more
	cores, perCore := runtime.GOMAXPROCS(0), 1
	if engine.CanKeepToACore {
		return cores
	}
	for _, bot := range f.bots {
		if bot.Mode == protocol.Sequential {
			perCore = 4
		} else if bot.Policy == nil {
			perCore = max(perCore, 2)
		}
	}
	return max(cores, min(perCore*cores, crowd))
}

// forEach works through the items concurrently, until the first error.
func forEach[T any](ctx context.Context, workers int, items iter.Seq[T], work func(context.Context, T) error) error {
	group, groupCtx := errgroup.WithContext(ctx)
	// Buffered, so that a worker never waits for the feeder to be scheduled.
	queue := make(chan T, 64)
	for range workers {
		group.Go(func() error {
			for item := range queue {
				if groupCtx.Err() != nil {
					break
				}
				if err := work(groupCtx, item); err != nil {
					return err
				}
			}
			return context.Cause(groupCtx)
		})
	}
	group.Go(func() error {
		defer close(queue)
		for item := range items {
			select {
			case queue <- item:
			case <-groupCtx.Done():
				return context.Cause(groupCtx)
			}
		}
		return nil
	})
	return group.Wait()
}

func indexes(n int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := range n {
			if !yield(i) {
				return
			}
		}
	}
}
