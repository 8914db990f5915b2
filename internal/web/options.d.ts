export interface Options {
  /** The module, or where to fetch it. By default, the .wasm file beside this one. */
  wasm?: BufferSource | WebAssembly.Module | URL | string | Response | Promise<Response>;
  /** Takes what the program prints. By default, standard output in Node and the console elsewhere. */
  stdout?: (text: string) => void;
  /** The same for standard error. */
  stderr?: (text: string) => void;
  /** Library modules may take options of their own. */
  [name: string]: any;
}

/** A Quartz closure. It lives until this function is collected, or `release` is called. */
export type Callback<F> = F & { release(): void };

/** A function returned an "error"; or a "panic" or an "exit" ended the instance, which is now "stopped". */
export declare class QuartzError extends Error {
  kind: "error" | "panic" | "exit" | "stopped";
  /** Where a panic happened. */
  file?: string;
  line?: number;
  /** Of an exit. */
  status?: number;
}
