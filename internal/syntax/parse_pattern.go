package syntax

// pattern parses `base { "?" } [ "or" pattern ]`.
func (p *parser) pattern() Pattern {
	outer, start := p.enter(), p.start
	pattern := p.basePattern()
	for p.accept(tQuestion) {
		pattern = &SomePattern{p.node(start), pattern}
		p.link()
	}
	if p.accept(tOr) {
		err := p.pattern()
		pattern = &OrPattern{p.node(start), pattern, err}
	}
	p.leave(outer)
	return pattern
}

func (p *parser) basePattern() Pattern {
	start := p.start
	switch p.tok {
	case tUnderscore:
		return p.variable()
	case tName:
		return p.namePattern()
	case tInt, tFloat, tByte, tString, tTrue, tFalse, tNil:
		value := p.literal()
		return &LiteralPattern{p.node(start), value}
	case tMinus:
		if p.next(); p.tok != tInt && p.tok != tFloat {
			p.expected("a number")
			break
		}
		number := p.literal()
		value := &Unary{p.node(start), Neg, number}
		return &LiteralPattern{p.node(start), value}
	case tLParen:
		inner := p.patternInParens()
		return &ParenPattern{p.node(start), inner}
	default:
		if p.tok.isKeyword() && p.isMisusedKeyword() {
			return p.variable()
		}
		p.expected("a name or a pattern")
	}
	return &BadPattern{p.node(start)}
}

// variable parses a name or `_`.
func (p *parser) variable() Pattern {
	start := p.start
	if p.accept(tUnderscore) {
		return &Wildcard{p.node(start)}
	}
	return p.binding(p.ident("a name for the variable"))
}

func (p *parser) binding(name Ident) Pattern {
	return p.bindings.add(Binding{p.node(name.Span.Start), name})
}

// namePattern parses a binding or a variant.
func (p *parser) namePattern() Pattern {
	name := p.takeIdent()
	start := name.Span.Start
	if p.tok != tColonColon && p.tok != tLBracket && p.tok != tLParen {
		return p.binding(name)
	}
	path, isPath := p.pathFrom(name).(*Path)
	if !isPath {
		p.fail(name.Span, "a variant is written with its enum: "+quoted("Enum::"+name.Text)).Hint = variantHint(name.Text)
	}
	var payload Pattern
	if p.tok == tLParen {
		payload = p.patternInParens()
	}
	if !isPath {
		return &BadPattern{p.node(start)}
	}
	return &VariantPattern{p.node(start), path, payload}
}

func (p *parser) patternInParens() Pattern {
	g := p.openGroup(tLParen, p.start)
	inner := p.pattern()
	p.closeParen(&g)
	return inner
}
