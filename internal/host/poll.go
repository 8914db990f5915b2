package host

import (
	"context"
	"time"
)

// poll serves the checks that internal/countdown compiles in.
func poll(ctx context.Context, _ []uint64) { instanceOf(ctx).checkStop() }

// checkStop unwinds the program if it has been interrupted or cancelled.
func (in *instance) checkStop() {
	if in.interrupted.Load() {
		panic(ErrInterrupted)
	}
	if in.caller.Err() != nil {
		panic(context.Cause(in.caller))
	}
}

// sleep ends early if the program is cancelled.
func (in *instance) sleep(nanoseconds int64) {
	select {
	case <-time.After(time.Duration(nanoseconds)):
	case <-in.caller.Done():
	}
}
