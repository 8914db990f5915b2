// Package resident measures the memory of child processes, for the tests and the benchmark.
package resident

import "os"

// ResetPeak makes Linux forget what this process has had resident so far. Elsewhere it does nothing.
func ResetPeak() {
	_ = os.WriteFile("/proc/self/clear_refs", []byte("5"), 0)
}
