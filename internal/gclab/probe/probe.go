// Package probe is the host's side of lib/runtime/observe.qz and growth.qz: it hears what a running
// program's collector does, and answers its questions.
package probe

import (
	"bufio"
	"io"
	"sync"
	"time"

	"quartz/internal/gclab/trace"
	"quartz/internal/host"
	"quartz/internal/lower"
)

// causes are the runtime's CAUSE_ numbers.
var causes = [...]struct {
	kind trace.Kind
	name string
}{
	{trace.Young, "young_space"},
	{trace.Young, "stress"},
	{trace.Step, "tracing"},
	{trace.Step, "sweeping"},
	{trace.Full, "requested"},
	{trace.Full, "heap_full"},
	{trace.Full, "policy"},
}

// A Probe follows one run.
type Probe struct {
	mutex   sync.Mutex // an interrupted program may still be running when Stop is called
	started time.Time
	out     *bufio.Writer
	line    []byte
	latest  trace.Pause

	traces, scannedObjects, scannedBytes int64 // the runtime's running totals at the last pause
}

// TraceTo makes the probe write a trace.
func (p *Probe) TraceTo(w io.Writer, header trace.Header) {
	p.out = bufio.NewWriterSize(w, 64<<10)
	_, _ = p.out.Write(header.Line()) // Stop reports a failure
}

// Extension gives the functions that the program imports.
func (p *Probe) Extension() *host.Extension {
	return &host.Extension{Name: lower.LabModule, Functions: map[string]func([]uint64){"totals": p.totals, "pause": p.pause}}
}

// Start is called just before the program runs.
func (p *Probe) Start() { p.started = time.Now() }

// Stop writes out the rest of the trace.
func (p *Probe) Stop() error {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	out := p.out
	if p.out = nil; out == nil {
		return nil
	}
	return out.Flush()
}

func (p *Probe) totals(args []uint64) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.latest.AllocatedBytes, p.latest.AllocatedObjects = int64(args[0]), int64(args[1])
	p.latest.HeapBytes, p.latest.UsedBytes = int64(uint32(args[2])), int64(uint32(args[3]))
}

func (p *Probe) pause(args []uint64) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	pause, cause := &p.latest, causes[uint32(args[0])]
	pause.Kind, pause.Cause, pause.PauseNS = cause.kind, cause.name, int64(args[1])
	pause.StartNS = time.Since(p.started).Nanoseconds() - pause.PauseNS
	pause.CompletedTrace = advance(&p.traces, args[2]) > 0 || cause.kind == trace.Full
	pause.ScannedObjects, pause.ScannedBytes = advance(&p.scannedObjects, args[3]), advance(&p.scannedBytes, args[4])
	pause.LiveBytes = int64(uint32(args[5]))
	if p.out != nil {
		p.line = pause.AppendLine(p.line[:0])
		_, _ = p.out.Write(p.line) // Stop reports a failure
	}
}

// advance updates a running total, and returns how much it grew.
func advance(total *int64, now uint64) int64 {
	growth := int64(now) - *total
	*total = int64(now)
	return growth
}
