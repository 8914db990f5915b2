package faults

import (
	"strings"
	"testing"
	"testing/fstest"

	"quartz"
)

func TestAnExportLeavesNothingBuffered(t *testing.T) {
	files := fstest.MapFS{"main.qz": {Data: []byte(`import std::io;
		let log = io::Writer::stdout();
		@[ffi_export("note")]
		fun note(text: string) { let _ = log.write(text); }`)}}
	module, err := quartz.Compile(t.Context(), files, "main.qz", nil)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = module.Close() }()
	var stdout strings.Builder
	instance, err := module.Instantiate(t.Context(), &quartz.Config{Stdout: &stdout})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = instance.Close() }()
	for _, want := range []string{"a", "aa"} {
		if _, err := instance.Call(t.Context(), "note", "a"); err != nil || stdout.String() != want {
			t.Errorf("got %q and %v, want %q", &stdout, err, want)
		}
	}
}
