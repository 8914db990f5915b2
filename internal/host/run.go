package host

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync/atomic"
	"time"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/sys"
)

// flushExport writes out what a Quartz program has printed but still holds.
const flushExport = "quartz_flush"

// stopTime is how long an interrupted program has to reach a system call, where it stops.
const stopTime = 50 * time.Millisecond

// ErrInterrupted is the error of a run that Process.Interrupt or its context ended. The program may
// still be running, in a read or in a loop without checks, so the caller must exit.
var ErrInterrupted = errors.New("interrupted")

// A Process is what one run of a module is given.
type Process struct {
	Entry          string   // the export to call; "_start" if empty
	Args           []string // the program's name first
	Env            []string // each "name=value"
	Dir            string   // the working directory; "" gives no access to files
	Grants         []string // more folders that the program may use
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Interrupt      <-chan struct{}
}

// An instance is the host's side of one run.
type instance struct {
	stderr       io.Writer
	preopens     []*preopen
	renameTarget *preopen // where the second path of the current rename starts, if elsewhere
	failure      error    // why the current system call failed, where wazero can only say EIO
	interrupted  atomic.Bool
	owner        any             // of an Embedded
	caller       context.Context // its end stops the program
}

type instanceKey struct{}

func instanceOf(ctx context.Context) *instance { return ctx.Value(instanceKey{}).(*instance) }

// Run runs the module in a fresh instance and returns its exit status. A trap is reported on the
// process's Stderr, with status 1; an error means that the program could not start.
func (m *Module) Run(ctx context.Context, p Process) (status int, err error) {
	p.Entry = cmp.Or(p.Entry, "_start")
	if m.compiled.ExportedFunctions()[p.Entry] == nil {
		return 0, fmt.Errorf("the module exports no function %s to start from", p.Entry)
	}
	e, err := m.Embed(ctx, p)
	if err != nil {
		return 0, err
	}
	outcome := e.instance.call(e.Context, e.Module, p)
	if errors.Is(outcome, ErrInterrupted) {
		e.Flush()
		e.folders.close()
		return 0, ErrInterrupted
	}
	return e.instance.exitStatus(e.Context, e.Module, outcome), e.Close()
}

func (in *instance) config(p Process) wazero.ModuleConfig {
	config := wazero.NewModuleConfig().WithName("").WithStartFunctions().WithArgs(p.Args...).
		WithStdin(p.Stdin).WithStdout(in.stream(p.Stdout)).WithStderr(in.stream(p.Stderr)).
		WithFSConfig(mount(in.preopens)).
		WithSysWalltime().WithSysNanotime().WithNanosleep(in.sleep).WithRandSource(rand.Reader)
	for _, variable := range p.Env {
		if name, value, _ := strings.Cut(variable, "="); name != "" {
			config = config.WithEnv(name, value)
		}
	}
	return config
}

// call runs the entry point until it ends or is interrupted.
func (in *instance) call(ctx context.Context, module api.Module, p Process) error {
	done := make(chan error, 1)
	go func() {
		_, err := module.ExportedFunction(p.Entry).Call(ctx)
		done <- err
	}()
	select {
	case err := <-done:
		if err == nil || ctx.Err() == nil {
			return err
		}
		return ErrInterrupted
	case <-ctx.Done():
	case <-p.Interrupt:
	}
	in.interrupted.Store(true)
	select {
	case <-done:
	case <-time.After(stopTime):
	}
	return ErrInterrupted
}

func (in *instance) exitStatus(ctx context.Context, module api.Module, outcome error) int {
	if outcome == nil {
		return 0
	}
	if exit, ok := errors.AsType[*sys.ExitError](outcome); ok {
		return int(exit.ExitCode())
	}
	isQuartz := flush(ctx, module)
	fmt.Fprintln(in.stderr, "panic:", describeTrap(outcome, isQuartz))
	return 1
}

// flush reports whether the module is a Quartz program, whose pending output it writes.
func flush(ctx context.Context, module api.Module) bool {
	export := module.ExportedFunction(flushExport)
	if export != nil {
		_, _ = export.Call(ctx) // the program reports a failed write itself
	}
	return export != nil
}

// describeTrap words an error of wazero, whose kinds differ only in their text.
func describeTrap(trap error, isQuartz bool) string {
	cause, _, _ := strings.Cut(strings.TrimPrefix(trap.Error(), "wasm error: "), "\n")
	switch {
	case cause == "stack overflow":
		return "stack overflow: calls are nested too deeply"
	case cause == "out of bounds memory access" && isQuartz:
		// The shadow stack overflows out of memory; checked code has no other way there.
		return "stack overflow: calls are nested too deeply (or a ptr was used outside memory)"
	}
	return "WebAssembly trap: " + cause
}
