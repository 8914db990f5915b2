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
	build(t, folder, "odd", "testdata/odd.qz", compiler.Options{GCStress: true})
	if output, err := exec.CommandContext(t.Context(), node, "--expose-gc", "testdata/boundary.mjs", folder).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
}

const typedUser = `
import loadOdd from "./odd.mjs";
import load, { QuartzError, type Host } from "./plain.mjs";

class Rules {
  valueOf() { return 1; }
  allowed = Object.assign(() => true, { inner: () => 2 });
}
const odd = await loadOdd(new Rules());
const sum: number = odd.new(1) + odd.constructor() + odd.__proto__();
// @ts-expect-error
await loadOdd({ valueOf: () => 1 });

declare const host: Host;
const q = await load(host, { stdout: (text) => text.length });
const values: [string, Float64Array, bigint | null] = [q.twice((text) => text.trim(), "a"), q.scale([sum], 2), q.largest()];
q.counter("a").release();
// @ts-expect-error
q.greet(values);
export const line = (thrown: unknown) => thrown instanceof QuartzError && thrown.line;
`

func TestFromTypeScript(t *testing.T) {
	tsc, folder := testenv.Tool(t, "../../node_modules/.bin/tsc"), t.TempDir() // from `npm ci`
	build(t, folder, "plain", boundary, compiler.Options{})
	build(t, folder, "odd", "testdata/odd.qz", compiler.Options{})
	user := filepath.Join(folder, "user.mts")
	testenv.WriteFile(t, user, typedUser)
	command := exec.CommandContext(t.Context(), tsc, "--noEmit", "--strict", "--skipDefaultLibCheck", "--typeRoots", folder, "--module", "nodenext", user)
	if output, err := command.CombinedOutput(); err != nil {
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
