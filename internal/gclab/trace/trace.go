// Package trace is the stored format of a collector's pauses, which docs/gc-lab.md documents: JSON
// Lines, with a header and then one record for each pause.
package trace

import (
	"encoding/json"
	"strconv"
)

// What a header says of its file. Adding a field keeps the version; changing a meaning raises it.
const (
	Format  = "quartz-gc-trace"
	Version = 1
)

// A Header is the first line of a trace.
type Header struct {
	Format  string   `json:"format"`
	Version int      `json:"version"`
	Command []string `json:"command,omitempty"` // the program and its arguments
	Growth  string   `json:"growth,omitempty"`  // the policy that replaced the pacer
}

// A Kind is what the collector did in a pause.
type Kind string

// The kinds.
const (
	Young Kind = "young"
	Step  Kind = "step"
	Full  Kind = "full"
)

// A Pause is one record. Sizes are those at its end.
type Pause struct {
	Kind             Kind   `json:"kind"`
	Cause            string `json:"cause"`
	StartNS          int64  `json:"start_ns"` // since the program started
	PauseNS          int64  `json:"pause_ns"`
	AllocatedBytes   int64  `json:"allocated_bytes"`   // a running total
	AllocatedObjects int64  `json:"allocated_objects"` // a running total
	LiveBytes        int64  `json:"live_bytes"`        // includes old objects that died since the last full trace
	UsedBytes        int64  `json:"used_bytes"`        // the pages that are not free
	HeapBytes        int64  `json:"heap_bytes"`
	ScannedObjects   int64  `json:"scanned_objects"`
	ScannedBytes     int64  `json:"scanned_bytes"`
	CompletedTrace   bool   `json:"completed_trace"`
}

// EndNS is when the program ran again.
func (p *Pause) EndNS() int64 { return p.StartNS + p.PauseNS }

// Line gives the header as a line of a trace.
func (h Header) Line() []byte {
	h.Format, h.Version = Format, Version
	line, _ := json.Marshal(h) // strings and numbers cannot fail
	return append(line, '\n')
}

// AppendLine adds the record as a line of a trace. It runs at every pause, while Go's own collector
// is off, so it must not allocate as encoding/json does. Kinds and causes need no escapes.
func (p *Pause) AppendLine(line []byte) []byte {
	line = append(append(line, `{"kind":"`...), p.Kind...)
	line = append(append(line, `","cause":"`...), p.Cause...)
	line = strconv.AppendInt(append(line, `","start_ns":`...), p.StartNS, 10)
	line = strconv.AppendInt(append(line, `,"pause_ns":`...), p.PauseNS, 10)
	line = strconv.AppendInt(append(line, `,"allocated_bytes":`...), p.AllocatedBytes, 10)
	line = strconv.AppendInt(append(line, `,"allocated_objects":`...), p.AllocatedObjects, 10)
	line = strconv.AppendInt(append(line, `,"live_bytes":`...), p.LiveBytes, 10)
	line = strconv.AppendInt(append(line, `,"used_bytes":`...), p.UsedBytes, 10)
	line = strconv.AppendInt(append(line, `,"heap_bytes":`...), p.HeapBytes, 10)
	line = strconv.AppendInt(append(line, `,"scanned_objects":`...), p.ScannedObjects, 10)
	line = strconv.AppendInt(append(line, `,"scanned_bytes":`...), p.ScannedBytes, 10)
	line = strconv.AppendBool(append(line, `,"completed_trace":`...), p.CompletedTrace)
	return append(line, "}\n"...)
}
