package lower

import (
	"cmp"
	"strings"

	"quartz/internal/ir"
	"quartz/internal/load"
	"quartz/internal/types"
)

// importOf names the host's function behind a `declare fun`.
func importOf(fn *types.Func) *ir.Import {
	if name, ok := strings.CutPrefix(fn.Name, "wasi_"); ok && fn.File.Origin != load.User {
		return &ir.Import{Module: ir.WASI, Name: name}
	}
	if name, ok := strings.CutPrefix(fn.Name, "lab_"); ok && fn.File.Origin != load.User {
		return &ir.Import{Module: LabModule, Name: name}
	}
	return &ir.Import{Module: cmp.Or(fn.Namespace, "env"), Name: fn.Name}
}

// fromHost brings a bool or byte into range, since the host may give any i32.
func (f *function) fromHost(t *types.Type, v value) value {
	switch t.Kind {
	case types.Bool:
		return value{f.isNotZero(v[0])}
	case types.Byte:
		return value{f.wrap(t, v[0])}
	}
	return v
}

// exportFunc exports a function that has the attribute ffi_export.
func (p *program) exportFunc(fn *types.Func) {
	r := p.newRoutine(qualifiedName(fn)+"::export", fn.Params, fn.Result, false)
	p.out.Exports = append(p.out.Exports, ir.Export{Name: fn.Export, Func: r.Func})
	f, args := p.begin(r)
	for i, t := range fn.Params {
		args[i] = f.fromHost(t, args[i])
	}
	result := f.invoke(fn, nil, fn.Params, args)
	f.callLibrary("flush_output", nil)
	f.finish(result)
}
