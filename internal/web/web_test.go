package web_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"quartz/internal/compiler"
	"quartz/internal/load"
	"quartz/internal/source"
	"quartz/internal/testenv"
	"quartz/internal/web"
)

// build writes NAME.wasm, NAME.mjs and NAME.d.mts, and returns the module's text.
func build(t *testing.T, folder, name, entry string, options compiler.Options) string {
	t.Helper()
	options.Config, options.Verify = load.Config{FS: os.DirFS(filepath.Dir(entry)), Entry: filepath.Base(entry), Target: "web"}, true
	result, err := compiler.Compile(options)
	if err != nil || result.Output == nil {
		t.Fatal(err, source.Refusal(result.Diagnostics))
	}
	module, err := web.Module(result.Boundary, name+" #1.wasm")
	if err != nil {
		t.Fatal(err)
	}
	testenv.WriteFile(t, filepath.Join(folder, name+" #1.wasm"), string(result.Output))
	testenv.WriteFile(t, filepath.Join(folder, name+".mjs"), string(module))
	testenv.WriteFile(t, filepath.Join(folder, name+".d.mts"), string(web.Declarations(result.Boundary)))
	return string(module)
}

const boundary = "../../testdata/boundary.qz"

func TestFromJavaScript(t *testing.T) {
	node, folder := testenv.Tool(t, "node"), t.TempDir()
	build(t, folder, "plain", boundary, compiler.Options{})
	build(t, folder, "stressed", boundary, compiler.Options{GCStress: true})
	build(t, folder, "unoptimised", boundary, compiler.Options{GCStress: true, Unoptimised: true})
	build(t, folder, "system", "testdata/system.qz", compiler.Options{})
	if output, err := exec.CommandContext(t.Context(), node, "--expose-gc", "testdata/boundary.mjs", folder).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
}

func TestUnusedCodeIsLeftOut(t *testing.T) {
	module := build(t, t.TempDir(), "hello", "../../examples/hello.qz", compiler.Options{})
	for _, name := range []string{"writeText", "FinalizationRegistry", "handles", "wasi_random_get"} {
		if strings.Contains(module, name) {
			t.Errorf("the module for hello has %s", name)
		}
	}
}
