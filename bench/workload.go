package main

import (
	"crypto/sha256"
	_ "embed"
	"fmt"
	"io"
	"strings"
)

//go:embed peers/expected.tsv
var expectedTable string

var (
	allocationWorkloads = []string{"binarytrees", "lru", "wordfreq", "lines", "bigfib", "exprtree"}
	computeWorkloads    = []string{"fib", "nbody", "sieve", "matmul", "quicksort"}
)

// A workload is one program, written in every language.
type workload struct {
	name            string
	small, standard input
}

// An input is a workload's argument, and the line or the hash of what it must then print.
type input struct{ size, output string }

func workloads() (all []workload) {
	_, rows, _ := strings.Cut(expectedTable, "\n")
	for row := range strings.Lines(rows) {
		cells := strings.Split(strings.TrimSpace(row), "\t")
		all = append(all, workload{cells[0], input{cells[1], cells[2]}, input{cells[3], cells[4]}})
	}
	return all
}

func (b *bench) inputOf(w workload) input {
	if b.small {
		return w.small
	}
	return w.standard
}

func (in input) check(stdout io.Reader) error {
	hash := sha256.New()
	start, err := io.ReadAll(io.LimitReader(io.TeeReader(stdout, hash), 200))
	if err != nil {
		return err
	}
	got := strings.TrimSuffix(string(start), "\n")
	if strings.HasPrefix(in.output, "sha256:") {
		if _, err := io.Copy(hash, stdout); err != nil {
			return err
		}
		got = fmt.Sprintf("sha256:%x", hash.Sum(nil))
	}
	if got != in.output {
		return fmt.Errorf("printed %q, want %q", got, in.output)
	}
	return nil
}
