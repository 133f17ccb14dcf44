import { randomBytes } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, readdir, rm, symlink } from "node:fs/promises";
import { join, relative } from "node:path";
import { TOOLS } from "./catalog.mjs";
import { cacheFolder, READY_LINK, toolFolder } from "./folders.mjs";
import { examine, locate } from "./locate.mjs";
import { withLock } from "./lock.mjs";
import { messageOf, SetupError } from "./setup-error.mjs";
import { SOURCES } from "./sources.mjs";

/** @import { ToolName } from "./catalog.mjs" */
/** @import { Tool } from "./probe.mjs" */
/** @import { Progress } from "./types.mjs" */

/**
 * Fetches a tool into the cache, from the first source that works.
 * @param {ToolName} name
 * @param {(progress: Progress) => void} onProgress
 * @returns {Promise<Tool>}
 */
export async function install(name, onProgress) {
  const onWait = () => onProgress({ label: `Waiting for another cuebus to get ${name}` });
  try {
    return await withLock(name, onWait, () => trySources(name, onProgress));
  } catch (error) {
    if (error instanceof SetupError) throw error;
    throw new SetupError(
      `Could not put ${name} into ${cacheFolder()}: ${messageOf(error)}\n` +
        `Set XDG_CACHE_HOME to a folder that you can write to. Or: ${TOOLS[name].advice}`,
    );
  }
}

/**
 * @param {ToolName} name
 * @param {(progress: Progress) => void} onProgress
 */
async function trySources(name, onProgress) {
  const { tool, rejected } = await locate(name);
  if (tool) return tool;
  await removeUnfinished(name);

  const failures = rejected.map(({ problem }) => `${problem}`);
  for (const source of SOURCES[name]) {
    // A conda environment cannot be moved, so each attempt is built where it will stay, and published by a link.
    const folder = join(toolFolder(name), randomBytes(4).toString("hex"));
    await mkdir(folder, { recursive: true });
    const label = `Getting ${name} from ${source.title}`;
    onProgress({ label });
    try {
      const program = await source.install(folder, (done, total) => onProgress({ label, done, total }));
      const { problem, ...installed } = await examine(name, program);
      if (problem) throw new Error(problem);
      await symlink(relative(folder, program), join(folder, READY_LINK));
      return installed;
    } catch (error) {
      failures.push(`${source.title}: ${messageOf(error)}`);
      await rm(folder, { recursive: true, force: true });
    }
  }
  const reasons = failures.map((failure) => `  - ${failure.replaceAll("\n", "\n      ")}`);
  throw new SetupError([`Could not get ${name}.`, ...reasons, TOOLS[name].advice].join("\n"));
}

/** @param {ToolName} name */
async function removeUnfinished(name) {
  const folder = toolFolder(name);
  for (const attempt of existsSync(folder) ? await readdir(folder) : []) {
    if (existsSync(join(folder, attempt, READY_LINK))) continue;
    await rm(join(folder, attempt), { recursive: true, force: true, maxRetries: 3 });
  }
}
