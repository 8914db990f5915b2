// Highlighting for Quartz and for WebAssembly's text format. The colours are in style.css.

import { StreamLanguage, type StringStream } from "@codemirror/language";

type Rules = [pattern: RegExp, style: string | null][];

function firstMatch(stream: StringStream, rules: Rules): string | null {
  for (const [pattern, style] of rules) if (stream.match(pattern)) return style;
  stream.next();
  return null;
}

const quartzRules: Rules = [
  [/^\/\/.*/, "comment"],
  [/^@\[\w*/, "meta"],
  [/^'(\\x..|\\.|[^'\\])'/, "string"],
  [/^(0x[\da-fA-F_]+|0b[01_]+|\d[\d_]*(\.\d[\d_]*)?([eE][+-]?\d+)?)/, "number"],
  [/^(true|false|nil|self)\b/, "atom"],
  [/^(as|break|continue|declare|else|enum|for|fun|if|import|in|interface|let|match|module|or|return|struct|try|while)\b/, "keyword"],
  [/^(make|sizeof)(?=\[)/, "keyword"],
  [/^[a-z_]\w*(?=\()/, "labelName"],
  [/^((any|bool|byte|error|f32|f64|i32|i64|string|u32|u64)\b|(map|ptr|vec)(?=\[)|[A-Z]\w*)/, "typeName"],
  [/^\w+/, null],
];

/** The state is the quote that ends the string that we are in, since strings span lines. */
export const quartz = StreamLanguage.define<{ quote?: string }>({
  startState: () => ({}),
  token(stream, state) {
    state.quote ??= stream.eat(/["`]/) || undefined;
    if (!state.quote) return firstMatch(stream, quartzRules);
    stream.match(state.quote === "`" ? /^[^`]*/ : /^(\\.?|[^"\\])*/);
    if (stream.eat(state.quote)) state.quote = undefined;
    return "string";
  },
  languageData: { commentTokens: { line: "//" }, closeBrackets: { brackets: ["(", "[", "{", '"', "`"] } },
});

const watRules: Rules = [
  [/^(;;.*|\(;.*?;\))/, "comment"],
  [/^"(\\.|[^"\\])*"/, "string"],
  [/^\$[^\s()]+/, "labelName"],
  [/^-?\d[\w.+-]*/, "number"],
  [/^(i32|i64|f32|f64|v128)(?![.\w])/, "typeName"],
  [/^(module|func|param|result|local|global|type|import|export|memory|table|data|elem|block|loop|if|else|end)(?![.\w])/, "keyword"],
  [/^[\w.]+/, null],
];

export const wat = StreamLanguage.define({ token: (stream) => firstMatch(stream, watRules) });
