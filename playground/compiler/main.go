//go:build js && wasm

// Compiler is the playground's service as a WebAssembly program. It defines one global function,
// quartzAnswer(method, source, position), which returns JSON.
package main

import (
	"syscall/js"

	"quartz/playground/service"
)

func main() {
	s := service.New()
	js.Global().Set("quartzAnswer", js.FuncOf(func(_ js.Value, args []js.Value) any {
		return string(s.Answer(args[0].String(), args[1].String(), args[2].Int()))
	}))
	select {}
}
