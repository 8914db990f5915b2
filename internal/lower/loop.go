package lower

import (
	"quartz/internal/ir"
	"quartz/internal/syntax"
	"quartz/internal/types"
)

// loopTargets are where `continue` and `break` go.
type loopTargets struct{ next, exit *ir.Block }

// repeat builds a loop. head leaves to exit when there are no more rounds; step ends each round.
func (f *function) repeat(head func(exit *ir.Block), body, step func()) {
	outer, top := f.loop, f.fn.NewBlock()
	f.loop = loopTargets{f.fn.NewBlock(), f.fn.NewBlock()}
	f.continueAt(top)
	head(f.loop.exit)
	body()
	f.continueAt(f.loop.next)
	step()
	f.jump(top)
	f.block, f.loop = f.loop.exit, outer
}

// count runs body for start, start + 1, ... . Before each round, advance turns the counter into
// the round's position or leaves to exit.
func (f *function) count(t *types.Type, start *ir.Value, advance func(counter *ir.Value, exit *ir.Block) *ir.Value, body func(position *ir.Value)) {
	counter := f.newVariable(t)
	f.set(counter, value{start})
	var position *ir.Value
	f.repeat(
		func(exit *ir.Block) { position = advance(f.get(counter)[0], exit) },
		func() { body(position) },
		func() { f.set(counter, value{f.binary(ir.Add, position, f.constant(position.Type, 1))}) })
}

func (f *function) while(s *syntax.While) {
	f.repeat(func(exit *ir.Block) { f.test(s.Pattern, s.Cond, exit) }, func() { f.statements(s.Body) }, func() {})
}

func (f *function) forLoop(s *syntax.For) {
	if bounds, ok := syntax.Unparen(s.Over).(*syntax.Binary); ok && bounds.Op == syntax.Range {
		f.forRange(s, bounds)
		return
	}
	t, collection := f.typeOf(s.Over), f.expr(s.Over)
	switch {
	case t.Kind == types.Never:
	case f.isLibraryType(t, "vec"):
		f.eachElement(t, collection[0], func(index *ir.Value, element value) {
			if len(s.Vars) == 2 {
				f.bind(s.Vars[0], f.basic(types.I32), value{index})
			}
			f.bind(s.Vars[len(s.Vars)-1], t.Args[0], element)
			f.statements(s.Body)
		})
	default:
		f.forMap(s, t, collection)
	}
}

func (f *function) forRange(s *syntax.For, bounds *syntax.Binary) {
	t := f.operandType(bounds)
	start, end := f.exprAs(bounds.X, t), f.exprAs(bounds.Y, t)
	if t.Kind == types.Never {
		return
	}
	f.count(t, start[0], func(counter *ir.Value, exit *ir.Block) *ir.Value {
		f.require(f.less(t, value{counter}, end), exit)
		return counter
	}, func(position *ir.Value) {
		f.bind(s.Vars[0], t, value{position})
		f.statements(s.Body)
	})
}

// eachElement walks a vector, whose length and buffer the body may change.
func (f *function) eachElement(t *types.Type, vec *ir.Value, body func(index *ir.Value, element value)) {
	f.count(f.basic(types.I32), f.i32(0), func(counter *ir.Value, exit *ir.Block) *ir.Value {
		f.require(f.compare(ir.LtS, counter, f.vecField(t, vec, vecLength)), exit)
		return counter
	}, func(index *ir.Value) {
		body(index, f.loadElement(t.Args[0], f.elementAddress(t.Args[0], f.vecField(t, vec, vecData), index)))
	})
}

func (f *function) forMap(s *syntax.For, t *types.Type, m value) {
	loop := f.callLibrary("map::start_loop", t.Args, m)
	f.count(f.basic(types.I32), f.i32(0), func(counter *ir.Value, exit *ir.Block) *ir.Value {
		position := f.callLibrary("map::next_position", t.Args, m, loop, value{counter})[0]
		f.require(f.compare(ir.LeS, f.i32(0), position), exit)
		return position
	}, func(position *ir.Value) {
		for i, read := range []string{"map::key_at", "map::value_at"}[:len(s.Vars)] {
			f.bind(s.Vars[i], t.Args[i], f.callLibrary(read, t.Args, m, value{position}))
		}
		f.statements(s.Body)
	})
}
