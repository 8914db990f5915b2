package library_test

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"

	"quartz/internal/qztest"
)

const readEachArgument = `fun main() {
    for path in args() {
        match file_read(path) {
            text or _ => println("{}", text),
            _ or failure => err_println("{}", failure),
        }
    }
}
`

// A trickle accepts one byte per write.
type trickle struct{ strings.Builder }

func (w *trickle) Write(p []byte) (int, error) { return w.Builder.Write(p[:min(len(p), 1)]) }

// TestPreludeOnOtherHosts runs on plain wazero, whose preopens are not those that quartz run gives.
func TestPreludeOnOtherHosts(t *testing.T) {
	t.Parallel()
	module := qztest.Build(t, qztest.Source(readEachArgument))
	engine := wazero.NewRuntimeWithConfig(t.Context(), wazero.NewRuntimeConfigInterpreter())
	defer func() { _ = engine.Close(t.Context()) }()
	wasi_snapshot_preview1.MustInstantiate(t.Context(), engine)
	const refused = ": outside the directories this program may use (grant it with --dir)\n"

	for _, c := range []struct{ preopens, paths, want string }{
		{"", "f", "file_open at f" + refused},
		{"/", "f /f ./f", "/\n/\n/\n"},
		{"/data", "/data/f /database/f /data//f", "/data\nfile_open at /database/f" + refused + "/data\n"},
		{"/a / /a/b", "/a/b/f /a/f f", "/a/b\n/a\n/\n"},
		{"assets", "./assets/f f", "assets\nfile_open at f" + refused},
	} {
		mounts := wazero.NewFSConfig()
		for name := range strings.FieldsSeq(c.preopens) {
			mounts = mounts.WithFSMount(fstest.MapFS{"f": {Data: []byte(name)}}, name)
		}
		var output trickle
		config := wazero.NewModuleConfig().WithFSConfig(mounts).WithArgs(strings.Fields(c.paths)...)
		config = config.WithStdout(&output).WithStderr(&output)
		if _, err := engine.InstantiateWithConfig(t.Context(), module, config); err != nil {
			t.Fatal(err)
		}
		if output.String() != c.want {
			t.Errorf("with preopens %q, got %q, want %q", c.preopens, output.String(), c.want)
		}
	}
}
