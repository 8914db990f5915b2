// Package limits tests docs/limits.md: below the limits, large programs work and cost in proportion
// to their size; past them, the refusal is quick and clear. To see how time grows:
//
//	go test ./test/limits -run NONE -bench . -benchtime 1x
package limits
