// The parsers as one folder that needs nothing but Node, for a sandbox. It loads none of them.
import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { cp } from "node:fs/promises";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

export const PROGRAM = "main.mjs";

const SOURCE = import.meta.dirname;
/** A checkout has the first, and a build the second. */
const [BUNDLER, BUNDLE] = [join(SOURCE, "../scripts/bundle.ts"), join(SOURCE, "../dist")];
const LOCKFILE = join(SOURCE, "../../../pnpm-lock.yaml");
const OF_PDF_PARSER = [
  "package.json",
  "LICENSE",
  "legacy/build/pdf.mjs",
  "legacy/build/pdf.worker.mjs",
  "cmaps",
  "standard_fonts",
];

/** It changes whenever the program would. */
export function programVersion(): string {
  const digest = createHash("sha256");
  for (const path of [LOCKFILE, BUNDLER].filter((one) => existsSync(one))) digest.update(readFileSync(path));
  for (const name of readdirSync(SOURCE, { recursive: true, encoding: "utf8" }).sort()) {
    if (/(?<!\.test)\.ts$/.test(name)) digest.update(`\0${name}\0`).update(readFileSync(join(SOURCE, name)));
  }
  return digest.digest("hex");
}

export async function writeProgram(folder: string): Promise<void> {
  const parser = dirname(fileURLToPath(import.meta.resolve("pdfjs-dist/package.json")));
  const copies = OF_PDF_PARSER.map(
    (path) => [join(parser, path), join(folder, "node_modules/pdfjs-dist", path)] as const,
  );
  for (const [from, to] of copies) await cp(from, to, { recursive: true });
  // In a process of its own, which takes the bundler's memory with it.
  if (existsSync(BUNDLER)) await promisify(execFile)(process.execPath, [BUNDLER, folder]);
  else await cp(BUNDLE, folder, { recursive: true });
}
