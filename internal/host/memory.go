package host

import (
	"slices"

	"github.com/tetratelabs/wazero/experimental"
)

// smallPagesSize is how far memory grows on small pages, so that a small program stays small.
const smallPagesSize = 2 << 20

// linearMemory is the memory of one instance. Where it can, it reserves all the addresses that it
// may need, so that growing copies nothing and only touched pages are resident.
type linearMemory struct {
	bytes      []byte
	isReserved bool
}

func (m *linearMemory) Allocate(initial, limit uint64) experimental.LinearMemory {
	if m.bytes, m.isReserved = reserve(limit); m.isReserved {
		preferHugePages(m.bytes[min(initial+smallPagesSize, limit):])
	}
	return m
}

func (m *linearMemory) Reallocate(size uint64) []byte {
	if more := int(size) - len(m.bytes); more > 0 {
		m.bytes = slices.Grow(m.bytes, more)[:size]
	}
	return m.bytes[:size:size]
}

// Free leaves the work to release, since an interrupt may still be flushing the program's output.
func (*linearMemory) Free() {}

func (m *linearMemory) release() {
	if m.isReserved {
		unreserve(m.bytes)
	}
}
