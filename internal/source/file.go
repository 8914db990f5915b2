// Package source holds source files, positions in them, and the diagnostics that point there.
package source

import (
	"slices"
	"strings"
	"sync"
)

// A Span is a half-open range of byte offsets in one file.
type Span struct{ Start, End int32 }

// To returns the span from the start of s to the end of last.
func (s Span) To(last Span) Span { return Span{s.Start, last.End} }

// A File is an immutable source text.
type File struct {
	Name string // as shown to users
	Text string

	indexLines sync.Once
	lineStarts []int32
}

// NewFile returns a file that holds text.
func NewFile(name, text string) *File { return &File{Name: name, Text: text} }

// LineStarts returns the offset of the first byte of each line.
func (f *File) LineStarts() []int32 {
	f.indexLines.Do(func() {
		f.lineStarts = make([]int32, 1, strings.Count(f.Text, "\n")+1)
		offset := int32(0)
		for line := range strings.Lines(f.Text) {
			offset += int32(len(line))
			if line[len(line)-1] == '\n' {
				f.lineStarts = append(f.lineStarts, offset)
			}
		}
	})
	return f.lineStarts
}

// Line returns the 1-based line that holds offset.
func (f *File) Line(offset int32) int {
	line, _ := slices.BinarySearch(f.LineStarts(), offset+1)
	return line
}
