package host

import (
	"context"

	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
)

// An Extension is a module of host functions that take and give only numbers.
type Extension struct {
	Name string
	// Functions find their arguments in the stack, and leave their results there.
	Functions map[string]func(stack []uint64)
	// Watches get the calls in progress, as Options.Frames takes them, whenever the program enters
	// the function of their name. They need Options.Frames.
	Watches map[string]func(offsets []uint32)
}

func (e *Extension) offers(module, name string) bool {
	return e != nil && module == e.Name && e.Functions[name] != nil
}

func (e *Extension) link(ctx context.Context, m *Module) error {
	if e == nil {
		return nil
	}
	builder := m.runtime.NewHostModuleBuilder(e.Name)
	for _, imported := range m.compiled.ImportedFunctions() {
		if module, name, _ := imported.Import(); e.offers(module, name) {
			function := e.Functions[name]
			call := api.GoFunc(func(_ context.Context, stack []uint64) { function(stack) })
			builder.NewFunctionBuilder().WithGoFunction(call, imported.ParamTypes(), imported.ResultTypes()).Export(name)
		}
	}
	_, err := builder.Instantiate(ctx)
	return err
}

func (e *Extension) listener(function string) experimental.FunctionListener {
	if e == nil || e.Watches[function] == nil {
		return nil
	}
	return experimental.FunctionListenerFunc(func(_ context.Context, _ api.Module, _ api.FunctionDefinition, _ []uint64, stack experimental.StackIterator) {
		e.Watches[function](callOffsets(stack))
	})
}
