import { common, createLowlight } from "lowlight";

export type Span = [text: string, className?: string];

const lowlight = createLowlight(common);
lowlight.registerAlias({
  bash: ["env"],
  ini: ["cfg", "conf"],
  json: ["json5", "jsonl", "ndjson", "ipynb"],
  xml: ["htm", "vue"],
});

type Node = ReturnType<typeof lowlight.highlight>["children"][number];

/** The spans of each line, or nothing for a language that is not known. A language is a name or a file's ending. */
export function highlight(text: string, language: string): Span[][] | undefined {
  if (!lowlight.registered(language)) return undefined;
  const lines: Span[][] = [[]];
  function add(node: Node, className?: string): void {
    if (node.type === "element") {
      const own = (node.properties.className as string[]).find((name) => name.startsWith("hljs-"));
      for (const child of node.children) add(child, own);
    } else if (node.type === "text") {
      for (const [at, part] of node.value.split("\n").entries()) {
        if (at > 0) lines.push([]);
        if (part) lines.at(-1)?.push([part, className]);
      }
    }
  }
  for (const node of lowlight.highlight(language, text).children) add(node);
  return lines;
}
