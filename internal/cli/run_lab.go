package cli

import (
	"cmp"
	"context"
	"os"

	"github.com/spf13/pflag"

	"quartz/internal/compiler"
	"quartz/internal/gclab/probe"
	"quartz/internal/gclab/trace"
	"quartz/internal/host"
	"quartz/internal/lower"
)

// labFlags are the flags of run that watch or steer the collector.
type labFlags struct {
	traceName string

	probe     probe.Probe
	traceFile *os.File
}

func (l *labFlags) add(flags *pflag.FlagSet) {
	flags.StringVar(&l.traceName, "gc-trace", "", "write a record of every pause of the collector to `FILE`")
}

func (l *labFlags) options() lower.Lab { return lower.Lab{Pauses: l.traceName != ""} }

func (l *labFlags) attach(command []string, _ *compiler.Result) (extension *host.Extension, err error) {
	if l.traceName == "" {
		return nil, nil
	}
	if l.traceFile, err = os.Create(l.traceName); err != nil {
		return nil, fileError("write", l.traceName, err)
	}
	l.probe.TraceTo(l.traceFile, trace.Header{Command: command})
	return l.probe.Extension(), nil
}

func (l *labFlags) run(ctx context.Context, module *host.Module, process host.Process) (int, error) {
	l.probe.Start()
	status, err := module.Run(ctx, process)
	if l.traceFile != nil {
		if failure := cmp.Or(l.probe.Stop(), l.traceFile.Close()); failure != nil {
			err = cmp.Or(err, fileError("write", l.traceName, failure))
		}
	}
	return status, err
}
