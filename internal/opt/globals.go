package opt

import (
	"slices"

	"quartz/internal/ir"
)

// foldGlobals turns globals that are never written into constants, and drops the writes to those that
// are never read. A reference stays in its global even then, since that keeps its object alive.
func foldGlobals(p *program) {
	read, written := make([]bool, p.globalCount), make([]bool, p.globalCount)
	for _, f := range p.Funcs {
		for _, g := range p.facts[f.ID].read {
			read[g.ID] = true
		}
		for _, g := range p.facts[f.ID].written {
			written[g.ID] = true
		}
	}
	isConstant := func(g *ir.Global) bool { return !written[g.ID] }
	isUnused := func(g *ir.Global) bool { return !read[g.ID] && g.Type != ir.Ref }
	p.inParallel(p.Funcs, func(_ *editor, i int) {
		f := p.Funcs[i]
		facts := &p.facts[f.ID]
		if !slices.ContainsFunc(facts.read, isConstant) && !slices.ContainsFunc(facts.written, isUnused) {
			return
		}
		for _, b := range f.Blocks {
			b.Values = slices.DeleteFunc(b.Values, func(v *ir.Value) bool {
				if g, _ := v.Aux.(*ir.Global); v.Op == ir.GlobalGet && isConstant(g) {
					becomeInitialValue(v, g)
				}
				return v.Op == ir.GlobalSet && isUnused(v.Aux.(*ir.Global))
			})
		}
		facts.collectReferences(f)
		facts.stale = true
	})
}

func becomeInitialValue(v *ir.Value, g *ir.Global) {
	switch {
	case g.Data == nil:
		v.Reset(ir.Const)
		v.Int = g.Init
	case g.Type == ir.Ref:
		v.Reset(ir.DataAddr)
		v.Aux = g.Data
	}
}
