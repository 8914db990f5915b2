//go:build linux || darwin

package host

import "golang.org/x/sys/unix"

func reserve(size uint64) ([]byte, bool) {
	region, err := unix.Mmap(-1, 0, int(size), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON|unix.MAP_NORESERVE)
	return region, err == nil
}

func unreserve(region []byte) {
	_ = unix.Munmap(region) // fails only for a region that reserve did not give
}
