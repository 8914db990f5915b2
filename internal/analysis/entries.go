package analysis

import (
	"cmp"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"quartz/internal/load"
	"quartz/internal/syntax"
)

// A file means something only within a program, since imports are sought from the entry's folder.
// Nothing lists a project's entries, so they are found by following imports backwards.

// An outline is what that search needs to know of a file.
type outline struct {
	imports []string // the base name of each imported file
	hasMain bool
	offers  []string // its public names, for importsFor
}

func (o outline) linksLike(other outline) bool {
	return o.hasMain == other.hasMain && slices.Equal(o.imports, other.imports)
}

func (w *Workspace) outline(name string) outline {
	if _, ok := w.outlines[name]; !ok {
		w.outlines[name] = w.readOutline(name)
	}
	return w.outlines[name]
}

func (w *Workspace) readOutline(name string) (o outline) {
	text, err := w.config.Read(name)
	if err != nil {
		return o
	}
	tree, _ := w.parse(text)
	for _, decl := range tree.Decls {
		if span := nameIn(decl); span.End > span.Start && !load.AttributesOf(decl.Head().Attributes).Private {
			o.offers = append(o.offers, strings.Clone(text.Text[span.Start:span.End]))
		}
		switch decl := decl.(type) {
		case *syntax.ImportDecl:
			o.imports = append(o.imports, strings.Clone(decl.Path[len(decl.Path)-1].Text)+".qz")
		case *syntax.FuncDecl:
			o.hasMain = o.hasMain || decl.Name.Text == "main"
		}
	}
	return o
}

// entriesOf returns the entries of the programs that a file may be checked in, the best first.
func (w *Workspace) entriesOf(name string) []string {
	if w.outline(name).hasMain {
		return []string{name}
	}
	if w.entries[name] == nil {
		w.entries[name] = w.importers(name)
	}
	return w.entries[name]
}

// importers returns a file and all that may import it, however indirectly. Those with a main come
// first, the nearest of them ahead; of the others, the farthest importers.
func (w *Workspace) importers(name string) []string {
	byImport := map[string][]string{}
	for _, other := range w.neighbours(name) {
		for _, imported := range w.outline(other).imports {
			byImport[imported] = append(byImport[imported], other)
		}
	}
	found, seen := []string{name}, map[string]bool{name: true}
	for i := 0; i < len(found); i++ {
		for _, importer := range byImport[path.Base(found[i])] {
			if !seen[importer] {
				found, seen[importer] = append(found, importer), true
			}
		}
	}
	slices.Reverse(found)
	nearness := func(entry string) int {
		if !w.outline(entry).hasMain {
			return 0
		}
		return commonPrefix(path.Dir(entry)+"/", name)
	}
	slices.SortStableFunc(found, func(a, b string) int { return cmp.Compare(nearness(b), nearness(a)) })
	return found
}

// programsWith returns programs that hold the named file, enough to cover every file that uses it.
func (w *Workspace) programsWith(name string) (programs []*program) {
	covered := map[string]bool{}
	for _, entry := range w.importers(name) {
		if covered[entry] {
			continue
		}
		if p := w.program(entry); p.files[name] != nil {
			programs = append(programs, p)
			for other := range p.files {
				covered[other] = true
			}
		}
	}
	return programs
}

// rootOf returns the innermost root that holds a file, or else the parent of the file's folder.
func (w *Workspace) rootOf(name string) (root string, ok bool) {
	for _, folder := range w.Roots {
		if len(folder) > len(root) && strings.HasPrefix(name, strings.TrimSuffix(folder, "/")+"/") {
			root = folder
		}
	}
	return cmp.Or(root, path.Dir(path.Dir(name))), root != ""
}

// neighbours returns the open files, those in a file's folder and the one above, and those under its root.
func (w *Workspace) neighbours(name string) []string {
	folder := path.Dir(name)
	names := slices.Concat(slices.Collect(maps.Keys(w.config.Unsaved)), w.sources(folder, false))
	root, inRoot := w.rootOf(name)
	if inRoot {
		names = append(names, w.sources(root, true)...)
	}
	if !inRoot || folder != root {
		names = append(names, w.sources(path.Dir(folder), false)...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// sources returns the source files in a folder, and perhaps below it.
func (w *Workspace) sources(folder string, deep bool) (names []string) {
	const mostFolders = 2_000 // someone may open their home folder as a project
	queue := []string{folder}
	for i := 0; i < len(queue) && i < mostFolders; i++ {
		files, folders := w.list(queue[i])
		if names = append(names, files...); deep {
			queue = append(queue, folders...)
		}
	}
	return names
}

// list returns the source files and the folders in a folder, without hidden ones and node_modules.
func (w *Workspace) list(folder string) (files, folders []string) {
	if w.config.FS == nil {
		return nil, nil
	}
	entries, _ := fs.ReadDir(w.config.FS, w.config.Locate(folder)) // what cannot be listed is not offered
	for _, entry := range entries {
		switch name := entry.Name(); {
		case name[0] == '.' || name == "node_modules":
		case entry.IsDir():
			folders = append(folders, path.Join(folder, name))
		case path.Ext(name) == ".qz":
			files = append(files, path.Join(folder, name))
		}
	}
	return files, folders
}
