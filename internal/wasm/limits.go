package wasm

import "fmt"

// What browsers and Node accept, as the WebAssembly JavaScript interface fixes it.
const (
	maxLocals = 50_000
	maxValues = 1000 // parameters, or results
)

// CheckLimits returns an error if a function holds more values than all engines accept.
func (m *Module) CheckLimits() error {
	for i := range m.Funcs {
		f := &m.Funcs[i]
		s := m.Signatures[f.Signature]
		if n := max(len(s.Params), len(s.Results)); n > maxValues {
			return fmt.Errorf("function %s takes or returns %d machine values, and the limit is %d; pass a struct instead", f.Name, n, maxValues)
		}
		if n := len(s.Params) + len(f.Locals); n > maxLocals {
			return fmt.Errorf("function %s needs %d values at once, and the limit is %d; split it, or keep them in a vec", f.Name, n, maxLocals)
		}
	}
	return nil
}
