// Package types resolves names and checks types. Its results are side tables: the syntax tree
// stays unchanged.
package types

// A Kind is the shape of a type.
type Kind uint8

// The kinds.
const (
	Invalid Kind = iota // of an expression that has an error; fits everywhere, to avoid follow-on errors
	Never               // of an expression that does not finish; the library spells it `never`
	Nil
	Bool
	Byte
	I32
	U32
	I64
	U64
	F32
	F64
	String
	Any
	Ptr       // Args: the element
	Optional  // Args: the element
	Result    // `T or E`; Args: T, E
	Function  // Args: the parameters, then the result
	Record    // an anonymous struct; Names and Args: its fields
	Struct    // Decl, with Args for its type parameters
	Enum      // likewise
	Interface // Decl
	Param     // TypeParam
)

// A Type is a Quartz type. Every type that a Program hands out is interned, so equal types are the
// same pointer.
type Type struct {
	Kind      Kind
	Args      []*Type
	Names     []string
	Decl      *TypeDecl
	TypeParam *TypeParam
}
