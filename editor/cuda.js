// Colours and indentation for CUDA C++. assets/styles/editor.css has the colours.

import { HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { cpp } from "@codemirror/legacy-modes/mode/clike";
import { tags } from "@lezer/highlight";

const CUDA_WORDS = [
  [/^__(global|device|host|shared|constant|managed|restrict|forceinline)__$/, "keyword"],
  [/^(dim3|half|(u?(char|short|int|long)|float|double)[1-4])$/, "type"],
  [/^(threadIdx|blockIdx|blockDim|gridDim|warpSize|__syncthreads|__syncwarp)$/, "builtin"],
];

const language = StreamLanguage.define({
  ...cpp,
  token(stream, state) {
    const style = cpp.token(stream, state);
    if (stream.current() === "*" && style === "type") return null;
    return CUDA_WORDS.find(([words]) => words.test(stream.current()))?.[1] ?? style;
  },
});

const colours = HighlightStyle.define([
  { tag: [tags.keyword, tags.typeName, tags.atom], class: "token-keyword" },
  { tag: tags.standard(tags.variableName), class: "token-built-in" },
  { tag: tags.string, class: "token-string" },
  { tag: tags.meta, class: "token-directive" },
  { tag: tags.comment, class: "token-comment" },
]);

export const cuda = [language, syntaxHighlighting(colours)];
