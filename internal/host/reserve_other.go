//go:build !linux && !darwin

package host

func reserve(uint64) ([]byte, bool) { return nil, false }

func unreserve([]byte) {}
