import { existsSync, mkdirSync, readFileSync, renameSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { TOOLS, versionIn } from "./catalog.mjs";
import { cacheFolder } from "./folders.mjs";

/** @typedef {{ path: string, version: string }} Tool */
/** @typedef {Record<string, (Tool & { stamp: string }) | undefined>} Memory */

const memoryFile = () => join(cacheFolder(), "versions.json");

/**
 * Asks a program for its version, once: the answer is remembered until the file changes. Rejects if it does not run.
 * @param {import("./catalog.mjs").ToolName} name
 * @param {string} program
 * @returns {Promise<Tool>}
 */
export async function probe(name, program) {
  const key = `${name} ${program}`;
  const known = recall()[key];
  if (known && known.stamp === stampOf(program, known.path)) return { path: known.path, version: known.version };

  const { runCommand } = await import("./command.mjs");
  const output = await runCommand(program, TOOLS[name].versionArgs, {
    // Corepack's stand-in for pnpm would download one.
    env: { COREPACK_ENABLE_NETWORK: "0" },
    timeoutSeconds: 60,
  });
  const path = (name === "node" && /^\/.*/m.exec(output)?.[0]) || program;
  const tool = { path, version: versionIn(output) };
  remember({ ...recall(), [key]: { ...tool, stamp: stampOf(program, path) } });
  return tool;
}

/** @param {string[]} paths */
function stampOf(...paths) {
  return paths
    .map((path) => statSync(path, { throwIfNoEntry: false }))
    .map((file) => `${file?.ino}:${file?.size}:${file?.ctimeMs}`)
    .join(" ");
}

/** @returns {Memory} */
function recall() {
  try {
    return { ...JSON.parse(readFileSync(memoryFile(), "utf8")) };
  } catch {
    return {};
  }
}

/** @param {Memory} memory */
function remember(memory) {
  const live = Object.entries(memory).filter(([, tool]) => tool && existsSync(tool.path));
  const draft = `${memoryFile()}.${process.pid}`;
  try {
    mkdirSync(cacheFolder(), { recursive: true });
    writeFileSync(draft, JSON.stringify(Object.fromEntries(live)));
    renameSync(draft, memoryFile());
  } catch {
    // With a read-only cache, the next start asks again.
  }
}
