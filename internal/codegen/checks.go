package codegen

import (
	"quartz/internal/ir"
	"quartz/internal/wasm"
)

// A check that fails calls the runtime, either in place or, in fewer bytes, by branching to a
// handler at the end of the function with its site on the stack. A handler's call has no position,
// so there are none with Debug.
const (
	minSharedChecks = 4
	maxSharedChecks = 1000 // wazero's time is quadratic in the branches to one label
)

// A failure is an ir.Failure or badIndex. It is also the label of its handler.
type failure = int

const (
	badIndex     = failure(ir.UninitialisedGlobal) + 1
	failureKinds = badIndex + 1
)

// failures holds the locals in which checks pass values to their handlers.
type failures struct{ index, length, site pinned }

func failureOf(check *ir.Value) failure {
	if check.Op == ir.CheckIndex {
		return badIndex
	}
	return failure(check.Int)
}

func (f *function) hasHandler(kind failure) bool {
	count := f.info.checks[kind]
	return !f.module.Debug && count >= minSharedChecks && count <= maxSharedChecks
}

func (s *selector) check(v *ir.Value) {
	kind, site := failureOf(v), v.Args[len(v.Args)-1]
	if s.hasHandler(kind) {
		s.push(site)
		s.checkFails(v)
		s.emit(op(wasm.BrIf, kind), plain(wasm.Drop))
		return
	}
	// wazero lays out an else arm that does not rejoin after all that follows it, so with the
	// failure there, a check that passes takes no jump.
	if kind == badIndex {
		s.push(v.Args[:2]...)
		s.emit(plain(wasm.I32LtU), plain(wasm.If), plain(wasm.Else), s.fetch(v.Args[0]), s.fetch(v.Args[1]))
	} else {
		s.checkFails(v)
		s.selected = append(negate(s.selected), plain(wasm.If), plain(wasm.Else), i32(kind))
	}
	s.emit(s.fetch(site))
	s.selected = append(s.fail(s.selected, kind, v.Pos), plain(wasm.End))
}

// checkFails pushes whether a check fails.
func (s *selector) checkFails(v *ir.Value) {
	switch {
	case v.Op == ir.CheckIndex:
		s.push(v.Args[0])
		s.emit(op(wasm.LocalTee, s.pin(&s.failures.index)))
		s.push(v.Args[1])
		s.emit(op(wasm.LocalTee, s.pin(&s.failures.length)), plain(wasm.I32GeU))
	case v.Args[0].Type == ir.I64:
		s.testZero(v.Args[0])
	default:
		s.condition(v.Args[0], v.Block)
		s.selected = negate(s.selected)
	}
}

// fail calls the runtime with the arguments that code leaves on the stack.
func (f *function) fail(code []wasm.Instr, kind failure, pos *ir.Position) []wasm.Instr {
	callee := f.funcs[f.source.Runtime.FailCheck]
	if kind == badIndex {
		callee = f.funcs[f.source.Runtime.FailIndex]
	}
	if callee.takesStack {
		code = append(code, f.emptyStack())
	}
	return append(f.withPosition(code, pos), op(wasm.Call, callee.index), plain(wasm.Unreachable))
}

// handler adds the code that a failed check branches to.
func (f *function) handler(code []wasm.Instr, kind failure) []wasm.Instr {
	site := f.pin(&f.failures.site)
	code = append(code, op(wasm.LocalSet, site))
	if kind == badIndex {
		code = append(code, op(wasm.LocalGet, f.failures.index), op(wasm.LocalGet, f.failures.length))
	} else {
		code = append(code, i32(kind))
	}
	return f.fail(append(code, op(wasm.LocalGet, site)), kind, nil)
}
