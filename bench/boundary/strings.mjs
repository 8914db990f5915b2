// Prints the nanoseconds of one call of greet. Each measurement has a process to itself, so that no
// call site has seen another module. Arguments: the ES module, a text, its repeats, and the calls.
import { pathToFileURL } from "node:url";

const [path, piece, repeats, calls] = process.argv.slice(2);
const module = await import(pathToFileURL(path).href);
/** @type {(name: string) => string} */
const greet = module.greet ?? (await module.default()).greet;
const name = JSON.parse(JSON.stringify(piece.repeat(Number(repeats)))); // flat, as text from outside is

function time() {
  let greeting = "";
  const start = performance.now();
  for (let i = Number(calls); i > 0; i--) greeting = greet(name);
  const elapsed = performance.now() - start;
  if (greeting !== `Hello, ${name}`) throw new Error(`${path} gave ${greeting}`);
  return (elapsed * 1e6) / Number(calls);
}

time();
console.log(Math.min(time(), time(), time()));
