package lower

import (
	"cmp"
	"slices"
	"strings"

	"quartz/internal/abi"
	"quartz/internal/ir"
	"quartz/internal/load"
	"quartz/internal/types"
)

// A boundary is what a program shares with its host.
type boundary struct {
	abi.Module
	types        map[*types.Type]*abi.Type
	imports      map[ir.Import]hostImport
	exported     map[string]bool
	area         *ir.Data
	sweepHandles *routine // what the collector calls; its body is written last
	releaser     *routine // set once the program takes a handle
}

type hostImport struct {
	fn        *ir.Func
	signature *types.Type
}

func newBoundary() boundary {
	return boundary{
		types: map[*types.Type]*abi.Type{}, imports: map[ir.Import]hostImport{}, exported: map[string]bool{},
		area: &ir.Data{Scratch: abi.AreaSize},
	}
}

// systemModules are where the library's functions come from, by the prefix of their names.
var systemModules = [...]struct{ prefix, module string }{{"wasi_", ir.WASI}, {"lab_", LabModule}, {"quartz_", abi.RuntimeModule}}

// systemImport names the host's function behind one of the library's own calls, or is nil.
func systemImport(fn *types.Func) *ir.Import {
	for _, system := range systemModules {
		if name, ok := strings.CutPrefix(fn.Name, system.prefix); ok && fn.File.Origin != load.User {
			return &ir.Import{Module: system.module, Name: name}
		}
	}
	return nil
}

// callDeclared calls a `declare fun`. One in lib/std is imported from its own module, such as std::web.
func (f *function) callDeclared(fn *types.Func, args []value) value {
	if systemImport(fn) != nil {
		return f.call(f.instance(fn, nil), args...)
	}
	name, signature := ir.Import{Module: cmp.Or(fn.Namespace, abi.DefaultModule), Name: fn.Name}, f.signature(fn)
	if fn.File.Origin != load.User {
		name.Module = fn.File.Module
	} else if isReserved(name.Module) || strings.HasPrefix(name.Module, "std::") {
		f.errorAt(&fn.Declaration, "choose another", "the namespace %q belongs to Quartz itself", name.Module)
	}
	imported := f.hostImport(name, signature, nil, func() abi.Func { return f.describe(fn, name.Module, name.Name) })
	if imported.signature != signature {
		f.errorAt(&fn.Declaration, "rename one, or give it a `declare_namespace`", "`%s` is also imported as `%s`", fn.Name, imported.signature)
	}
	f.checkArity(&fn.Declaration, imported.fn)
	return f.callHost(imported.fn, signature, nil, args)
}

func isReserved(name string) bool { return name == "quartz" || strings.HasPrefix(name, "quartz_") }

func (p *program) signature(fn *types.Func) *types.Type {
	return p.checked.Intern(types.Type{Kind: types.Function, Args: append(slices.Clip(fn.Params), fn.Result)})
}

func (p *program) describe(fn *types.Func, module, name string) abi.Func {
	out := abi.Func{Module: module, Name: name, Doc: fn.Syntax.Doc, Type: p.crossing(p.signature(fn))}
	for _, param := range fn.Syntax.Params {
		out.ParamNames = append(out.ParamNames, param.Name.Text)
	}
	return out
}

// hostImport returns the import of that name, which takes the leading values before its arguments.
func (p *program) hostImport(name ir.Import, signature *types.Type, leading []ir.Type, describe func() abi.Func) hostImport {
	imported, known := p.boundary.imports[name]
	if !known {
		params, result := signatureOf(signature)
		fn := p.newFunc(name.Name, append(leading, p.wireTypes(params...)...), p.wireTypes(result))
		if len(fn.Results) > 1 {
			fn.Params, fn.Results = append(fn.Params, ir.Ref), nil
		}
		fn.Import, fn.NoReturn = &name, result.Kind == types.Never
		imported = hostImport{fn, signature}
		p.boundary.imports[name] = imported
		p.boundary.Imports = append(p.boundary.Imports, describe())
	}
	return imported
}

// callHost converts the arguments, calls an import, and converts its result.
func (f *function) callHost(fn *ir.Func, signature *types.Type, wire value, args []value) value {
	params, result := signatureOf(signature)
	for i, t := range params {
		wire = append(wire, f.toHost(t, args[i])...)
	}
	if fn.Import.MayCallBack() {
		f.callLibrary("flush_output", nil) // the host may print too
	}
	results := f.wireTypes(result)
	if len(results) > 1 {
		wire = append(wire, f.resultArea())
	}
	call := f.emitAux(ir.Call, ir.Void, fn, wire...)
	call.Pos, wire = f.position(), nil
	switch {
	case fn.NoReturn:
		f.endBlock(ir.Unreachable, nil)
	case len(results) == 1:
		wire = value{f.emit(ir.Result, results[0], call)}
	case len(results) > 1:
		wire = f.loadResults(results)
	}
	f.keepAlive(args...) // a handle's number does not
	return f.receive([]*types.Type{result}, wire)[0]
}

func (f *function) keepAlive(values ...value) {
	for _, x := range slices.Concat(values...) {
		if x.Type == ir.Ref {
			f.emit(ir.KeepAlive, ir.Void, x)
		}
	}
}

// exportFunc exports a function that has the attribute ffi_export.
func (p *program) exportFunc(fn *types.Func) {
	switch name := fn.Export; {
	case isReserved(name) || name == "memory" || name == "_start" || name == "_initialize":
		p.errorAt(&fn.Declaration, "choose another", "the export name %q belongs to Quartz itself", name)
	case name == "then" && p.options.Web:
		p.errorAt(&fn.Declaration, "choose another", "an export named \"then\" would make JavaScript take the module for a promise")
	case p.boundary.exported[name]:
		p.errorAt(&fn.Declaration, "choose another name for one of them", "two functions are exported as %q", name)
	}
	p.boundary.Exports = append(p.boundary.Exports, p.describe(fn, "", fn.Export))
	exported := p.exportCall(fn.Export, p.signature(fn), nil, func(f *function, _ value, args []value) value {
		return f.invoke(fn, nil, fn.Params, args)
	})
	p.checkArity(&fn.Declaration, exported)
}

// exportCall exports a function that converts its arguments, which follow the leading values, hands
// them to call, and converts the result.
func (p *program) exportCall(name string, signature *types.Type, leading []ir.Type, call func(f *function, leading value, args []value) value) *ir.Func {
	params, result := signatureOf(signature)
	results := p.wireTypes(result)
	if len(results) > 1 {
		results = []ir.Type{ir.Ref}
	}
	return p.exportRaw(name, append(leading, p.wireTypes(params...)...), results, func(f *function, wire value) value {
		v := call(f, wire[:len(leading)], f.receive(params, wire[len(leading):]))
		f.flushEverything() // the host may never call again
		if wire = f.toHost(result, v); len(wire) > 1 {
			return value{f.storeResults(wire)}
		}
		return wire
	})
}

// exportRaw exports a function of machine values, unless the name is exported already.
func (p *program) exportRaw(name string, params, results []ir.Type, body func(f *function, args value) value) *ir.Func {
	fn := &ir.Func{Params: params, Results: results}
	if p.boundary.exported[name] {
		return fn
	}
	p.boundary.exported[name] = true
	fn = p.newFunc(name+"::export", params, results)
	p.out.Exports = append(p.out.Exports, ir.Export{Name: name, Func: fn})
	f, _ := p.begin(&routine{Func: fn})
	f.finish(body(f, slices.Clone(f.block.Values)))
	return fn
}

// exportRuntime exports a function of the runtime that takes one i32.
func (p *program) exportRuntime(name, runtimeName string) {
	results := p.machineTypes(p.libraryFunc(runtimeName).Result)
	p.exportRaw(name, []ir.Type{ir.I32}, results, func(f *function, args value) value {
		return f.callLibrary(runtimeName, nil, args)
	})
}

// sweepHandles is the intrinsic of that name.
func (f *function) sweepHandles(afterTrace value) {
	if f.boundary.sweepHandles == nil {
		f.boundary.sweepHandles = f.newRoutine("sweep_handles", []*types.Type{f.basic(types.Bool)}, f.basic(types.Nil), false)
	}
	f.call(f.boundary.sweepHandles, afterTrace)
}

// finishBoundary runs once all that the program reaches is lowered.
func (p *program) finishBoundary() {
	if p.boundary.sweepHandles != nil {
		f, args := p.begin(p.boundary.sweepHandles)
		if p.boundary.releaser != nil {
			f.call(p.boundary.releaser, args...)
		}
		f.finish(nil)
	}
}

// Boundary describes the program's exports, and the imports that its IR has by now.
func (r *Result) Boundary() *abi.Module {
	described := map[ir.Import]abi.Func{}
	for _, fn := range r.boundary.Imports {
		described[ir.Import{Module: fn.Module, Name: fn.Name}] = fn
	}
	module := &abi.Module{Start: "_start", Exports: r.boundary.Exports}
	if slices.ContainsFunc(r.IR.Exports, func(e ir.Export) bool { return e.Name == "_initialize" }) {
		module.Start = "_initialize"
	}
	for _, fn := range r.IR.Funcs {
		if fn.Import == nil {
			continue
		}
		imported, ok := described[*fn.Import]
		if !ok || fn.Import.Module == ir.WASI {
			imported = abi.Func{Module: fn.Import.Module, Name: fn.Import.Name}
		}
		module.Imports = append(module.Imports, imported)
	}
	return module
}
