package compiler

import (
	"cmp"
	"fmt"
	"slices"

	"quartz/internal/load"
	"quartz/internal/wasm"
)

// Frames describes the call at an offset in the code section of a module built with Debug: one
// line for each of the user's functions that is active there, innermost first.
func (r *Result) Frames(offset uint32) []string {
	var frames []string
	for call := r.CallAt(offset); call != nil; call = call.InlinedAt {
		if slices.ContainsFunc(r.files, func(f *load.File) bool { return f.Origin == load.User && f.Source.Name == call.File }) {
			frames = append(frames, fmt.Sprintf("%s at %s:%d", call.Func, call.File, call.Line))
		}
	}
	return frames
}

// CallAt returns the call at an offset in the code section of a module built with Debug, or nil.
func (r *Result) CallAt(offset uint32) *wasm.CallSite {
	i, found := slices.BinarySearchFunc(r.calls, offset, func(call wasm.CallSite, offset uint32) int {
		return cmp.Compare(call.Offset, offset)
	})
	if !found {
		return nil
	}
	return &r.calls[i]
}
