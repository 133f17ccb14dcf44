import { globSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import { ROOT } from "../launcher/root.mjs";
import { isTest, violationsIn } from "./import-rules.ts";

process.chdir(ROOT);
const manifests = globSync("{libs/*,services/*}/package.json");
const packages = new Map<string, string>(
  manifests.map((path) => [JSON.parse(readFileSync(path, "utf8")).name, dirname(path)]),
);
const sources = globSync(["{libs,services}/**/*.{ts,tsx,mjs}", "deploy/launcher/**/*.{ts,mjs}"], {
  exclude: ["**/node_modules", "**/dist"],
}).filter((path) => !isTest(path));
const violations = sources.flatMap((path) => violationsIn({ path, text: readFileSync(path, "utf8") }, packages));

console.log([...violations, `Checked the imports of ${sources.length} files.`].join("\n"));
if (violations.length > 0) process.exitCode = 1;
