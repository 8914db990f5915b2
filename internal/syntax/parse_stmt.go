package syntax

import "quartz/internal/source"

// block parses the braces of the construct that starts at owner.
func (p *parser) block(owner int32) *Block {
	outer, inHead, mark := p.enter(), p.inHead, p.stmtLists.begin()
	p.inHead = false
	g := p.openGroup(tLBrace, owner)
	for p.moreInBraces(&g) {
		if p.leftFunction() {
			p.unclosed(&g)
			break
		}
		p.recovering = p.recovering && (p.tok == tRParen || p.tok == tRBracket || p.tok == tComma)
		if stmt := p.stmt(); stmt != nil {
			p.stmtLists.push(stmt)
		}
	}
	p.inHead = inHead
	p.leave(outer)
	if g.closer == tEOF {
		return p.badBlock()
	}
	if g.closed {
		p.recovering = false
	} else {
		p.prevEnd = p.start // the cursor is still inside
	}
	return p.blocks.add(Block{p.node(g.open.Start), p.stmtLists.finish(mark)})
}

// badBlock stands for a block that is missing. It holds a BadExpr, so that it is not taken as empty.
func (p *parser) badBlock() *Block {
	bad := &BadExpr{p.node(p.prevEnd)}
	stmt := &ExprStmt{p.node(p.prevEnd), bad}
	return &Block{p.node(p.prevEnd), []Stmt{stmt}}
}

// leftFunction reports whether the current token starts the declaration after an unclosed one.
func (p *parser) leftFunction() bool {
	if p.tok == tAt {
		ahead := p.peek()
		ahead.scan()
		return ahead.lexeme() != "compiler" && p.outdented(p.declStart)
	}
	return p.atDecl() && p.outdented(p.declStart)
}

// stmt parses a statement. It returns nil for text that makes none.
func (p *parser) stmt() Stmt {
	start := p.start
	switch p.tok {
	case tIf:
		return p.ifStmt()
	case tWhile:
		p.next()
		pattern, cond := p.condition()
		body := p.block(start)
		return &While{p.node(start), pattern, cond, body}
	case tFor:
		return p.forStmt()
	case tMatch:
		match := p.match()
		p.accept(tSemicolon)
		return p.exprStmts.add(ExprStmt{p.node(start), match})
	case tAt:
		return p.attributedLet()
	case tLet:
		return p.let(start)
	case tSemicolon:
		p.replace(p.span(), "unnecessary `;`", "")
		p.next()
		return nil
	case tLBrace:
		p.slip(p.span(), "a block cannot stand alone").Hint = "remove the braces, or write `if true { }`"
		p.block(start)
		return nil
	case tElse:
		p.unbalanced = true
		p.fail(p.span(), "this `else` follows no `if` block")
		p.elseBranch(start)
		return nil
	case tName:
		if stmt := p.foreignStmt(); stmt != nil {
			return stmt
		}
	case tRParen, tRBracket, tComma:
		p.unexpected("a statement")
		p.next()
		p.skipStatement(start)
		return nil
	default:
		if p.atDecl() {
			p.unbalanced = true
			p.slip(p.span(), "a declaration cannot stand inside a function").Hint = "move it to the top level; a local function is `let name = fun () { };`"
			outer := p.enter()
			p.decl()
			p.leave(outer)
			return nil
		}
	}
	stmt, base := p.simpleStmt()
	if _, isValue := stmt.(*ExprStmt); isValue && p.tok == tRBrace {
		p.missing(tSemicolon).Hint = "a function gives its result with `return`"
	}
	p.endStatement(start)
	*base = p.node(start)
	return stmt
}

// simpleStmt parses a statement up to its semicolon. The caller fills in the base.
func (p *parser) simpleStmt() (Stmt, *Base) {
	switch {
	case p.accept(tReturn):
		stmt := p.returns.add(Return{})
		if p.tok != tSemicolon && p.tok != tRBrace && p.tok != tComma {
			stmt.Value = p.expr()
		}
		return stmt, &stmt.Base
	case p.accept(tBreak):
		stmt := &Break{}
		return stmt, &stmt.Base
	case p.accept(tContinue):
		stmt := &Continue{}
		return stmt, &stmt.Base
	}
	return p.stmtFrom(p.expr())
}

// stmtFrom finishes the assignment or expression statement that starts with x.
func (p *parser) stmtFrom(x Expr) (Stmt, *Base) {
	switch p.tok {
	case tAssign, tOpAssign:
		stmt := p.assigns.add(Assign{Target: x})
		if p.tok == tOpAssign {
			stmt.Op = p.op
		}
		p.next()
		stmt.Value = p.expr()
		return stmt, &stmt.Base
	case tPlusPlus, tMinus:
		stmt := p.increment(x)
		return stmt, &stmt.Base
	case tColonAssign:
		if name, ok := x.(*Name); ok {
			stmt := p.shortLet(name)
			return stmt, &stmt.Base
		}
	}
	stmt := p.exprStmts.add(ExprStmt{X: x})
	return stmt, &stmt.Base
}

func (p *parser) attributedLet() Stmt {
	start := p.start
	attributes := p.attributeGroups()
	if p.tok != tLet {
		p.slip(source.Span{Start: start, End: p.prevEnd}, "inside a function, only a `let` takes an attribute")
		return nil
	}
	let := p.let(start)
	let.Attributes = attributes
	p.file.AttributedLets = append(p.file.AttributedLets, let)
	return let
}

func (p *parser) let(start int32) *Let {
	p.next()
	p.skipMut()
	let := p.lets.add(Let{Pattern: p.pattern()})
	let.Type, let.Value = p.initialiser()
	p.endStatement(start)
	let.Base = p.node(start)
	return let
}

// initialiser parses `[ ":" type ] "=" expr`.
func (p *parser) initialiser() (t Type, value Expr) {
	if p.accept(tColon) {
		t = p.typ()
	}
	switch {
	case p.tok == tColonAssign:
		p.replace(p.span(), "expected `=`, found `:=`", "=")
		p.next()
	case !p.accept(tAssign):
		if d := p.expected("`=`"); p.tok == tSemicolon {
			d.Hint = "every variable starts with a value"
		}
		return t, &BadExpr{p.node(p.prevEnd)}
	}
	return t, p.expr()
}

// ifStmt parses an else-if chain in a loop, so that its links do not count as nesting.
func (p *parser) ifStmt() Stmt {
	outer, start := p.enter(), p.start
	first := p.ifClause(start)
	for last := first; p.tok == tElse || p.atElif(); {
		if p.tok == tElse && p.peek().tok != tIf {
			last.Else = p.elseBranch(start)
			break
		}
		p.accept(tElse)
		next := p.ifClause(start)
		last.Else, last = next, next
		p.link()
	}
	for link := first; link != nil; link, _ = link.Else.(*If) {
		link.Span.End = p.prevEnd
	}
	p.leave(outer)
	return first
}

func (p *parser) ifClause(owner int32) *If {
	start := p.start
	p.next()
	pattern, cond := p.condition()
	then := p.block(owner)
	return p.ifs.add(If{Base: p.node(start), Pattern: pattern, Cond: cond, Then: then})
}

func (p *parser) elseBranch(owner int32) Stmt {
	if p.next(); p.tok == tIf {
		return p.ifStmt()
	}
	return p.block(owner)
}

// condition parses `[ "let" pattern "=" ] head`.
func (p *parser) condition() (pattern Pattern, cond Expr) {
	if p.tok == tLet && (!p.byIndentation || !p.outdented(p.prevEnd)) {
		p.next()
		pattern = p.pattern()
		p.expect(tAssign)
	}
	cond = p.head()
	if p.tok == tAssign && pattern == nil {
		p.replace(p.span(), "a condition compares with `==`; `=` assigns", "==")
		p.next()
		p.head()
		cond = &BadExpr{p.node(cond.Range().Start)}
	}
	return pattern, cond
}

func (p *parser) forStmt() Stmt {
	start := p.start
	p.next()
	if p.atForeignLoop() {
		return p.foreignLoop(start)
	}
	stmt := &For{Vars: []Pattern{p.variable()}}
	if p.accept(tComma) {
		stmt.Vars = append(stmt.Vars, p.variable())
	}
	if p.expect(tIn) {
		stmt.Over = p.head()
	} else {
		stmt.Over = &BadExpr{p.node(p.prevEnd)}
	}
	stmt.Body = p.block(start)
	stmt.Base = p.node(start)
	return stmt
}

func (p *parser) match() Expr {
	outer, start := p.enter(), p.start
	p.next()
	match := &Match{Subject: p.head()}
	inHead := p.inHead
	p.inHead = false
	for g := p.openGroup(tLBrace, start); p.moreInList(&g); {
		arm := p.arm()
		match.Arms, g.noComma = append(match.Arms, arm), arm.Block != nil
	}
	p.inHead = inHead
	p.leave(outer)
	match.Base = p.node(start)
	return match
}

func (p *parser) arm() *Arm {
	start := p.start
	arm := &Arm{Pattern: p.pattern()}
	switch {
	case !p.armArrow():
		arm.Value = &BadExpr{p.node(p.prevEnd)}
	case p.tok == tLBrace:
		arm.Block = p.block(start)
	case p.tok == tReturn || p.tok == tBreak || p.tok == tContinue:
		arm.Block = p.bareArmStmt(p.start, nil)
	default:
		if arm.Value = p.expr(); p.tok == tAssign || p.tok == tOpAssign {
			arm.Value, arm.Block = nil, p.bareArmStmt(arm.Value.Range().Start, arm.Value)
		}
	}
	arm.Base = p.node(start)
	return arm
}
