// Runs one WASI program. The page stops it by terminating this worker.

import { ConsoleStdout, File, OpenFile, PreopenDirectory, WASI } from "@bjorn3/browser_wasi_shim";
import { limitedOutput, type Report, type Stream } from "./report";

const report = (message: Report) => postMessage(message);

/** It claims to be a terminal, so programs flush each line. */
function terminal(stream: Stream): ConsoleStdout {
  const decoder = new TextDecoder();
  const write = limitedOutput(stream, report);
  return new ConsoleStdout((bytes) => write(decoder.decode(bytes, { stream: true })));
}

onmessage = async ({ data }: MessageEvent<{ wasm: Uint8Array<ArrayBuffer>; stdin: string }>) => {
  const stdin = new OpenFile(new File(new TextEncoder().encode(data.stdin)));
  const files = [stdin, terminal("stdout"), terminal("stderr"), new PreopenDirectory(".", new Map())];
  const wasi = new WASI(["main"], [], files, { debug: false });
  let exports: { memory: WebAssembly.Memory; _start(): void; quartz_flush?(): void } | undefined;
  try {
    const { instance } = await WebAssembly.instantiate(data.wasm, { wasi_snapshot_preview1: wasi.wasiImport });
    exports = instance.exports as unknown as NonNullable<typeof exports>;
    if (!exports._start) throw new Error("the program has no function `main` to start from");
    const start = performance.now();
    const status = wasi.start({ exports });
    report({ ended: status === 0 ? `Finished in ${Math.ceil(performance.now() - start)} ms` : `Exited with status ${status}` });
  } catch (failure) {
    exports?.quartz_flush?.();
    report({ stream: "stderr", text: `error: ${(failure as Error).message}\n` });
    report({ ended: "Failed" });
  }
};
