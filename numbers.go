package quartz

import (
	"math"

	"quartz/internal/abi"
)

// A codec converts between a bool or number and the bits of its WebAssembly value.
type codec[T any] struct {
	encode func(T) uint64
	decode func(uint64) T
}

func (c codec[T]) encodeAny(value any) uint64 { return c.encode(value.(T)) }
func (c codec[T]) decodeAny(bits uint64) any  { return c.decode(bits) }

var codecs = [...]interface {
	encodeAny(value any) uint64
	decodeAny(bits uint64) any
}{
	abi.Bool: codec[bool]{encodeBool, func(bits uint64) bool { return uint32(bits) != 0 }},
	abi.Byte: codec[byte]{func(x byte) uint64 { return uint64(x) }, func(bits uint64) byte { return byte(bits) }},
	abi.I32:  codec[int32]{func(x int32) uint64 { return uint64(uint32(x)) }, func(bits uint64) int32 { return int32(bits) }},
	abi.U32:  codec[uint32]{func(x uint32) uint64 { return uint64(x) }, func(bits uint64) uint32 { return uint32(bits) }},
	abi.I64:  codec[int64]{func(x int64) uint64 { return uint64(x) }, func(bits uint64) int64 { return int64(bits) }},
	abi.U64:  codec[uint64]{func(x uint64) uint64 { return x }, func(bits uint64) uint64 { return bits }},
	abi.F32: codec[float32]{
		func(x float32) uint64 { return uint64(math.Float32bits(x)) },
		func(bits uint64) float32 { return math.Float32frombits(uint32(bits)) },
	},
	abi.F64: codec[float64]{math.Float64bits, math.Float64frombits},
}

func encodeBool(x bool) uint64 {
	if x {
		return 1
	}
	return 0
}

// codecOf returns the codec for T. That of any other type only decodes, to the zero value.
func codecOf[T any]() codec[T] {
	for _, candidate := range codecs {
		if c, ok := candidate.(codec[T]); ok {
			return c
		}
	}
	return codec[T]{decode: func(uint64) (zero T) { return zero }}
}
