package types

import (
	"quartz/internal/load"
	"quartz/internal/source"
	"quartz/internal/syntax"
)

// An Object is something that a name can denote.
type Object interface{ Declared() *Declaration }

// A Declaration is the name of an object and the place that gives it.
type Declaration struct {
	Name string
	File *load.File  // nil for what is built into the compiler
	Span source.Span // of the name
}

// Declared returns the object's name and place.
func (d *Declaration) Declared() *Declaration { return d }

// A TypeDecl is a declared struct, enum or interface.
type TypeDecl struct {
	Declaration
	load.Attributes
	Kind       Kind
	Syntax     syntax.Decl
	TypeParams []*TypeParam
	Fields     []*Field   // of a struct
	Variants   []*Variant // of an enum
	Methods    []*Func    // of an interface
}

// A TypeParam is a type parameter. Index is its place among the type arguments of the type or
// function that it belongs to.
type TypeParam struct {
	Declaration
	Index int
}

// A Field is a field of a struct, of an anonymous struct or of a string (data is 0, length is 1).
type Field struct {
	Declaration
	load.Attributes
	Index int
	Type  *Type // in terms of the struct's type parameters
}

// A Variant is one case of an enum.
type Variant struct {
	Declaration
	Index   int
	Payload *Type // in terms of the enum's type parameters; of kind Nil when Bare
	Bare    bool  // declared without a payload
}

// A Func is a named function, a method, a declared function or a method of an interface.
type Func struct {
	Declaration
	load.Attributes
	Syntax     *syntax.FuncDecl
	Module     string       // the name of the module block or interface that holds it, if any
	Interface  *TypeDecl    // set for a method of an interface, which has no body
	TypeParams []*TypeParam // those of its module block, then its own
	Params     []*Type      // self first; a variadic parameter is its vec type
	Result     *Type
	Variadic   bool
}

// A Global is a variable declared outside any function.
type Global struct {
	Declaration
	load.Attributes
	Syntax *syntax.GlobalDecl
	Type   *Type
}

// A Local is a parameter, or a variable that a pattern binds.
type Local struct {
	Declaration
	Index    int // in Body.Locals
	Type     *Type
	Assigned bool // is the target of an assignment, as in `x = ..`, `x += ..` or `x! = ..`
	Captured bool // is used by a closure nested within its function
}

// A Closure is a function literal.
type Closure struct {
	Declaration
	Params   []*Local
	Captures []*Local // outer variables that it, or a closure within it, uses; in order of first use
}
