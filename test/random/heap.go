package random

import "slices"

func collect() *stmt { return effect("perform_gc()", func(*frame, []value) {}) }

// escape puts x in a global of the preamble, so that it must really be on the heap.
func escape(global string, x *expr) *stmt { return effect(global+" = $", func(*frame, []value) {}, x) }

// young returns a value of t that is likely to have been allocated just now.
func (g *generator) young(t *typ) *expr {
	if t == stringType {
		return binary("+", g.construct(t, 0), g.text(0), "")
	}
	return g.construct(t, 1)
}

// link stores a new value in an object that is only just older, where a write barrier is almost
// needless. Then it allocates, when nothing else refers to the value.
func (g *generator) link() *stmt {
	held := oneOf(g, stringType, g.pairOf(i32Type, i64Type), g.someType())
	spare, item := g.let(g.construct(held, 0)), g.latest()
	if g.oneIn(2) {
		spare = sequence(spare, escape("litter", g.young(stringType)))
	}
	declaration, holder := g.let(g.structLiteral(g.pairOf(i32Type, held), []*expr{g.fixed(1), item})), g.latest()
	target := field(holder, 1)
	store := assign(target, g.young(held))
	if g.oneIn(2) {
		renew := assign(item, g.young(held))
		other := oneOf(g, g.mark(), assign(item, g.expr(held, 0)))
		if g.oneIn(2) {
			renew, other = other, renew
		}
		store = sequence(branch(testOf(g.relation()), renew, other), assign(target, item))
	}
	g.scope = slices.DeleteFunc(slices.Clone(g.scope), func(v *variable) bool { return v.name == item.text })
	return sequence(spare, declaration, escape("kept", holder), store, escape("litter", g.young(g.pairOf(i32Type, i64Type))))
}
