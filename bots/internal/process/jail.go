package process

import (
	"context"
	"errors"
	"io"
	"sync/atomic"
	"time"

	"github.com/pigarena/pigarena/bots/internal/confine"
)

const (
	inspectionPeriod = 20 * time.Millisecond
	// Every so many inspections also count files, which costs more.
	thoroughEvery = 5
)

// proven is a method that has worked in this process, which may open thousands of bots one at a time.
var proven atomic.Pointer[confine.Method]

// BestMethod returns the best way to confine that really works here. If all that it tried failed, it also returns why.
func BestMethod(ctx context.Context) (best confine.Method, why, err error) {
	for _, method := range confine.Methods() {
		if known := proven.Load(); known != nil && *known == method {
			return method, nil, nil
		}
		jail := &confine.Jail{Method: method, Limits: confine.BotLimits(1 << 30), Probe: true}
		why = Run(ctx, Command{Args: []string{"probe"}, Jail: jail}, time.Minute, io.Discard, io.Discard)
		switch {
		case why == nil:
			proven.Store(&method)
			return method, nil, nil
		case ctx.Err() != nil, errors.Is(why, errShortage) && method == confine.NoNamespaces:
			return confine.None, nil, why // no reason to run unconfined
		}
	}
	return confine.None, why, nil
}

// guard holds a confined process to its limits until it exits.
func (p *Process) guard() {
	ticker := time.NewTicker(inspectionPeriod)
	defer ticker.Stop()
	for n := 1; ; n++ {
		select {
		case <-p.exited:
			return
		case <-ticker.C:
			p.Inspect(n%thoroughEvery == 0)
			p.pauseIfBurning()
		}
	}
}

// Inspect checks a confined process's limits now, and kills it if it breaks one. Only a thorough look covers files.
func (p *Process) Inspect(thorough bool) {
	if p.cell == nil {
		return
	}
	pids := []int{p.cmd.Process.Pid}
	if p.jail.Compiler {
		pids = family(pids[0])
	}
	breach := p.cell.Inspect(pids, thorough)
	p.mu.Lock()
	defer p.mu.Unlock()
	if breach != nil && p.breach == nil && !p.gone { // if it is gone, the id may be another's
		p.breach = breach
		p.group.kill()
	}
}

// Breach returns the limit for which the process was killed, or nil.
func (p *Process) Breach() *confine.Breach {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.breach
}

// A rest is a time in which nothing is asked of a process.
type rest struct {
	resting, paused bool
	// seen is set once an inspection has found the rest, when the CPU time was cpu.
	seen bool
	cpu  time.Duration
}

// Rest says that nothing is asked of the process until Wake. A confined one that
// works on regardless is paused, so that it takes no core from its opponent.
func (p *Process) Rest() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.rest.resting = true
}

// Wake ends a rest.
func (p *Process) Wake() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.rest.paused && !p.gone {
		p.group.resume()
	}
	p.rest = rest{}
}

func (p *Process) pauseIfBurning() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.rest.resting || p.rest.paused || p.gone {
		return
	}
	cpu := p.CPU()
	if !p.rest.seen {
		p.rest.seen, p.rest.cpu = true, cpu
	} else if cpu-p.rest.cpu > inspectionPeriod/4 {
		p.rest.paused = true
		p.group.pause()
	}
}
