// Runs compiler.wasm, away from the page's thread.

import "go-runtime"; // the Go distribution's wasm_exec.js, which defines Go
import type { Question, Reply } from "./compiler";

declare const Go: new () => { importObject: WebAssembly.Imports; run(instance: WebAssembly.Instance): Promise<void> };
declare function quartzAnswer(...question: Question): string;

const go = new Go();
const started = WebAssembly.instantiateStreaming(fetch("compiler.wasm"), go.importObject).then(({ instance }) => {
  void go.run(instance);
});

onmessage = async (event: MessageEvent<Question>) => {
  try {
    await started;
    postMessage(JSON.parse(quartzAnswer(...event.data)));
  } catch (failure) {
    postMessage({ error: `the compiler failed: ${failure}`, fatal: true } satisfies Reply);
  }
};
