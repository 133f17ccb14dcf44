// Makes the program that a sandbox runs, but for the PDF parser, which it finds beside itself: node bundle.ts FOLDER
import { join } from "node:path";
import { build } from "rolldown";

const [dir] = process.argv.slice(2);
if (!dir) throw new Error("Name the folder to write to.");
await build({
  input: join(import.meta.dirname, "../src/marked/main.ts"),
  platform: "node",
  external: /^pdfjs-dist\//,
  logLevel: "silent",
  output: { dir, format: "esm", entryFileNames: "[name].mjs", chunkFileNames: "[name]-[hash].mjs" },
});
