//go:build !linux

package host

func writeAll(w writer, data []byte) (int, error) { return w.file.Write(data) }

func preferHugePages([]byte) {}
