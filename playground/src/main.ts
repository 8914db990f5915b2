// The page: what each control does.

import { ask } from "./compiler";
import { createEditor, createWatView, setText } from "./editor";
import { launch } from "./launch";
import { decodeLink, encodeLink, type Program } from "./link";
import { Output } from "./output";

const element = <E extends HTMLElement = HTMLButtonElement>(id: string) => document.getElementById(id) as E;

const stdin = element<HTMLTextAreaElement>("stdin");
const picker = element<HTMLSelectElement>("examples");
const output = new Output(element("output"));
const editor = createEditor(element("editor"), edited);
const watView = createWatView(element("wat"));

const source = () => editor.state.doc.toString();
const program = (): Program => ({ source: source(), stdin: stdin.value });
const say = (status: string) => (element("status").textContent = status);

let running = new AbortController();
let watTimer: number | undefined;

/** The address stands for the program only until that changes; from then on, the tab keeps a draft. */
function edited() {
  if (location.hash) history.replaceState(null, "", location.pathname + location.search);
  sessionStorage.setItem("draft", JSON.stringify(program()));
  picker.value = "";
  clearTimeout(watTimer);
  watTimer = setTimeout(refreshWat, 400);
}

function open(opened: Program) {
  stop("Ready");
  output.clear();
  stdin.value = opened.stdin;
  element<HTMLDetailsElement>("input").open = opened.stdin !== "";
  setText(editor, opened.source);
}

function showPane(name: "result" | "wat") {
  for (const pane of ["result", "wat"]) {
    element(pane).hidden = pane !== name;
    element(`show-${pane}`).ariaPressed = String(pane === name);
  }
  void refreshWat();
}

async function refreshWat() {
  if (element("wat").hidden) return;
  const text = await ask("wat", source()).catch((failure: Error) => failure.message.replace(/^/gm, ";; "));
  setText(watView, text);
}

function complain(failure: Error) {
  stop("Failed");
  showPane("result");
  output.clear();
  output.write("stderr", failure.message);
}

function stop(status: string) {
  running.abort();
  output.flush();
  element("stop").disabled = true;
  say(status);
}

async function run() {
  stop("Compiling…");
  const { signal } = (running = new AbortController());
  element("stop").disabled = false;
  showPane("result");
  output.clear();
  const build = await ask("build", source()).catch((failure) => void (signal.aborted || complain(failure)));
  if (!build || signal.aborted) return;
  say("Running…");
  launch(build, stdin.value, element("stage"), signal, (report) =>
    "ended" in report ? stop(report.ended) : output.write(report.stream, report.text),
  );
}

async function format() {
  const { doc, selection } = editor.state;
  const formatted = await ask("format", doc.toString());
  if (editor.state.doc === doc && formatted !== source()) setText(editor, formatted, doc.lineAt(selection.main.head).number);
}

async function share() {
  history.replaceState(null, "", `#${await encodeLink(program())}`);
  try {
    await navigator.clipboard.writeText(location.href);
    say("Link copied");
  } catch {
    say("The link is in the address bar");
  }
}

/** Opens a link's program, but never runs it unasked. A link that cannot be read stays in the address. */
async function openLink(hash: string) {
  try {
    open(await decodeLink(hash.slice(1)));
  } finally {
    history.replaceState(null, "", hash);
  }
}

function shortcut(event: KeyboardEvent) {
  const action = event.ctrlKey || event.metaKey ? { Enter: "run", s: "format" }[event.key] : undefined;
  if (!action) return;
  event.preventDefault();
  event.stopPropagation();
  element(action).click();
}

async function start() {
  const examples: Record<string, Program> = await (await fetch("examples.json")).json();
  const openExample = (name: string) => {
    open(examples[name]);
    picker.value = name;
  };
  picker.append(...Object.keys(examples).map((name) => new Option(name.replaceAll("_", " "), name)));
  picker.onchange = () => openExample(picker.value);
  // The draft comes first: it stays if the link is bad, and Undo brings it back if the link is good.
  const { hash } = location;
  const draft = sessionStorage.getItem("draft");
  if (draft) open(JSON.parse(draft));
  else if (!hash) openExample("mandelbrot");
  if (hash) await openLink(hash);
}

element("run").onclick = run;
element("stop").onclick = () => stop("Stopped");
element("format").onclick = () => format().catch(complain);
element("share").onclick = () => share().catch(complain);
element("show-result").onclick = () => showPane("result");
element("show-wat").onclick = () => showPane("wat");
stdin.oninput = edited;
addEventListener("keydown", shortcut, { capture: true });
addEventListener("hashchange", () => location.hash && openLink(location.hash).catch(complain));
start().catch(complain);
