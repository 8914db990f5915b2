package types

import (
	"strings"

	"quartz/internal/syntax"
)

// takesFormat reports whether fn is `format`, `println` or one of their kin.
func takesFormat(fn *Func) bool {
	return inLibrary(fn.File) && fn.Variadic && fn.Params[0] == stringType
}

// checkFormat warns of values that a literal format was meant to show, and does not. Spare holes
// pass, as they are the only way to write `{}`.
func (c *checker) checkFormat(format syntax.Expr, values []syntax.Expr) {
	literal, ok := syntax.Unparen(format).(*syntax.StringLit)
	if !ok {
		return
	}
	holes := 0
	for _, _, rest, found := CutHole(literal.Value); found; _, _, rest, found = CutHole(rest) {
		holes++
	}
	if holes < len(values) {
		p := c.warnf(values[holes].Range(), "this value is never shown, as the format has %s", count(holes, "hole"))
		p.hint("a hole is `{}`, or has a spec as in `{:>8}`, `{:.2}` or `{:x}`; any other text stays as it is")
	} else if name := c.variableInBraces(literal.Value); name != "" && holes == 0 {
		c.warnf(literal.Span, "`{%s}` is not a hole, and is shown as it is", name).
			hint("write `{}`, and pass `%s` after the format", name)
	}
}

// variableInBraces returns a local variable that format names as in `{x}` or `{x:.2}`, or "".
func (c *checker) variableInBraces(format string) string {
	for _, piece := range strings.Split(format, "{")[1:] {
		inside, _, closed := strings.Cut(piece, "}")
		if name, spec, hasSpec := strings.Cut(inside, ":"); closed && c.visible[name] != nil && (!hasSpec || spec == "?" || isSpec(spec)) {
			return name
		}
	}
	return ""
}

// CutHole splits a format around its first `{}` or `{:spec}`.
func CutHole(format string) (before, spec, after string, found bool) {
	for start := range len(format) {
		if format[start] != '{' {
			continue
		}
		length := strings.IndexAny(format[start+1:], "{}")
		if length < 0 {
			break
		}
		inside, end := format[start+1:start+1+length], start+1+length
		if spec, hasSpec := strings.CutPrefix(inside, ":"); format[end] == '}' && (inside == "" || hasSpec && isSpec(spec)) {
			return format[:start], spec, format[end+1:], true
		}
	}
	return format, "", "", false
}

// isSpec reports whether s is `[[fill]align][+][#][0][width][.precision][type]`, and not empty.
func isSpec(s string) bool {
	const aligns, maxDigits = "<^>", 4
	rest := s
	accept := func(set string, most int) bool {
		n := min(len(rest)-len(strings.TrimLeft(rest, set)), most)
		rest = rest[n:]
		return n > 0
	}
	if len(rest) > 1 && rest[0] < 0x80 && strings.IndexByte(aligns, rest[1]) >= 0 {
		rest = rest[1:]
	}
	for _, flag := range []string{aligns, "+", "#", "0"} {
		accept(flag, 1)
	}
	accept("0123456789", maxDigits)
	if accept(".", 1) && !accept("0123456789", maxDigits) {
		return false
	}
	accept("xXboe", 1)
	return s != "" && rest == ""
}
