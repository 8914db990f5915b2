// Package resident measures the memory of child processes, for the tests and the benchmark.
package resident
