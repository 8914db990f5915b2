package lower

import (
	"quartz/internal/ir"
	"quartz/internal/load"
	"quartz/internal/syntax"
	"quartz/internal/types"
)

// A formatter is a function of the prelude that takes a format and its arguments. When the format
// is a literal, its holes are found now, and the arguments are never boxed.
type formatter struct {
	ending string
	sink   string // the function that takes the text; empty to return it
}

var formatters = map[string]formatter{
	"format":         {},
	"string::format": {},
	"print":          {sink: "print_string"},
	"println":        {sink: "print_string", ending: "\n"},
	"err_print":      {sink: "err_print_string"},
	"err_println":    {sink: "err_print_string", ending: "\n"},
	"panic":          {sink: "panic_with"},
}

func (f *function) constantFormat(e *syntax.Call, fn *types.Func, operands []syntax.Expr) (value, bool) {
	if !fn.Variadic || fn.File.Origin != load.Prelude || e.Spread {
		return nil, false
	}
	how, ok := formatters[qualifiedName(fn)]
	if !ok {
		return nil, false
	}
	var parts []value
	if literal, ok := syntax.Unparen(operands[0]).(*syntax.StringLit); ok {
		parts = f.fillHoles(e, literal.Value, operands[1:], how.ending)
	} else if len(operands) == 1 { // nothing to fill holes with
		parts = append([]value{f.exprAs(operands[0], f.basic(types.String))}, f.literalPart(how.ending)...)
	} else {
		return nil, false
	}
	f.offset = e.Open
	switch how.sink {
	case "":
		return f.concatenate(parts), true
	case "print_string": // buffered, so the parts need not be joined
		for _, part := range parts {
			f.callLibrary(how.sink, nil, part)
		}
		return nil, true
	}
	return f.callLibrary(how.sink, nil, f.concatenate(parts)), true
}

// fillHoles evaluates every argument, and only then turns each into text, as a call would.
func (f *function) fillHoles(e *syntax.Call, format string, operands []syntax.Expr, ending string) []value {
	argTypes, args := make([]*types.Type, len(operands)), make([]value, len(operands))
	for i, operand := range operands {
		argTypes[i], args[i] = f.unboxedArgument(operand)
	}
	f.offset = e.Open
	var parts []value
	for i, arg := range args {
		before, spec, after, found := types.CutHole(format)
		if !found {
			break
		}
		parts, format = append(parts, f.literalPart(before)...), after
		if spec == "" {
			parts = append(parts, f.display(argTypes[i], arg))
		} else {
			parts = append(parts, f.displayWith(argTypes[i], arg, f.stringConstant(spec)))
		}
	}
	return append(parts, f.literalPart(format+ending)...)
}

func (f *function) literalPart(text string) []value {
	if text == "" {
		return nil
	}
	return []value{f.stringConstant(text)}
}

// concatenate joins strings with one allocation.
func (f *function) concatenate(parts []value) value {
	switch len(parts) {
	case 0:
		return f.stringConstant("")
	case 1:
		return parts[0]
	}
	total := f.resize(parts[0][1], ir.I64, false)
	for _, part := range parts[1:] {
		total = f.binary(ir.Add, total, f.resize(part[1], ir.I64, false))
	}
	buffer, length := f.callLibrary("text_buffer", nil, value{total}), value{f.i32(0)}
	for _, part := range parts {
		length = f.callLibrary("put_text", nil, buffer, length, part)
	}
	return f.makeString(buffer[0], length[0])
}
