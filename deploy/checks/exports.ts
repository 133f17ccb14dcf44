// Fails if a package of the workspace in the current folder exports a file that does not exist.
import { existsSync, globSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";

type Exports = string | null | { [nameOrCondition: string]: Exports };

const filesOf = (exports: Exports): string[] =>
  typeof exports === "string" ? [exports] : Object.values(exports ?? {}).flatMap(filesOf);

for (const manifest of globSync("{.,*,*/*}/package.json", { exclude: ["node_modules", "dist"] })) {
  const { exports }: { exports: Exports } = JSON.parse(readFileSync(manifest, "utf8"));
  for (const file of filesOf(exports)) {
    // A build is made when its package is packed, and test/package imports it.
    if (file.startsWith("./dist/") || existsSync(join(dirname(manifest), file))) continue;
    console.error(`${manifest} exports ${file}, which does not exist.`);
    process.exitCode = 1;
  }
}
