// Runs one std::web program, in a sandboxed frame that cannot reach the playground's page or storage.

import { limitedOutput, type Report } from "./report";

const patienceSeconds = 3;

const report = (message: Report) => parent.postMessage(message, "*");

function fail(failure: { kind?: string; message: string }) {
  report({ stream: "stderr", text: `${failure.kind ?? "error"}: ${failure.message}\n` });
  report({ ended: "Failed" });
}

let busySince: number | undefined;

/** The program calls this as it works. A browser may give the frame the playground's own thread. */
function poll() {
  if (busySince === undefined) {
    busySince = performance.now();
    setTimeout(() => (busySince = undefined));
  } else if (performance.now() - busySince > patienceSeconds * 1000) {
    throw new Error(`the program kept the page busy for ${patienceSeconds} seconds, so it was stopped`);
  }
}

addEventListener("error", (event) => fail(event.error ?? event));
addEventListener("unhandledrejection", (event) => fail(event.reason));
addEventListener("message", async ({ data, source }: MessageEvent<{ wasm: Uint8Array; module: string }>) => {
  if (source !== parent) return;
  const { default: load } = await import(`data:text/javascript,${encodeURIComponent(data.module)}`);
  await load({}, { wasm: data.wasm, stdout: limitedOutput("stdout", report), stderr: limitedOutput("stderr", report), poll });
});
