// Package library tests the prelude and the standard modules, against Go's library where it has the same function.
package library
