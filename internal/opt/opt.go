// Package opt turns the IR that lowering gives into small, fast IR for the code generator.
// docs/optimiser.md describes the passes and the rules that they keep.
package opt

import (
	"fmt"

	"quartz/internal/ir"
)

// Options control Optimize.
type Options struct {
	Disabled bool // do only what the code generator needs
	Verify   bool // check the IR after each pass, and panic if it is broken
}

// A pass rewrites one function, and reports whether it changed anything.
type pass struct {
	name string
	run  func(*editor) bool
	then followUp
}

// A followUp is what a pass needs done after it has changed a function.
type followUp uint8

const (
	nothing followUp = iota
	tidying
	simplifying
)

// A stage is one step over the whole program.
type stage func(*program)

// pipeline is the table of passes.
func pipeline(options Options) []stage {
	var (
		promote  = pass{"promote variables", promoteVariables, tidying}
		simplify = pass{"simplify", func(*editor) bool { return true }, simplifying}
		inline   = pass{"inline", inlineCalls, simplifying}
		expand   = pass{"expand", expandHeapOps, simplifying}
		finish   = pass{"finish", finishFunc, nothing}
	)
	if options.Disabled {
		return []stage{prune, everywhere(promote), runtimeFirst(expand), everywhere(finish), prune}
	}
	return []stage{
		prune,
		foldGlobals,
		everywhere(promote, simplify),
		prune,
		summariseEffects,
		bottomUp(simplify, inline, inline),
		prune,
		findRepeated,
		runtimeFirst(expand),
		everywhere(finish),
		prune,
	}
}

// Optimize rewrites p in place. Afterwards p has only reachable functions, globals and blocks, and no
// GetVar, SetVar, Copy, Alloc or Barrier. The same input always gives the same output.
func Optimize(p *ir.Program, options Options) {
	whole := newProgram(p, options)
	for _, stage := range pipeline(options) {
		stage(whole)
	}
}

// run applies passes to the function being edited.
func (e *editor) run(passes ...pass) {
	for _, pass := range passes {
		if !pass.run(e) {
			continue
		}
		if pass.then != nothing {
			e.tidy()
		}
		e.verify(pass.name)
		if pass.then == simplifying && !e.program.Disabled {
			e.simplify()
			e.verify("simplify, after " + pass.name)
		}
	}
}

func (e *editor) verify(after string) {
	if !e.program.Options.Verify {
		return
	}
	if err := e.Verify(); err != nil {
		panic(fmt.Sprintf("broken IR after %s: %v\n%s", after, err, e.Func))
	}
}
