// Package codegen turns IR into a WebAssembly module.
//
// The whole program is surveyed first: which functions may collect (collect.go), and where
// everything lives (program.go, layout.go). Then each function goes through these steps, on its own:
//
//	roots.go     decides which references are saved on the shadow stack, and where
//	select.go    expands each value into instructions over virtual registers
//	stackify.go  nests those into expressions, so that most values stay on the operand stack
//	locals.go    gives locals to the registers that remain
//	control.go   arranges the blocks as structured control flow
package codegen

import (
	"runtime"
	"sync"
	"sync/atomic"

	"quartz/internal/ir"
	"quartz/internal/wasm"
)

// Options configures Generate.
type Options struct {
	Debug bool // names and call positions
}

// valuesPerWorker is about the least work that repays starting a goroutine.
const valuesPerWorker = 2000

// Generate compiles a program that has been through the optimiser, at any level, and leaves it
// unchanged. The same program always gives the same module.
func Generate(source *ir.Program, options Options) *wasm.Module {
	p := newProgram(source, options)
	results := p.compileAll()
	largestFrame := 0
	for _, result := range results {
		largestFrame = max(largestFrame, result.frameSize)
	}
	for i, result := range results {
		for _, at := range result.largestFrameUses {
			p.module.Funcs[i].Body[at] = i32(largestFrame)
		}
	}
	return p.module
}

// A compiled is what is left to do for a function once all others are compiled too.
type compiled struct {
	frameSize        int
	largestFrameUses []int // the instructions that stand for ir.LargestFrame
}

func (p *program) compileAll() []compiled {
	results := make([]compiled, len(p.defined))
	var next atomic.Int64
	work := func() {
		var scratch buffers
		for i := next.Add(1) - 1; i < int64(len(results)); i = next.Add(1) - 1 {
			results[i] = p.compile(p.defined[i], &p.module.Funcs[i], &scratch)
		}
	}
	// A panic is handed to the caller's goroutine, which can report it as an internal error.
	var group sync.WaitGroup
	var failure atomic.Pointer[any]
	for range min(runtime.GOMAXPROCS(0)-1, p.valueCount/valuesPerWorker) {
		group.Go(func() {
			defer func() {
				if cause := recover(); cause != nil {
					failure.Store(&cause)
				}
			}()
			work()
		})
	}
	work()
	group.Wait()
	if cause := failure.Load(); cause != nil {
		panic(*cause)
	}
	return results
}

func (p *program) compile(source *funcInfo, out *wasm.Func, scratch *buffers) compiled {
	f := newFunction(p, source, scratch)
	plan := planRoots(f)
	stackify(f, selectInstructions(f, plan))
	assignLocals(f)
	uses := f.finish(arrange(f), out)
	return compiled{frameSize: plan.deepest * slotSize, largestFrameUses: uses}
}
