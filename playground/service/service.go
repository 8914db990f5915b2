// Package service answers the playground's questions about a program of one file. The shapes of its
// answers are declared in ../src/compiler.ts. Positions count UTF-16 units, as JavaScript does.
package service

import (
	"embed"
	"encoding/json"
	"fmt"
	"slices"

	"quartz/internal/analysis"
	"quartz/internal/compiler"
	"quartz/internal/format"
	"quartz/internal/load"
	"quartz/internal/source"
	"quartz/internal/web"
)

const (
	fileName = "main.qz"
	filePath = "/" + fileName
	maxHeap  = 1 << 30 // which also keeps addresses positive, as the WASI shim needs
)

// noFiles is empty: a program can import only the library.
var noFiles embed.FS

// A Service remembers the last text, so that an edit rechecks little.
type Service struct {
	workspace *analysis.Workspace
	file      *source.File
}

type object = map[string]any

// New returns a service.
func New() *Service {
	return &Service{workspace: analysis.NewWorkspace(load.Config{FS: noFiles})}
}

// Answer returns a JSON object with either a "result" or an "error".
func (s *Service) Answer(method, text string, position int) []byte {
	result, err := s.answer(method, text, position)
	reply := object{"result": result}
	if err != nil {
		reply = object{"error": err.Error()}
	}
	encoded, _ := json.Marshal(reply) // it holds only text, numbers and bytes
	return encoded
}

func (s *Service) answer(method, text string, position int) (result any, err error) {
	defer compiler.CatchFault(&err)
	switch method {
	case "check":
		return s.check(s.open(text)), nil
	case "hover":
		return s.hover(s.open(text), position), nil
	case "complete":
		return s.complete(s.open(text), position), nil
	case "format":
		formatted, diagnostics := format.Source(source.NewFile(fileName, text))
		if source.HasErrors(diagnostics) {
			return nil, source.Refusal(diagnostics)
		}
		return formatted, nil
	case "wat":
		compiled, _, err := compile(text, compiler.Text)
		if err != nil {
			return nil, err
		}
		return string(compiled.Output), nil
	case "build":
		return build(text)
	}
	return nil, fmt.Errorf("there is no method %q", method)
}

// compile builds for the web if the program imports std::web, and otherwise for WASI.
func compile(text string, form compiler.Format) (result *compiler.Result, isPage bool, err error) {
	options := compiler.Options{MaxHeap: maxHeap, Format: form, Debug: form == compiler.Text}
	options.FS, options.Entry, options.Source = noFiles, fileName, source.NewFile(fileName, text)
	isPage = slices.ContainsFunc(load.Load(options.Config).Files, func(f *load.File) bool { return f.Module == "std::web" })
	if isPage {
		// A page has no worker to terminate, so an endless loop must give way by itself.
		options.Target, options.Interruptible = "web", form == compiler.Binary
	}
	if result, err = compiler.Compile(options); err == nil && result.Output == nil {
		err = source.Refusal(result.Diagnostics)
	}
	return result, isPage, err
}

func build(text string) (object, error) {
	compiled, isPage, err := compile(text, compiler.Binary)
	if err != nil {
		return nil, err
	}
	program := object{"wasm": compiled.Output}
	if isPage {
		module, err := web.Module(compiled.Boundary, "main.wasm")
		if err != nil {
			return nil, err
		}
		program["module"] = string(module)
	}
	return program, nil
}
