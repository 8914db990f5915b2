package analysis

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"quartz/internal/source"
	"quartz/internal/types"
)

// Definition returns the name that declares what stands at an offset, or the start of an imported
// file. From the declaration of a method, it leads to the interface that asks for it.
func (w *Workspace) Definition(name string, offset int32) (Location, bool) {
	m, ok := w.mentionAt(name, offset)
	if !ok {
		return Location{}, false
	}
	if imported, ok := m.object.(*types.Import); ok && imported.Target != nil {
		return m.in.program.locate(imported.Target.Source, source.Span{}), true
	}
	if m.declares() {
		m.object = m.in.program.Namesake(m.object)
	}
	at := m.in.declarationOf(m.object)
	return at, at.File != nil
}

// A symbol identifies a declaration in every program that holds it. The zero symbol is none.
type symbol struct {
	file   string
	offset int32
}

func (m mention) symbol() symbol {
	if at := m.in.declarationOf(m.in.program.Namesake(m.object)); at.File != nil {
		return symbol{at.File.Name, at.Span.Start}
	}
	return symbol{}
}

// References returns the uses, in user code, of what stands at an offset. A method of an interface
// and its implementations count as one.
func (w *Workspace) References(name string, offset int32, withDeclaration bool) (found []Location) {
	target, ok := w.mentionAt(name, offset)
	if !ok || target.symbol() == (symbol{}) {
		return nil
	}
	for _, m := range w.mentionsOf(target) {
		if withDeclaration || !m.declares() {
			found = append(found, Location{m.in.text, m.span})
		}
	}
	return found
}

// programsThatSee returns the programs in which the object of m may be mentioned.
func (w *Workspace) programsThatSee(m mention) []*program {
	if _, isLocal := m.object.(*types.Local); isLocal {
		return []*program{m.in.program}
	}
	if home := m.symbol().file; !IsLibrary(home) {
		return append(w.programsWith(home), m.in.program)
	}
	return append(slices.Collect(maps.Values(w.programs)), m.in.program)
}

// mentionsOf returns all mentions of the same symbol as target, by file and position.
func (w *Workspace) mentionsOf(target mention) (found []mention) {
	wanted, name := target.symbol(), target.object.Declared().Name
	searched := map[*program]bool{}
	for _, p := range w.programsThatSee(target) {
		if searched[p] {
			continue
		}
		searched[p] = true
		for _, f := range p.userFiles() {
			for u := range f.units(f.whole()) {
				if span := f.current(syntaxOf(u.object).Range()); !strings.Contains(f.text.Text[span.Start:span.End], name) {
					continue
				}
				found = append(found, slices.DeleteFunc(u.mentions(), func(m mention) bool { return m.symbol() != wanted })...)
			}
		}
	}
	order := func(a, b mention) int {
		return cmp.Or(cmp.Compare(a.in.text.Name, b.in.text.Name), cmp.Compare(a.span.Start, b.span.Start))
	}
	slices.SortFunc(found, order)
	return slices.CompactFunc(found, func(a, b mention) bool { return order(a, b) == 0 })
}
