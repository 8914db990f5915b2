package host

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// writeAll goes straight to the kernel. Telling Go's scheduler about the call would double the
// cost of a small write, and gain nothing: it cannot preempt WebAssembly either.
func writeAll(w writer, data []byte) (int, error) {
	written := 0
	for written < len(data) {
		n, _, errno := unix.RawSyscall(unix.SYS_WRITE, w.fd, uintptr(unsafe.Pointer(&data[written])), uintptr(len(data)-written))
		switch errno {
		case 0:
			written += int(n)
		case unix.EINTR:
		case unix.EAGAIN:
			_, _ = unix.Poll([]unix.PollFd{{Fd: int32(w.fd), Events: unix.POLLOUT}}, -1) // the next write reports a failure
		default:
			return written, errno
		}
	}
	return written, nil
}

func preferHugePages(region []byte) {
	_ = unix.Madvise(region, unix.MADV_HUGEPAGE) // only a hint
}
