package host

import "testing"

func TestMemoryGrowsWithZerosAndKeepsItsBytes(t *testing.T) {
	var reserved, portable linearMemory
	reserved.Allocate(1<<16, 64<<20)
	for _, memory := range []*linearMemory{&reserved, &portable} {
		memory.Reallocate(1 << 16)[100] = 7
		if grown := memory.Reallocate(8 << 20); len(grown) != 8<<20 || grown[100] != 7 || grown[len(grown)-1] != 0 {
			t.Errorf("reserved: %v; growing lost the memory's contents", memory.isReserved)
		}
		memory.release()
	}
}
