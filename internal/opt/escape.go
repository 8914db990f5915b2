package opt

import (
	"slices"

	"quartz/internal/ir"
)

// maxReplacedFields bounds the variables that one object may turn into.
const maxReplacedFields = 24

// An object is an allocation that may be replaced by a variable for each field.
type object struct {
	escapes bool
	fields  []field
}

type field struct {
	access   *ir.Value // one load or store of it, until those are rewritten
	offset   int64
	variable int64
}

// replaceObjects removes the allocations that are only ever loaded from and stored to. As no phi takes
// such a reference, a use always means the allocation's latest object, and one set of variables will do.
func replaceObjects(e *editor) bool {
	if !e.program.facts[e.ID].needs[0] && !e.changed {
		return false
	}
	objects, variables := e.findObjects()
	if variables == 0 {
		return false
	}
	changed := false
	for _, b := range e.Blocks {
		for _, v := range b.Values {
			if !isAccess(v) {
				continue
			}
			o := objects[v.Args[0]]
			if o == nil || o.escapes {
				continue
			}
			changed = true
			switch at := o.fieldAt(v); v.Op {
			case ir.Load:
				v.Reset(ir.GetVar)
				v.Int = o.fields[at].variable
			case ir.Store:
				v.Reset(ir.SetVar, v.Args[1])
				v.Int = o.fields[at].variable
			default:
				remove(v)
			}
		}
	}
	if changed {
		e.resolveVariables()
	}
	return changed
}

func isAccess(v *ir.Value) bool { return v.Op == ir.Load || v.Op == ir.Store || v.Op == ir.Barrier }

func (e *editor) findObjects() (objects map[*ir.Value]*object, variables int64) {
	escape := func(values []*ir.Value) {
		for _, v := range values {
			if v.Op == ir.Alloc {
				if objects[v] == nil {
					objects[v] = &object{}
				}
				objects[v].escapes = true
			}
		}
	}
	objects = map[*ir.Value]*object{}
	for _, b := range e.Blocks {
		for _, v := range b.Values {
			switch {
			case v.Op == ir.Alloc && objects[v] == nil:
				objects[v] = &object{}
			case isAccess(v) && v.Args[0].Op == ir.Alloc:
				escape(v.Args[1:])
				if o := objects[v.Args[0]]; v.Op != ir.Barrier && !o.escapes {
					o.note(v, variables)
					variables++
				}
			default:
				escape(v.Args)
			}
		}
		escape(b.Controls)
	}
	return objects, variables
}

func (o *object) fieldAt(access *ir.Value) int {
	return slices.IndexFunc(o.fields, func(f field) bool { return f.offset == access.Int })
}

// note records the field that access touches. An object whose bytes are seen in two ways stays in memory.
func (o *object) note(access *ir.Value, variable int64) {
	for _, f := range o.fields {
		if samePlace(f.access, access) {
			return
		}
		o.escapes = o.escapes || bytesOverlap(f.access, access)
	}
	o.fields = append(o.fields, field{access, access.Int, variable})
	o.escapes = o.escapes || len(o.fields) > maxReplacedFields
}
