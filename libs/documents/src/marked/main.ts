// The program that runs in a sandbox, as a bundle: node main.mjs [--csv SHEET] < DOCUMENT
// It prints one line of JSON, which is an `Index` or a refusal, and then the text. It opens no file of the task's.
import { buffer } from "node:stream/consumers";
import { Refusal } from "../refusal.ts";
import { layOut, layOutCsv } from "./lay-out.ts";
import { OtherFormat, readMarked } from "./read.ts";

// The PDF parser warns on standard output.
console.log = console.info = console.warn = () => {};

try {
  const [csv, sheet = ""] = process.argv.slice(2);
  const content = await readMarked(await buffer(process.stdin));
  const { index, lines } = csv ? layOutCsv(content, sheet) : layOut(content);
  process.stdout.write(`${[JSON.stringify(index), ...lines].join("\n")}\n`);
} catch (error) {
  if (!(error instanceof Refusal)) throw error;
  const format = error instanceof OtherFormat ? error.format : "";
  process.stdout.write(`${JSON.stringify({ problem: error.message, format })}\n`);
}
