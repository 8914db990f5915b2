// What a running program tells the page.

export type Stream = "stdout" | "stderr" | "notice";

export type Report = { stream: Stream; text: string } | { ended: string };

const maxCharacters = 200_000;
const maxWrites = 5_000;

/**
 * Returns a function that reports output at once, since a program in an endless loop has no later
 * chance to. Past a limit it drops the rest, so that a flood cannot bury the page in messages.
 * Each stream has a limit of its own, so a panic shows even after a flood.
 */
export function limitedOutput(stream: Stream, report: (report: Report) => void): (text: string) => void {
  let characters = maxCharacters;
  let writes = maxWrites;
  return (text) => {
    if (characters < 0 || writes < 0) return;
    if (--writes >= 0) report({ stream, text: text.slice(0, characters) });
    characters -= text.length;
    if (characters < 0 || writes < 0) report({ stream: "notice", text: `\n[${stream} is too long; the rest is not shown]\n` });
  };
}
