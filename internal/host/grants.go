package host

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"
)

// grants are the folders that a program may use; the working directory is the first.
type grants []grant

type grant struct {
	given string   // its absolute path, as the user knows it
	root  *os.Root // named by its path with links resolved
}

func openGrants(workDir string, more []string) (grants, error) {
	if workDir == "" {
		return nil, nil
	}
	var opened grants
	for _, dir := range append([]string{workDir}, more...) {
		g, err := openGrant(dir)
		if err != nil {
			opened.close()
			if failure, ok := errors.AsType[*fs.PathError](err); ok {
				err = failure.Err
			}
			return nil, fmt.Errorf("cannot grant the folder %s: %w", dir, err)
		}
		opened = append(opened, g)
	}
	return opened, nil
}

func openGrant(dir string) (grant, error) {
	given, err := filepath.Abs(dir)
	if err != nil {
		return grant{}, err
	}
	root, err := os.OpenRoot(resolveLinks(given))
	return grant{given, root}, err
}

func (g grants) close() {
	for _, folder := range g {
		_ = folder.root.Close() // nothing is written through this handle
	}
}

// resolveLinks resolves the symbolic links in as much of an absolute path as exists.
func resolveLinks(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return resolveParentLinks(path)
}

func resolveParentLinks(path string) string {
	parent := filepath.Dir(path)
	if parent == path {
		return path
	}
	return filepath.Join(resolveLinks(parent), filepath.Base(path))
}

// A place is a path within a granted folder.
type place struct {
	root *os.Root
	path string
}

// locate finds the granted folder that holds a path whose links are resolved. That only picks the
// folder: it is os.Root that keeps each operation inside.
func (g grants) locate(path string) (place, error) {
	var found place
	for _, folder := range g {
		within, err := filepath.Rel(folder.root.Name(), path)
		if err == nil && filepath.IsLocal(within) && (found.root == nil || len(folder.root.Name()) < len(found.root.Name())) {
			found = place{folder.root, within}
		}
	}
	if found.root == nil {
		return place{}, syscall.EPERM
	}
	return found, nil
}

// preopens returns the names from which a program can spell a path to a granted folder: absolute,
// relative, or through any number of "..". C's library takes the last of "/" and "." as its
// working directory, and Go's takes the first preopen.
func (g grants) preopens(in *instance) []*preopen {
	if len(g) == 0 {
		return nil
	}
	var list []*preopen
	add := func(name, dir string) {
		if !slices.ContainsFunc(list, func(p *preopen) bool { return p.name == name }) {
			list = append(list, &preopen{name: name, dir: dir, grants: g, instance: in})
		}
	}
	for _, folder := range g {
		add(filepath.ToSlash(folder.given), folder.root.Name())
	}
	workDir := g[0].root.Name()
	dir := workDir
	for name := ".."; dir != filepath.Dir(dir); name += "/.." {
		dir = filepath.Dir(dir)
		add(name, dir)
	}
	add("/", dir)
	add(".", workDir)
	return list
}
