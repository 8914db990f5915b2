package analysis

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"quartz/internal/source"
	"quartz/internal/syntax"
	"quartz/internal/types"
)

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
	known := map[errorLine]int{}
	for _, d := range before.Diagnostics {
		known[lineOf(d)]++
	}
	for _, d := range after.Diagnostics {
		if known[lineOf(d)]--; known[lineOf(d)] < 0 && d.Severity == source.Error {
			return fmt.Errorf("`%s` would clash: %s", newName, d.Message)
		}
	}
	if !slices.Equal(before.bindings(), after.bindings()) {
		return fmt.Errorf("`%s` would clash: one declaration of that name would hide another", newName)
	}
	return nil
}

// An errorLine is what a rename leaves unchanged of a diagnostic.
type errorLine struct {
	file     string
	line     int
	severity source.Severity
}

func lineOf(d source.Diagnostic) errorLine {
	if d.File == nil {
		return errorLine{severity: d.Severity}
	}
	return errorLine{d.File.Name, d.File.Line(d.Span.Start), d.Severity}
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
