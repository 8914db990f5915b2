package analysis

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"quartz/internal/source"
	"quartz/internal/syntax"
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

// Renameable returns the name at an offset, or why it cannot be changed.
func (w *Workspace) Renameable(name string, offset int32) (source.Span, error) {
	m, err := w.renameable(name, offset)
	return m.span, err
}

func (w *Workspace) renameable(name string, offset int32) (mention, error) {
	m, ok := w.mentionAt(name, offset)
	if !ok {
		return m, errors.New("there is no name here to rename")
	}
	old := m.object.Declared().Name
	fn, isFunc := m.object.(*types.Func)
	switch _, isImport := m.object.(*types.Import); {
	case isImport:
		return m, errors.New("an import takes its name from its file")
	case m.symbol() == symbol{} && kindOf(m.object) == Field:
		return m, fmt.Errorf("the field `%s` has no one declaration", old)
	case m.symbol() == symbol{} || IsLibrary(m.symbol().file) || old == "self":
		return m, fmt.Errorf("`%s` is built in", old)
	case isFunc && fn.Syntax.Declared:
		return m, fmt.Errorf("`%s` is the name of a function of the host", old)
	case isFunc && isCalledByName(fn, old):
		return m, fmt.Errorf("the language itself calls `%s` by this name", old)
	}
	return m, nil
}

// isCalledByName reports whether fn, with that name, would be called where no text mentions it.
func isCalledByName(fn *types.Func, name string) bool {
	if fn.IsMethod() {
		return name == "eq" || name == "less" || name == "hash" || name == "to_string"
	}
	return fn.Module == "" && name == "main"
}

// Rename returns the places to write newName in, by file and position. It refuses if any name in
// the program would then denote something else, or a new error would arise.
func (w *Workspace) Rename(name string, offset int32, newName string) ([]Location, error) {
	if _, err := w.renameable(name, offset); err != nil {
		return nil, err
	}
	w.Reload() // the edits must fit the files as they are on disk now
	target, err := w.renameable(name, offset)
	if err != nil {
		return nil, err
	}
	if !syntax.IsName(newName) {
		return nil, fmt.Errorf("`%s` is not a valid name", newName)
	}
	if fn, ok := target.object.(*types.Func); ok && isCalledByName(fn, newName) {
		return nil, fmt.Errorf("the language itself calls a function named `%s`", newName)
	}
	places := w.References(name, offset, true)
	trial := NewWorkspace(w.config)
	trial.Roots, trial.parsed = w.Roots, maps.Clone(w.parsed)
	maps.Copy(trial.config.Unsaved, w.config.Unsaved)
	maps.Copy(trial.config.Unsaved, rewritten(places, newName))
	for _, p := range w.programsThatSee(target) {
		if err := sameMeaning(p, trial.program(p.Loaded.Entry.Source.Name), newName); err != nil {
			return nil, err
		}
	}
	return places, nil
}

// rewritten returns the files of places, which are in order, with text in each place.
func rewritten(places []Location, text string) map[string]*source.File {
	files := map[string]*source.File{}
	var out strings.Builder
	copied := int32(0)
	for i, at := range places {
		out.WriteString(at.File.Text[copied:at.Span.Start] + text)
		if copied = at.Span.End; i+1 == len(places) || places[i+1].File.Name != at.File.Name {
			files[at.File.Name] = source.NewFile(at.File.Name, out.String()+at.File.Text[copied:])
			out.Reset()
			copied = 0
		}
	}
	return files
}

func sameMeaning(before, after *program, newName string) error {
	for _, f := range before.userFiles() {
		if len(f.syntaxErrors) > 0 {
			return fmt.Errorf("%s has a syntax error, which may hide some uses", f.text.Name)
		}
	}
	counts := map[source.Severity]int{}
	for _, d := range before.Diagnostics {
		counts[d.Severity]++
	}
	for _, d := range after.Diagnostics {
		if counts[d.Severity]--; counts[source.Error] < 0 {
			return fmt.Errorf("`%s` would clash: %s", newName, d.Message)
		}
	}
	if !slices.Equal(before.bindings(), after.bindings()) {
		return fmt.Errorf("`%s` would clash: one declaration of that name would hide another", newName)
	}
	return nil
}

// bindings numbers the symbols in order of first mention, and lists the number of every mention.
func (p *program) bindings() (list []int) {
	numbers := map[symbol]int{}
	for _, f := range p.userFiles() {
		for u := range f.units(f.whole()) {
			for _, m := range u.mentions() {
				s := m.symbol()
				if numbers[s] == 0 {
					numbers[s] = len(numbers) + 1
				}
				list = append(list, numbers[s])
			}
		}
	}
	return list
}
