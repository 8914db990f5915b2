// Package countdown makes an optimised program interruptible. The program counts down the work that
// it does, and each time the count runs out it calls the host, which may end it.
//
// A flag that another thread sets would be cheaper, but Go cannot stop running WebAssembly for its
// own collector, so that thread might never run. The call lets it.
package countdown

import (
	"quartz/internal/abi"
	"quartz/internal/ir"
)

// Work is counted in operations of the IR, roughly.
const (
	workPerPoll = 4 << 20 // about a millisecond
	// maxUncounted is the most work that a function leaves for its callers to count. Without a limit,
	// calls could multiply it beyond any patience with no loop or recursion at all.
	maxUncounted = 2000
	bytesPerWork = 4 // as a shift, for copying and filling memory
)

type inserter struct {
	count     *ir.Global
	poll      *ir.Func
	stash     *ir.Data
	uncounted map[*ir.Func]int // for the functions that have been visited
	active    map[*ir.Func]bool
	recursive map[*ir.Func]bool
}

// Insert adds the checks to the output of the optimiser.
func Insert(p *ir.Program) {
	in := &inserter{
		count: &ir.Global{ID: int32(len(p.Globals)), Name: "countdown#", Type: ir.I64, Init: workPerPoll},
		poll: &ir.Func{
			ID: int32(len(p.Funcs)), Name: "poll#",
			Import: &ir.Import{Module: abi.RuntimeModule, Name: "poll"},
		},
		stash:     &ir.Data{Scratch: abi.SlotSize},
		uncounted: map[*ir.Func]int{}, active: map[*ir.Func]bool{}, recursive: map[*ir.Func]bool{},
	}
	for _, f := range p.Funcs {
		in.visit(f)
	}
	p.Globals, p.Funcs = append(p.Globals, in.count), append(p.Funcs, in.poll)
}

// visit adds the checks to f and its callees, and returns the work that f's callers count for it.
func (in *inserter) visit(f *ir.Func) int {
	if in.active[f] {
		in.recursive[f] = true
		return 0
	}
	if work, done := in.uncounted[f]; done || f.Import != nil {
		return work
	}
	in.active[f] = true
	nest, work := f.Dominators().Loops(), map[*ir.Loop]int{}
	for _, b := range f.Blocks {
		work[nest.Of(b)] += in.weigh(f, b)
	}
	delete(in.active, f)

	for _, b := range f.Blocks {
		in.chargeCopies(f, b)
	}
	for _, loop := range nest.Loops {
		in.checkLoop(f, loop, work[loop])
	}
	in.uncounted[f] = work[nil]
	if in.recursive[f] || work[nil] > maxUncounted {
		in.uncounted[f] = 0
		in.checkEntry(f, work[nil])
	}
	f.RemoveUnreachable()
	f.RenumberBlocks()
	f.KeepValues(func(*ir.Value) bool { return true })
	return in.uncounted[f]
}

func (in *inserter) weigh(f *ir.Func, b *ir.Block) int {
	work := 1 + len(b.Values)
	for _, v := range b.Values {
		switch v.Op {
		case ir.Call:
			work += in.visit(v.Aux.(*ir.Func))
		case ir.CallIndirect: // it may lead back here
			in.recursive[f] = true
		}
	}
	return work
}

// A cursor appends values to a block.
type cursor struct {
	*ir.Func
	block *ir.Block
}

func (c cursor) emit(op ir.Op, t ir.Type, aux any, args ...*ir.Value) *ir.Value {
	v := c.NewValue(op, t, args...)
	v.Aux = aux
	return c.block.Append(v)
}

func (c cursor) constant(t ir.Type, n int) *ir.Value {
	v := c.emit(ir.Const, t, nil)
	v.Int = int64(n)
	return v
}

func (in *inserter) charge(c cursor, work *ir.Value) (left *ir.Value) {
	left = c.emit(ir.Sub, ir.I64, nil, c.emit(ir.GlobalGet, ir.I64, in.count), work)
	c.emit(ir.GlobalSet, ir.Void, in.count, left)
	return left
}

// chargeCopies counts the operations whose work depends on an operand. The next check sees it.
func (in *inserter) chargeCopies(f *ir.Func, b *ir.Block) {
	c, values := cursor{f, b}, b.Values
	b.Values = make([]*ir.Value, 0, len(values))
	for _, v := range values {
		if b.Append(v); v.Op == ir.MemCopy || v.Op == ir.MemFill {
			in.charge(c, c.emit(ir.ConvertU, ir.I64, nil, c.emit(ir.ShrU, ir.I32, nil, v.Args[2], c.constant(ir.I32, bytesPerWork))))
		}
	}
}

// check puts a check after the first keep values of b. It returns the rest of b, and an unfinished
// block for when the count has run out.
func (in *inserter) check(f *ir.Func, b *ir.Block, keep, work int) (rest *ir.Block, expired cursor) {
	rest, expired = f.NewBlock(), cursor{f, f.NewBlock()}
	rest.Cold, expired.block.Cold = b.Cold, true
	rest.Insert(0, b.Values[keep:]...)
	b.Values = b.Values[:keep:keep]
	b.MoveExit(rest)
	c := cursor{f, b}
	left := in.charge(c, c.constant(ir.I64, work))
	b.BranchTo(c.emit(ir.LtS, ir.I32, nil, left, c.constant(ir.I64, 0)), expired.block, rest)
	return rest, expired
}

func (in *inserter) callHost(c cursor) {
	c.emit(ir.GlobalSet, ir.Void, in.count, c.constant(ir.I64, workPerPoll))
	c.emit(ir.Call, ir.Void, in.poll)
}

func (in *inserter) checkEntry(f *ir.Func, work int) {
	entry, keep := f.Blocks[0], 0
	for i, v := range entry.Values {
		if v.Op == ir.Param {
			keep = i + 1
		}
	}
	rest, expired := in.check(f, entry, keep, work)
	in.callHost(expired)
	expired.block.JumpTo(rest)
}

// checkLoop checks at the start of each round, which begins again after a call of the host.
func (in *inserter) checkLoop(f *ir.Func, loop *ir.Loop, work int) {
	phis := loop.Header.Phis()
	_, expired := in.check(f, loop.Header, len(phis), work)
	in.restart(expired, loop.Header, phis)
}

// restart calls the host and enters header with these values for its phis. They wait in memory: if
// they were live across the call, wazero would spill them in every round.
func (in *inserter) restart(c cursor, header *ir.Block, values []*ir.Value) {
	in.stash.Scratch = max(in.stash.Scratch, len(values)*abi.SlotSize)
	stash := c.emit(ir.DataAddr, ir.Ref, in.stash)
	for i, v := range values {
		c.emit(ir.Store, ir.Void, nil, stash, v).Int = int64(i * abi.SlotSize)
	}
	in.callHost(c)
	for i, phi := range header.Phis() {
		again := c.emit(ir.Load, phi.Type, nil, stash)
		again.Int, phi.Args = int64(i*abi.SlotSize), append(phi.Args, again)
	}
	c.block.JumpTo(header)
}
