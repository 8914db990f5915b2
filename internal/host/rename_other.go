//go:build !unix

package host

import "syscall"

// renameAcross refuses, since only a rename by whole paths is at hand, which links could lead astray.
func renameAcross(_, _ place) error { return syscall.EXDEV }
