// Writes the console's files into a folder, for a package or an image: node build.ts FOLDER
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { bundle } from "./bundle.ts";

const [folder] = process.argv.slice(2);
if (!folder) throw new Error("Name the folder to write to.");
await mkdir(folder, { recursive: true });
for (const [name, body] of await bundle()) await writeFile(join(folder, name), body);
