import { textElement } from "./editor";
import type { Stream } from "./report";

/** The pane that shows what a program prints, always as text. It changes at most once a frame. */
export class Output {
  private pending: { stream: Stream; text: string }[] = [];

  constructor(private readonly pane: HTMLElement) {}

  clear() {
    this.pending = [];
    this.pane.replaceChildren();
  }

  write(stream: Stream, text: string) {
    const last = this.pending.at(-1);
    if (!last) requestAnimationFrame(() => this.flush());
    if (last?.stream === stream) last.text += text;
    else this.pending.push({ stream, text });
  }

  flush() {
    const { pane } = this;
    const isAtEnd = pane.scrollTop + pane.clientHeight >= pane.scrollHeight - 4;
    pane.append(...this.pending.splice(0).map(({ stream, text }) => textElement("span", stream, text)));
    if (isAtEnd) pane.scrollTop = pane.scrollHeight;
  }
}
