package main

import (
	"bytes"
	"fmt"
	"math"
	"os"
	"os/exec"
	"slices"
	"time"
)

func progress(format string, args ...any) { fmt.Fprintf(os.Stderr, format+"\n", args...) }

// timeCommand returns the wall-clock milliseconds of a whole process.
func timeCommand(command *exec.Cmd) (float64, error) {
	var stderr bytes.Buffer
	command.Stderr = &stderr
	start := time.Now()
	if err := command.Run(); err != nil {
		return 0, fmt.Errorf("%s: %w\n%.2000s", command, err, &stderr)
	}
	return milliseconds(time.Since(start)), nil
}

// A trial makes the command for one timed round.
type trial func(round int) *exec.Cmd

func repeat(name string, args ...string) trial {
	return func(int) *exec.Cmd { return exec.Command(name, args...) }
}

// race returns the median time of each trial. They take turns, so that they meet the same
// conditions, after one round that warms the caches.
func race(rounds int, trials ...trial) ([]float64, error) {
	times := make([][]float64, len(trials))
	for round := range rounds + 1 {
		for i, next := range trials {
			elapsed, err := timeCommand(next(round))
			if err != nil {
				return nil, err
			}
			times[i] = append(times[i], elapsed)
		}
	}
	medians := make([]float64, len(trials))
	for i := range times {
		medians[i] = median(times[i][1:])
	}
	return medians, nil
}

func milliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

func geometricMean(values []float64) float64 {
	sum := 0.0
	for _, value := range values {
		sum += math.Log(value)
	}
	return math.Exp(sum / float64(len(values)))
}
