package syntax

// A Stmt is a statement.
type Stmt interface {
	Node
	isStmt()
}

// Statements.
type (
	// Block is `{ stmts }`. It is a statement only as the Else of an If.
	Block struct {
		Base
		Stmts []Stmt
	}

	// Let is `let pattern: Type = value;`. In a let, `a or b` binds both sides, as optionals.
	Let struct {
		Base
		Attributes []*Attribute
		Pattern    Pattern
		Type       Type // may be nil
		Value      Expr
	}

	// Assign is `target = value;`, or `target op= value;` when Op is not NoOp.
	Assign struct {
		Base
		Op            Operator
		Target, Value Expr
	}

	// ExprStmt is an expression whose value is dropped, or a match used as a statement.
	ExprStmt struct {
		Base
		X Expr
	}

	// Return is `return value;`.
	Return struct {
		Base
		Value Expr // may be nil
	}

	// If is `if cond {} else ...`, or `if let pattern = cond {}` when Pattern is set.
	If struct {
		Base
		Pattern Pattern
		Cond    Expr
		Then    *Block
		Else    Stmt // nil, *If or *Block
	}

	// While is `while cond {}`, or `while let pattern = cond {}` when Pattern is set.
	While struct {
		Base
		Pattern Pattern
		Cond    Expr
		Body    *Block
	}

	// For is `for key, value in over {}`. Over is a range (a Binary with Op Range), a vector
	// (the key is the index) or a map (a lone variable is the key).
	For struct {
		Base
		Vars []Pattern // one or two; each a *Binding or *Wildcard
		Over Expr
		Body *Block
	}

	// Break is `break;`.
	Break struct{ Base }

	// Continue is `continue;`.
	Continue struct{ Base }
)

func (*Block) isStmt()    {}
func (*Let) isStmt()      {}
func (*Assign) isStmt()   {}
func (*ExprStmt) isStmt() {}
func (*Return) isStmt()   {}
func (*If) isStmt()       {}
func (*While) isStmt()    {}
func (*For) isStmt()      {}
func (*Break) isStmt()    {}
func (*Continue) isStmt() {}

// A Pattern takes a value apart.
type Pattern interface {
	Node
	isPattern()
}

// Patterns.
type (
	// Wildcard is `_`.
	Wildcard struct{ Base }

	// Binding is a name that the pattern declares.
	Binding struct {
		Base
		Name Ident
	}

	// LiteralPattern is a number (perhaps negated), byte, string, bool or nil.
	LiteralPattern struct {
		Base
		Value Expr
	}

	// VariantPattern is `Enum::variant` or `Enum::variant(payload)`.
	VariantPattern struct {
		Base
		Path    *Path
		Payload Pattern // may be nil
	}

	// SomePattern is `inner?`.
	SomePattern struct {
		Base
		Inner Pattern
	}

	// OrPattern is `ok or err`. Outside a let, one side is a Wildcard and the other is matched.
	OrPattern struct {
		Base
		Ok, Err Pattern
	}

	// ParenPattern is `(inner)`.
	ParenPattern struct {
		Base
		Inner Pattern
	}

	// BadPattern stands where a pattern failed to parse.
	BadPattern struct{ Base }
)

func (*Wildcard) isPattern()       {}
func (*Binding) isPattern()        {}
func (*LiteralPattern) isPattern() {}
func (*VariantPattern) isPattern() {}
func (*SomePattern) isPattern()    {}
func (*OrPattern) isPattern()      {}
func (*ParenPattern) isPattern()   {}
func (*BadPattern) isPattern()     {}
