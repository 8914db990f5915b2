// Starts a compiled program: in a worker, or in a frame if it uses std::web.

import { fromBase64 } from "./base64";
import type { Build } from "./compiler";
import type { Report } from "./report";

/** Runs the program until `signal` is aborted. A frame becomes a child of `stage`. */
export function launch(build: Build, stdin: string, stage: HTMLElement, signal: AbortSignal, receive: (report: Report) => void) {
  const wasm = fromBase64(build.wasm);
  if (build.module === undefined) {
    const worker = new Worker("program-worker.js");
    worker.addEventListener("message", (event) => receive(event.data), { signal });
    worker.addEventListener("error", () => receive({ ended: "The program could not start" }), { signal });
    worker.postMessage({ wasm, stdin });
    signal.addEventListener("abort", () => worker.terminate());
    return;
  }
  const frame = Object.assign(document.createElement("iframe"), { src: "frame.html", title: "The program's page" });
  frame.sandbox.add("allow-scripts");
  const begin = () => {
    frame.contentWindow?.postMessage({ wasm, module: build.module }, "*");
    frame.focus();
  };
  frame.addEventListener("load", begin, { once: true });
  addEventListener("message", (event) => event.source === frame.contentWindow && receive(event.data), { signal });
  stage.append(frame);
  signal.addEventListener("abort", () => frame.remove());
}
