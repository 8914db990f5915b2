package random

import (
	"strconv"
	"strings"
)

// A pattern binds its variables as it matches.
type pattern struct {
	text    string
	matches func(*frame, value) bool
}

var wildcard = pattern{"_", func(*frame, value) bool { return true }}

func (v *variable) pattern() pattern {
	return pattern{v.name, func(f *frame, x value) bool {
		f.bind(v, x)
		return true
	}}
}

func (t *typ) variantPattern(tag int, payload pattern) pattern {
	return pattern{t.spell(tag, payload.text), func(f *frame, x value) bool {
		return x.(variant).tag == tag && payload.matches(f, x.(variant).payload)
	}}
}

func literalPattern(text string, wanted value) pattern {
	return pattern{text, func(_ *frame, x value) bool { return x == wanted }}
}

func (t *typ) integerPattern(x uint64) pattern { return literalPattern(t.digits(t.wrap(x)), t.wrap(x)) }

func isMatchable(t *typ) bool { return t.isSum() || t.kind == integerKind || t == stringType }

// pattern returns one that may fail to match, if t has such, and declares its variables.
func (g *generator) pattern(t *typ) pattern {
	switch {
	case t.kind == integerKind:
		return t.integerPattern(oneOf(g, g.Uint64N(8), g.edge(t)))
	case t == stringType:
		text := oneOf(g, "", "a", "ab", "quartz")
		return literalPattern(strconv.Quote(text), text)
	case !t.isSum():
		return g.declare(t, false).pattern()
	}
	tag := g.IntN(len(t.parts))
	if payload := t.parts[tag]; payload != nil && payload.kind != integerKind && g.oneIn(3) {
		return t.variantPattern(tag, g.pattern(payload))
	}
	return g.bindingPattern(t, tag)
}

// bindingPattern matches a whole variant.
func (g *generator) bindingPattern(t *typ, tag int) pattern {
	if t.parts[tag] == nil {
		return t.variantPattern(tag, wildcard)
	}
	return t.variantPattern(tag, g.declare(t.parts[tag], false).pattern())
}

func (g *generator) subject(depth int) *expr {
	if x := g.operand((*typ).isSum); x != nil && !g.oneIn(3) {
		return x
	}
	t := g.someType()
	switch {
	case !isMatchable(t):
		return nil
	case t.kind == integerKind && !g.oneIn(4):
		return plus(masked(opaque(g.expr(t, depth)), 7), g.IntN(4)-1)
	}
	return g.expr(t, depth)
}

// An arm of a match gives a value, or a flow if the match is a statement.
type arm struct {
	pattern
	body string
	run  func(*frame) value
}

// arms covers every value of t. body is called with an arm's variables in scope.
func (g *generator) arms(t *typ, body func(*arm)) (arms []arm) {
	add := func(pattern func() pattern) {
		defer g.nested()()
		a := arm{pattern: pattern()}
		body(&a)
		arms = append(arms, a)
	}
	if t.isSum() && g.oneIn(2) {
		for _, tag := range g.Perm(len(t.parts)) {
			add(func() pattern { return g.bindingPattern(t, tag) })
		}
		return arms
	}
	if t.kind == integerKind && g.oneIn(2) { // enough for a jump table
		lowest := oneOf(g, 0, 0, 2, g.edge(t))
		for _, i := range g.Perm(8)[:6] {
			add(func() pattern { return t.integerPattern(lowest + uint64(i)) })
		}
	}
	for range 1 + g.IntN(3) {
		add(func() pattern { return g.pattern(t) })
	}
	add(func() pattern { return wildcard })
	return arms
}

func (a arm) String() string { return a.text + " => " + a.body }

func runMatch(f *frame, subject *expr, arms []arm) value {
	x, i := subject.eval(f), 0
	for !arms[i].matches(f, x) {
		i++
	}
	return arms[i].run(f)
}

func (g *generator) matchValue(t *typ, depth int) *expr {
	subject := g.subject(depth)
	if subject == nil {
		return nil
	}
	arms := g.arms(subject.typ, func(a *arm) {
		e := g.expr(t, depth/2)
		a.body, a.run = e.text, e.eval
	})
	text := "(match " + subject.text + " { " + list(arms, arm.String) + " })"
	return &expr{text: text, typ: t, eval: func(f *frame) value { return runMatch(f, subject, arms) }}
}

func (g *generator) match(subject *expr, body func() *stmt) *stmt {
	arms := g.arms(subject.typ, func(a *arm) {
		s := body()
		a.body, a.run = s.braced(), func(f *frame) value { return s.run(f) }
	})
	text := "match " + subject.text + " " + braced(strings.Join(each(arms, arm.String), "\n"))
	return &stmt{text, func(f *frame) flow { return runMatch(f, subject, arms).(flow) }}
}
