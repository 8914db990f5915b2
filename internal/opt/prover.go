package opt

import (
	"math"

	"quartz/internal/ir"
)

// An interval holds the signed values from low to high.
type interval struct{ low, high int64 }

var (
	anyI32      = interval{math.MinInt32, math.MaxInt32}
	nonNegative = interval{0, math.MaxInt32}
)

func (a interval) union(b interval) interval { return interval{min(a.low, b.low), max(a.high, b.high)} }

// orAll returns a if it fits an I32, since otherwise the value may have wrapped around to anything.
func (a interval) orAll() interval {
	if a.low < math.MinInt32 || a.high > math.MaxInt32 {
		return anyI32
	}
	return a
}

// combine returns the range of an I32 operation. For one that may wrap around, that exceeds anyI32.
func combine(op ir.Op, a, b interval) interval {
	shift, isShift := b.low&31, b.low == b.high
	switch {
	case op == ir.Add:
		return interval{a.low + b.low, a.high + b.high}
	case op == ir.Sub:
		return interval{a.low - b.high, a.high - b.low}
	case op == ir.Mul:
		p, q, r, s := a.low*b.low, a.low*b.high, a.high*b.low, a.high*b.high
		return interval{min(p, q, r, s), max(p, q, r, s)}
	case op == ir.Shl && isShift:
		return interval{a.low << shift, a.high << shift}
	case op == ir.ShrS && isShift, op == ir.ShrU && isShift && a.low >= 0:
		return interval{a.low >> shift, a.high >> shift}
	case op == ir.ShrU && isShift && shift > 0:
		return interval{0, math.MaxUint32 >> shift}
	case op == ir.And && b.low >= 0, op == ir.RemU && b.low >= 0:
		return interval{0, b.high}
	case op == ir.And && a.low >= 0, (op == ir.ShrS || op == ir.ShrU || op == ir.RemS) && a.low >= 0:
		return interval{0, a.high}
	case op == ir.RemS && b.low >= 0:
		return interval{-b.high, b.high}
	case op == ir.DivS && b.low > 0, op == ir.DivU && a.low >= 0 && b.low > 0:
		return interval{min(a.low/b.low, 0), max(a.high/b.low, 0)}
	case (op == ir.Or || op == ir.Xor) && a.low >= 0 && b.low >= 0:
		return interval{0, min(a.high+b.high, math.MaxInt32)}
	}
	return anyI32
}

// A prover answers questions about I32 values during a preorder walk of the dominator tree.
type prover struct {
	editor *editor
	tree   *ir.DomTree
	block  *ir.Block
	zero   *ir.Value
	latest []int32 // by value: the index of its newest fact, or 0
	facts  []fact
}

// A fact about a value holds in the blocks that from dominates.
type fact struct {
	from     *ir.Block
	previous int32
	span     interval  // all that is known of its range
	limit    *ir.Value // if not nil, it is at most limit + slack
	slack    int64
	unsigned bool // the comparison with limit is
}

func newProver(e *editor) *prover {
	return &prover{editor: e, tree: e.dominators(), zero: e.number(ir.I32, 0)}
}

func (p *prover) forgetAll() {
	p.latest, p.facts = zeroed(p.latest, p.editor.ValueCount()), append(p.facts[:0], fact{span: anyI32})
}

// newest returns the newest fact about v that holds here. Those it skips will never hold again.
func (p *prover) newest(v *ir.Value) int32 {
	if v.Op == ir.Const {
		return 0
	}
	i := p.latest[v.ID]
	for i != 0 && !p.tree.Dominates(p.facts[i].from, p.block) {
		i = p.facts[i].previous
	}
	p.latest[v.ID] = i
	return i
}

func (p *prover) bounds(v *ir.Value) interval {
	if v.Op == ir.Const {
		return interval{v.Int, v.Int}
	}
	return p.facts[p.newest(v)].span
}

// record adds f to what is known of v. A contradiction, which means that the code never runs, is ignored.
func (p *prover) record(v *ir.Value, f fact) {
	known := p.bounds(v)
	f.span = interval{max(f.span.low, known.low), min(f.span.high, known.high)}
	if v.Op != ir.Const && f.span.low <= f.span.high && (f.span != known || f.limit != nil) {
		f.from, f.previous = p.block, p.newest(v)
		p.latest[v.ID], p.facts = int32(len(p.facts)), append(p.facts, f)
	}
}

func (p *prover) narrow(v *ir.Value, span interval) { p.record(v, fact{span: span}) }

// assumeAtMost notes that x <= y + slack.
func (p *prover) assumeAtMost(x, y *ir.Value, slack int64) {
	f := fact{span: interval{math.MinInt32, p.bounds(y).high + slack}, slack: slack}
	if y.Op != ir.Const {
		f.limit = y
	}
	p.record(x, f)
	p.narrow(y, interval{p.bounds(x).low - slack, math.MaxInt32})
	if base, n, exact := p.asSum(x); exact && n > 0 {
		p.assumeAtMost(base, y, slack-n)
	}
}

func slackOf(op ir.Op) int64 { return -boolBits(op == ir.LtS || op == ir.LtU) }

// assume notes that the comparison op of x with y is true.
func (p *prover) assume(op ir.Op, x, y *ir.Value) {
	switch op {
	case ir.Eq:
		p.assumeAtMost(x, y, 0)
		p.assumeAtMost(y, x, 0)
	case ir.Ne:
		p.assumeDifferent(x, y)
		p.assumeDifferent(y, x)
	case ir.LtU, ir.LeU:
		if p.bounds(y).low < 0 {
			p.record(x, fact{span: anyI32, limit: y, slack: slackOf(op), unsigned: true})
			return
		}
		p.narrow(x, nonNegative)
		fallthrough
	default:
		p.assumeAtMost(x, y, slackOf(op))
	}
}

func (p *prover) assumeDifferent(x, y *ir.Value) {
	if a, b := p.bounds(x), p.bounds(y); a.high <= b.low {
		p.assumeAtMost(x, y, -1)
	}
}

// holds reports whether the comparison op of x with y is certainly true.
func (p *prover) holds(op ir.Op, x, y *ir.Value) bool {
	const depth = 3
	switch op {
	case ir.Eq:
		return p.atMost(x, y, 0, 1) && p.atMost(y, x, 0, 1)
	case ir.Ne:
		return p.atMost(x, y, -1, 1) || p.atMost(y, x, -1, 1)
	case ir.LtU, ir.LeU:
		if p.anyLimit(x, func(f *fact) bool { return f.unsigned && f.limit == y && f.slack <= slackOf(op) }) {
			return true
		}
		if p.bounds(x).low < 0 {
			return false
		}
	}
	return p.atMost(x, y, slackOf(op), depth)
}

// anyLimit reports whether test holds for one of the newest facts that relate v to another value.
func (p *prover) anyLimit(v *ir.Value, test func(*fact) bool) bool {
	const maxFacts = 6
	i := p.newest(v)
	for n := 0; i != 0 && n < maxFacts; i, n = p.facts[i].previous, n+1 {
		if f := &p.facts[i]; f.limit != nil && test(f) {
			return true
		}
	}
	return false
}

// asSum writes v as base + n, and tells whether that sum is known not to wrap around.
func (p *prover) asSum(v *ir.Value) (base *ir.Value, n int64, exact bool) {
	if !hasConstant(v, ir.Add) {
		return v, 0, false
	}
	base, n = v.Args[0], v.Args[1].Int
	before, after := p.bounds(base), p.bounds(v)
	forwards, backwards := interval{before.low + n, before.high + n}, interval{after.low - n, after.high - n}
	return base, n, forwards == forwards.orAll() || backwards == backwards.orAll()
}

// atMost reports whether x <= y + slack is certain, by at most depth steps of reasoning.
func (p *prover) atMost(x, y *ir.Value, slack int64, depth int) bool {
	if x == y {
		return slack >= 0
	}
	if p.bounds(x).high <= p.bounds(y).low+slack {
		return true
	}
	if depth == 0 {
		return false
	}
	if p.anyLimit(x, func(f *fact) bool { return !f.unsigned && p.atMost(f.limit, y, slack-f.slack, depth-1) }) {
		return true
	}
	if base, n, exact := p.asSum(x); exact && p.atMost(base, y, slack-n, depth-1) {
		return true
	}
	base, n, exact := p.asSum(y)
	return exact && p.atMost(x, base, slack+n, depth-1)
}
