// Package faults tests the ways in which other compilers and collectors are known to have failed
// their users: long lists, full heaps, deep stacks, cyclic values and output that is lost at exit.
package faults
