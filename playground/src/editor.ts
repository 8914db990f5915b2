// The two CodeMirror views, and the compiler's help while typing.

import { acceptCompletion, autocompletion, type CompletionContext } from "@codemirror/autocomplete";
import { indentWithTab, isolateHistory } from "@codemirror/commands";
import { indentUnit, syntaxHighlighting } from "@codemirror/language";
import { type Diagnostic, linter, lintGutter } from "@codemirror/lint";
import { EditorState, type Text } from "@codemirror/state";
import { EditorView, hoverTooltip, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter, highlightCode } from "@lezer/highlight";
import { basicSetup } from "codemirror";
import { ask, type Problem } from "./compiler";
import { quartz, wat } from "./syntax";

const common = [syntaxHighlighting(classHighlighter), EditorView.darkTheme.of(true)];

export function textElement(tag: string, className: string, textContent = ""): HTMLElement {
  return Object.assign(document.createElement(tag), { className, textContent });
}

/** A fix applies only to the text that it was found in. */
function toDiagnostic({ fix, ...problem }: Problem, checked: Text): Diagnostic {
  const apply = (view: EditorView) => view.state.doc === checked && view.dispatch({ changes: fix });
  return { ...problem, actions: fix ? [{ name: fix.title, apply }] : [] };
}

async function diagnose({ state: { doc } }: EditorView): Promise<Diagnostic[]> {
  return (await ask("check", doc.toString())).map((problem) => toDiagnostic(problem, doc));
}

async function describe(view: EditorView, position: number) {
  const hover = await ask("hover", view.state.doc.toString(), position);
  if (!hover) return null;
  const code = textElement("pre", "");
  const put = (text: string, classes = "") => code.append(textElement("span", classes, text));
  highlightCode(hover.code, quartz.parser.parse(hover.code), classHighlighter, put, () => put("\n"));
  const doc = textElement("p", "");
  doc.append(...hover.doc.split("`").map((piece, i) => (i % 2 ? textElement("code", "", piece) : piece)));
  const dom = textElement("div", "hover");
  dom.append(code, hover.doc && doc);
  return { pos: hover.from, end: hover.to, above: true, create: () => ({ dom }) };
}

async function complete(context: CompletionContext) {
  if (!context.explicit && !context.matchBefore(/(\b[A-Za-z_]\w*|[^.\d]\.|\w\d\.|::)$/)) return null;
  return { ...(await ask("complete", context.state.doc.toString(), context.pos)), filter: false };
}

export function createEditor(parent: HTMLElement, onChange: () => void): EditorView {
  return new EditorView({
    parent,
    extensions: [
      basicSetup,
      common,
      quartz,
      indentUnit.of("    "),
      keymap.of([{ key: "Tab", run: acceptCompletion }, indentWithTab]),
      linter(diagnose, { delay: 200 }),
      lintGutter(),
      hoverTooltip(describe),
      autocompletion({ override: [complete] }),
      EditorView.contentAttributes.of({ "aria-label": "Program" }),
      EditorView.updateListener.of((update) => update.docChanged && onChange()),
    ],
  });
}

export function createWatView(parent: HTMLElement): EditorView {
  return new EditorView({ parent, extensions: [common, wat, lineNumbers(), EditorState.readOnly.of(true)] });
}

/** Replaces a view's text as one step that can be undone, and keeps the cursor on its line. */
export function setText(view: EditorView, text: string, line = 1) {
  const insert = view.state.toText(text);
  const anchor = insert.line(Math.min(line, insert.lines)).from;
  const annotations = isolateHistory.of("full"); // one step of Undo, however soon after the last
  view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert }, selection: { anchor }, scrollIntoView: true, annotations });
}
