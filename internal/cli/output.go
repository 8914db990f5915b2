package cli

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
)

// writeOutput replaces the named file, or writes to standard output for "-". A regular file is
// never left half written.
func writeOutput(name string, data []byte) error {
	var err error
	if name == "-" {
		name = "to standard output"
		_, err = os.Stdout.Write(data)
	} else {
		err = replaceFile(name, data)
	}
	if err != nil {
		return fileError("write", name, err)
	}
	return nil
}

func replaceFile(name string, data []byte) error {
	old, err := os.Stat(name)
	exists := err == nil
	if exists && !old.Mode().IsRegular() {
		return os.WriteFile(name, data, 0o666)
	}
	mode := os.FileMode(0o666)
	if exists {
		mode = old.Mode().Perm() // so that the draft of a private file is private too
		if name, err = filepath.EvalSymlinks(name); err != nil {
			return err
		}
	}
	draft := filepath.Join(filepath.Dir(name), fmt.Sprintf(".quartz-%x", rand.Uint64()))
	err = os.WriteFile(draft, data, mode)
	if err == nil && exists {
		err = os.Chmod(draft, old.Mode())
	}
	if err == nil {
		err = errors.Unwrap(os.Rename(draft, name)) // the cause, without the draft's name
	}
	if err != nil {
		_ = os.Remove(draft) // it may not exist
	}
	return err
}

func isSameFile(a, b string) bool {
	first, errFirst := os.Stat(a)
	second, errSecond := os.Stat(b)
	return errFirst == nil && errSecond == nil && os.SameFile(first, second)
}
