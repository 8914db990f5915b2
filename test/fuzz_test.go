package test

import (
	"path/filepath"
	"testing"

	"github.com/tetratelabs/wazero"

	"quartz/internal/qztest"
	"quartz/internal/testenv"
)

// FuzzCompile holds the checker to its promise: what it accepts, the later stages turn into a valid module.
func FuzzCompile(f *testing.F) {
	seeds, err := filepath.Glob("programs/language/*.qz")
	if err != nil {
		f.Fatal(err)
	}
	for _, path := range seeds {
		f.Add(testenv.ReadFile(f, path))
	}
	f.Fuzz(func(t *testing.T, text string) {
		if module, _ := qztest.Try(t, qztest.Optimised.Options(qztest.Source(text))); module != nil {
			engine := wazero.NewRuntimeWithConfig(t.Context(), wazero.NewRuntimeConfigInterpreter())
			defer func() { _ = engine.Close(t.Context()) }()
			if _, err := engine.CompileModule(t.Context(), module); err != nil {
				t.Fatal(err)
			}
		}
	})
}
