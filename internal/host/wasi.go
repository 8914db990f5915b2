package host

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"syscall"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental/sys"
	wasi "github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"
)

// WASI's error numbers.
const (
	errnoBadDescriptor = 8
	errnoFault         = 21
	errnoIO            = 29
	errnoNameTooLong   = 37
)

// preciseErrnos are WASI's numbers for the failures that wazero would report as errnoIO.
var preciseErrnos = [...]struct {
	cause  error
	number uint64
}{
	{syscall.EBUSY, 10},
	{syscall.EDQUOT, 19},
	{syscall.EFBIG, 22},
	{syscall.EMFILE, 33},
	{syscall.ENOSPC, 51},
	{syscall.EPIPE, 64},
	{syscall.EXDEV, 75},
}

// stockWASI returns wazero's own system calls. The interpreter yields them without generating any
// machine code, so a module pays only for the ones that it imports.
var stockWASI = sync.OnceValues(func() (wazero.CompiledModule, error) {
	ctx := context.Background()
	return wasi.NewBuilder(wazero.NewRuntimeWithConfig(ctx, wazero.NewRuntimeConfigInterpreter())).Compile(ctx)
})

// A systemCall goes before one of wazero's, which runs only if this one leaves the call unhandled.
type systemCall func(in *instance, memory api.Memory, stack []uint64) (handled bool)

func replacement(name string) systemCall {
	switch name {
	case "fd_prestat_get":
		return (*instance).prestatGet
	case "fd_prestat_dir_name":
		return (*instance).prestatDirName
	case "path_rename":
		return (*instance).pathRename
	}
	return nil
}

// linkWASI provides the functions that the module imports.
func (m *Module) linkWASI(ctx context.Context, options Options) error {
	stock, err := stockWASI()
	if err != nil {
		return err
	}
	definitions := stock.ExportedFunctions()
	builder := m.runtime.NewHostModuleBuilder(wasi.ModuleName)
	for _, imported := range m.compiled.ImportedFunctions() {
		module, name, _ := imported.Import()
		if options.Extension.offers(module, name) || options.function(module, name) != nil {
			continue
		}
		if strings.HasPrefix(module, "std::web") {
			return errors.New("the program uses std::web, which needs a browser; run it with --target web")
		}
		definition := definitions[name]
		if module != wasi.ModuleName || definition == nil {
			return fmt.Errorf("the program needs the host function %s.%s, and only WASI preview 1 is offered", module, name)
		}
		call := wrap(definition.GoFunction().(api.GoModuleFunction), replacement(name))
		builder.NewFunctionBuilder().WithGoModuleFunction(call, definition.ParamTypes(), definition.ResultTypes()).Export(name)
	}
	_, err = builder.Instantiate(ctx)
	return err
}

// wrap adds what all system calls share: precise errors, and stopping once interrupted.
func wrap(stock api.GoModuleFunction, own systemCall) api.GoModuleFunc {
	return func(ctx context.Context, module api.Module, stack []uint64) {
		in := instanceOf(ctx)
		if own == nil || !own(in, module.Memory(), stack) {
			stock.Call(ctx, module, stack)
		}
		if in.failure != nil {
			in.refineErrno(&stack[0])
		}
		in.checkStop()
	}
}

func (in *instance) refineErrno(errno *uint64) {
	for _, precise := range preciseErrnos {
		if *errno == errnoIO && errors.Is(in.failure, precise.cause) {
			*errno = precise.number
		}
	}
	in.failure = nil
}

// errno converts an error for wazero, and keeps it for refineErrno.
func (in *instance) errno(err error) sys.Errno {
	if err == nil {
		return 0
	}
	in.failure = err
	if cause, ok := errors.AsType[syscall.Errno](err); ok {
		err = cause
	}
	return sys.UnwrapOSError(err)
}
