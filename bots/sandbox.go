package bots

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"

	"github.com/pigarena/pigarena/bots/internal/build"
	"github.com/pigarena/pigarena/bots/internal/confine"
	"github.com/pigarena/pigarena/bots/internal/fspath"
	"github.com/pigarena/pigarena/bots/internal/process"
	"github.com/pigarena/pigarena/results"
)

// Sandbox says whether bots that are given as a file or folder run confined.
type Sandbox string

// The choices. The empty Sandbox means SandboxAuto.
const (
	// SandboxAuto uses the best level that works, and warns if that is none.
	SandboxAuto Sandbox = "auto"
	// SandboxRequire refuses to open a bot that would run unconfined.
	SandboxRequire Sandbox = "require"
	// SandboxOff is for your own code.
	SandboxOff Sandbox = "off"
)

// levels are what users are told of each method.
var levels = map[confine.Method]results.Confinement{
	confine.None: results.SandboxNone, confine.NoNamespaces: results.SandboxBasic,
	confine.UserNamespace: results.SandboxFull, confine.Namespaces: results.SandboxFull,
}

// ErrUnconfined is SandboxRequire's refusal.
var ErrUnconfined = errors.New("the sandbox is required")

// sandbox finds out how the specs can be confined, by trying.
func (o Options) sandbox(ctx context.Context, specs []Spec) (build.Sandbox, error) {
	var sandbox build.Sandbox
	for _, path := range o.AllowRead {
		sandbox.Shared = append(sandbox.Shared, fspath.Resolve(path))
	}
	for _, spec := range specs {
		if spec.Command != "" && o.Sandbox == SandboxRequire {
			return sandbox, fmt.Errorf("%w, but %s is a cmd: bot, which runs unconfined: enter it as a file or folder",
				ErrUnconfined, spec.Name)
		}
		// A contestant's link must not close its target, such as /usr/lib, to everybody else.
		if spec.Path != "" && !spec.isContestantsLink() {
			sandbox.Secrets = append(sandbox.Secrets, fspath.Resolve(spec.Path))
		}
	}
	if !slices.Contains([]Sandbox{"", SandboxAuto, SandboxRequire, SandboxOff}, o.Sandbox) {
		return sandbox, fmt.Errorf("unknown sandbox %q: use auto, require or off", o.Sandbox)
	}
	if o.Sandbox == SandboxOff || o.ListOnly || !slices.ContainsFunc(specs, func(s Spec) bool { return s.Path != "" }) {
		return sandbox, nil
	}
	for _, path := range append([]string{o.Cache}, o.Secrets...) {
		sandbox.Secrets = append(sandbox.Secrets, fspath.Resolve(path))
	}
	method, why, err := process.BestMethod(ctx)
	sandbox.Method = method
	if err != nil || method != confine.None {
		return sandbox, err
	}
	lack := fmt.Sprintf("there is none on %s/%s; a graded contest belongs on Linux", runtime.GOOS, runtime.GOARCH)
	if why != nil {
		lack = fmt.Sprintf("it does not work here (%v); "+
			"a graded contest needs Linux 5.13 or later, with Landlock enabled", why)
	}
	if o.Sandbox == SandboxRequire {
		return sandbox, fmt.Errorf("%w, but %s", ErrUnconfined, lack)
	}
	o.remark("", "bots run WITHOUT A SANDBOX, and can read your files and use the network: "+lack, "")
	return sandbox, nil
}
