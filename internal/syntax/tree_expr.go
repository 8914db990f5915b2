package syntax

import "quartz/internal/source"

// An Expr is an expression.
type Expr interface {
	Node
	isExpr()
}

// An Operator is a unary or binary operator.
type Operator uint8

// The operators.
const (
	NoOp Operator = iota
	Add
	Sub
	Mul
	Div
	Rem
	BitAnd
	BitOr
	BitXor
	Shl
	Shr
	Eq
	Ne
	Lt
	Le
	Gt
	Ge
	And   // &&
	Or    // ||
	Range // ..
	Neg
	Not
	BitNot
)

// Expressions and their parts.
type (
	// IntLit is an integer literal. A minus sign before it is a Unary.
	IntLit struct {
		Base
		Value uint64
	}

	// FloatLit is a floating-point literal. Its text has no separators, and is kept so that it is
	// rounded only once, to the type it takes.
	FloatLit struct {
		Base
		Text string
	}

	// ByteLit is `'a'`.
	ByteLit struct {
		Base
		Value byte
	}

	// StringLit is a quoted or backquoted string, with its escapes resolved.
	StringLit struct {
		Base
		Value string
	}

	// BoolLit is `true` or `false`.
	BoolLit struct {
		Base
		Value bool
	}

	// NilLit is `nil`.
	NilLit struct{ Base }

	// Hole is `_`, the absent side of an OrExpr.
	Hole struct{ Base }

	// Name is `name[TypeArgs]`, or `self`.
	Name struct {
		Base
		Text     string
		TypeArgs []Type
	}

	// Path is `qualifier::name[TypeArgs]`.
	Path struct {
		Base
		Qualifier Expr // *Name or *Path
		Name      Ident
		TypeArgs  []Type
	}

	// Paren is `(x)`.
	Paren struct {
		Base
		X Expr
	}

	// Unary is `-x`, `!x` or `~x`.
	Unary struct {
		Base
		Op Operator
		X  Expr
	}

	// Binary is `x op y`.
	Binary struct {
		Base
		Op     Operator
		OpSpan source.Span
		X, Y   Expr
	}

	// OrExpr is `ok or _` or `_ or err`.
	OrExpr struct {
		Base
		Ok, Err Expr
	}

	// Cast is `x as Type`.
	Cast struct {
		Base
		X    Expr
		Type Type
	}

	// Call is `callee(args)`. With Spread, the last argument was written `..arg`.
	Call struct {
		Base
		Callee Expr
		Open   int32 // the offset of the opening parenthesis
		Args   []Expr
		Spread bool
	}

	// Selector is `x.name[TypeArgs]`: a field, a variant or a method.
	Selector struct {
		Base
		X        Expr
		Name     Ident
		TypeArgs []Type
	}

	// Index is `x.(index)`.
	Index struct {
		Base
		X, Index Expr
	}

	// Try is `x.try`.
	Try struct {
		Base
		X Expr
	}

	// Unwrap is `x!`.
	Unwrap struct {
		Base
		X Expr
	}

	// Wrap is `x?`.
	Wrap struct {
		Base
		X Expr
	}

	// StructLit is `Type { name: value, ..rest }`, or `struct { name: value }` when Type is nil.
	// It also builds enums and strings.
	StructLit struct {
		Base
		Type   *NamedType
		Fields []*FieldInit
		Rest   Expr // may be nil
	}

	// FieldInit is `name: value`.
	FieldInit struct {
		Base
		Name  Ident
		Value Expr
	}

	// FuncLit is `fun (params): Result { body }`.
	FuncLit struct {
		Base
		Signature
		Body *Block
	}

	// Make is `make[Type](args)`.
	Make struct {
		Base
		Type Type
		Args []Expr
	}

	// SizeOf is `sizeof[Type]()`.
	SizeOf struct {
		Base
		Type Type
	}

	// Match is `match subject { arms }`.
	Match struct {
		Base
		Subject Expr
		Arms    []*Arm
	}

	// Arm is `pattern => value` or `pattern => { block }`; exactly one of the two is set.
	Arm struct {
		Base
		Pattern Pattern
		Value   Expr
		Block   *Block
	}

	// BadExpr stands where an expression failed to parse.
	BadExpr struct{ Base }
)

func (*IntLit) isExpr()    {}
func (*FloatLit) isExpr()  {}
func (*ByteLit) isExpr()   {}
func (*StringLit) isExpr() {}
func (*BoolLit) isExpr()   {}
func (*NilLit) isExpr()    {}
func (*Hole) isExpr()      {}
func (*Name) isExpr()      {}
func (*Path) isExpr()      {}
func (*Paren) isExpr()     {}
func (*Unary) isExpr()     {}
func (*Binary) isExpr()    {}
func (*OrExpr) isExpr()    {}
func (*Cast) isExpr()      {}
func (*Call) isExpr()      {}
func (*Selector) isExpr()  {}
func (*Index) isExpr()     {}
func (*Try) isExpr()       {}
func (*Unwrap) isExpr()    {}
func (*Wrap) isExpr()      {}
func (*StructLit) isExpr() {}
func (*FuncLit) isExpr()   {}
func (*Make) isExpr()      {}
func (*SizeOf) isExpr()    {}
func (*Match) isExpr()     {}
func (*BadExpr) isExpr()   {}

// IsNil reports whether x is the literal nil, in any parentheses.
func IsNil(x Expr) bool {
	_, ok := Unparen(x).(*NilLit)
	return ok
}

// Unparen returns x without the parentheses around it.
func Unparen(x Expr) Expr {
	for {
		paren, ok := x.(*Paren)
		if !ok {
			return x
		}
		x = paren.X
	}
}
