package types

import (
	"slices"
	"strings"
)

// checkImplementation checks that block holds exactly the methods of its interface.
func (c *checker) checkImplementation(block *Module) {
	iface := block.Interface
	if block.Self.IsDynamic() {
		c.errorf(block.Span, "`%s` cannot implement an interface: it is not a concrete type", block.Self)
		return
	}
	for _, earlier := range c.family(block.Name).implementing[iface] {
		if earlier == block {
			break
		}
		if overlap(earlier, block) {
			c.errorf(block.Span, "`%s` implements `%s` twice", block.Name, iface.Name).see(earlier, "first here")
			return
		}
	}
	if c.isBuiltinBound(iface) {
		c.checkProtocol(block)
		return
	}
	var missing, signatures []string
	for _, method := range iface.Methods {
		if fn, ok := named(block.Members, nil, method.Name).(*Func); !ok {
			missing, signatures = append(missing, method.Name), append(signatures, method.Signature())
		} else if method.IsMethod() && !sameMethodType(c.resolveFunc(fn), method) {
			c.errorf(fn.Span, "`%s` does not have the signature that `%s` asks for", fn.Name, iface.Name).
				see(method, "asked for here").hint("write `%s`", method.Signature())
		}
	}
	if len(missing) > 0 && !c.syntaxErrorIn(block.Syntax.Span) && !c.syntaxErrorIn(iface.Syntax.Range()) {
		c.errorf(block.Span, "`%s` lacks %s of the interface `%s`", block.Name, listOf(missing), iface.Name).
			hint("add %s", listOf(signatures))
	}
	for _, member := range block.Members {
		if d := member.Declared(); named(iface.Methods, nil, d.Name) == nil {
			c.suggest(c.errorf(d.Span, "`%s` is not a method of the interface `%s`", d.Name, iface.Name), d.Name, slices.Values(missing)).
				hint("move it to a block of its own, `module %s { ... }`", block.Self)
		}
	}
}

func sameMethodType(fn, method *Func) bool {
	same := func(a, b *Type) bool { return a == b || a.Kind == Invalid || b.Kind == Invalid }
	return fn.IsMethod() && len(fn.Syntax.TypeParams) == 0 && fn.Variadic == method.Variadic &&
		slices.EqualFunc(fn.Params[1:], method.Params[1:], same) && same(fn.Result, method.Result)
}

func (c *checker) checkProtocol(block *Module) {
	bound := block.Interface
	signature := c.protocolSignature(bound, block.Self.String())
	fn, ok := named(block.Members, nil, c.protocolName(bound)).(*Func)
	switch {
	case !inLibrary(block.File) && (block.Self.Decl == nil || block.Self.Decl == c.vecDecl):
		c.errorf(block.Span, "`%s` cannot be implemented for the built-in type `%s`", bound.Name, block.Name).
			hint("wrap the value in a struct of your own")
	case !ok:
		c.errorf(block.Span, "`%s` lacks `%s` of `%s`", block.Name, c.protocolName(bound), bound.Name).hint("add `%s`", signature)
	case !fitsProtocol(c.resolveFunc(fn)) && fn.Result.Kind != Invalid && !slices.Contains(fn.Params, invalidType):
		c.errorf(fn.Span, "`%s` does not have the signature that `%s` asks for", fn.Name, bound.Name).hint("write `%s`", signature)
	}
}

// Signature returns the head of the function as it is written, on one line.
func (f *Func) Signature() string {
	params := make([]string, len(f.Params))
	for i, param := range f.Syntax.Params {
		params[i] = param.Name.Text
		if param.Variadic {
			params[i] = ".." + params[i]
		}
		if param.Type != nil {
			params[i] += ": " + f.Params[i].String()
		}
	}
	text := "fun " + f.Name
	if own := f.TypeParams[len(f.blockParams()):]; len(own) > 0 {
		text += "[" + typeList(meanings(own)) + "]"
	}
	text += "(" + strings.Join(params, ", ") + ")"
	if f.Result.Kind != Nil {
		text += ": " + f.Result.String()
	}
	return text
}
