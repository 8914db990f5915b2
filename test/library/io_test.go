package library_test

import (
	"strings"
	"syscall"
	"testing"

	"quartz/internal/host"
	"quartz/internal/qztest"
)

// A smallDisk takes bytes until it is full.
type smallDisk struct {
	strings.Builder
	room int
}

func (d *smallDisk) Write(text []byte) (int, error) {
	taken, _ := d.Builder.Write(text[:min(len(text), d.room-d.Len())])
	if taken < len(text) {
		return taken, syscall.ENOSPC
	}
	return taken, nil
}

func TestWriterKeepsAFailureUntilClose(t *testing.T) {
	t.Parallel()
	program := newDriver(t, qztest.Optimised, "writer.qz")
	whole := strings.Repeat("123456789\n", 5000)
	for _, room := range []int{0, 20000, len(whole) - 1, len(whole)} {
		disk, stderr := smallDisk{room: room}, strings.Builder{}
		status, err := program.module.Run(t.Context(), host.Process{Stdout: &disk, Stderr: &stderr})
		if err != nil {
			t.Fatal(err)
		}
		reported := status == 1 && strings.HasPrefix(stderr.String(), "error: cannot write standard output: ")
		if disk.String() != whole[:room] || reported != (room < len(whole)) {
			t.Errorf("with room for %d bytes, %d were written; status %d, %q", room, disk.Len(), status, &stderr)
		}
	}
}
