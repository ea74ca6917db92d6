package build

import (
	"bytes"
	"context"
	"errors"
	"os/exec"
	"sync"
	"time"

	"github.com/pigarena/pigarena/bots/internal/lang"
	"github.com/pigarena/pigarena/bots/internal/process"
)

// toolchain finds each language's tools once.
func (b *Builder) toolchain(ctx context.Context, language *lang.Language) (lang.Toolchain, error) {
	once := sync.OnceValues(func() (lang.Toolchain, error) { return b.find(ctx, language.Probe) })
	first, _ := b.toolchains.LoadOrStore(language, once)
	return first.(func() (lang.Toolchain, error))()
}

func (b *Builder) find(ctx context.Context, p lang.Probe) (lang.Toolchain, error) {
	for _, folder := range b.Sandbox.Shared {
		if p.Offered != nil {
			p.Names = append(p.Offered(folder), p.Names...)
		}
	}
	for _, name := range p.Names {
		found, err := exec.LookPath(name)
		if err != nil {
			continue
		}
		var out, log bytes.Buffer
		command := process.Command{Args: append([]string{found}, p.Args...)}
		err = process.Run(ctx, command, 30*time.Second, &out, &log)
		if err != nil && !isProgramError(err) {
			return lang.Toolchain{}, err
		}
		if out.Len() == 0 {
			out = log // Java describes itself on standard error
		}
		if t := p.Read(found, out.String()); err == nil && t.Path != "" {
			return t, nil
		}
	}
	fault := unfit("install "+p.Install+" and put it on the PATH", "needs %s, which was not found", p.Names[0])
	return lang.Toolchain{}, noTools{fault}
}

// ErrNoTools matches the fault of a bot whose language is not installed.
var ErrNoTools = errors.New("the language is not installed")

type noTools struct{ error }

func (e noTools) Unwrap() []error { return []error{e.error, ErrNoTools} }

// isProgramError tells a program's failure from the machine's.
func isProgramError(err error) bool {
	return errors.Is(err, process.ErrTimeout) || errors.As(err, new(*process.Failure)) ||
		errors.As(err, new(*process.Unstartable))
}
