import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { cacheFolder } from "../../libs/tools/src/folders.mjs";
import { messageOf, SetupError } from "../../libs/tools/src/setup-error.mjs";
import { ROOT } from "./root.mjs";

/** Marks a tree that `npm run build` made, and holds a name that follows from its content. */
export const BUILD_ID = "build-id";

const UNFINISHED = "node_modules/.cuebus-unfinished";
const INSTALLED = "node_modules/.cuebus-installed";

/**
 * @typedef {object} Code
 * @property {string} root The workspace that cuebus runs from.
 * @property {boolean} isBuild Its lockfile never changes, and it needs no development packages.
 * @property {string} [copyOf] Where `root` is filled from.
 */

/**
 * A checkout or a build runs where it is. An npm package holds a build that runs from the cache, because Node strips no
 * types under node_modules.
 * @returns {Code}
 */
export function findCode() {
  if (existsSync(join(ROOT, "pnpm-lock.yaml"))) return { root: ROOT, isBuild: existsSync(join(ROOT, BUILD_ID)) };
  const copyOf = join(ROOT, "dist");
  if (!existsSync(join(copyOf, BUILD_ID))) {
    throw new SetupError(
      `The package in ${ROOT} was never built, as happens when npm may not run its prepare script.\n` +
        "Install it again with its scripts allowed, or install the file that `npm pack` makes in a clone.",
    );
  }
  return { root: join(cacheFolder(), "builds", readFileSync(join(copyOf, BUILD_ID), "utf8")), isBuild: true, copyOf };
}

/** @param {Code} code */
export function packagesAreCurrent({ root, isBuild }) {
  if (isBuild) return existsSync(join(root, INSTALLED));
  // pnpm keeps a copy of the lockfile that it installed, so an install made by hand counts too.
  const installed = join(root, "node_modules/.pnpm/lock.yaml");
  if (!existsSync(installed) || existsSync(join(root, UNFINISHED))) return false;
  // Git may have checked the lockfile out with CRLF.
  return (
    readFileSync(installed, "latin1") === readFileSync(join(root, "pnpm-lock.yaml"), "latin1").replaceAll("\r", "")
  );
}

/**
 * @param {Code} code
 * @param {{ node: string, pnpm: string }} programs
 * @param {(progress: import("../../libs/tools/src/index.mjs").Progress) => void} onProgress
 */
export async function installPackages(code, { node, pnpm }, onProgress) {
  const { root, isBuild, copyOf } = code;
  const { createHash } = await import("node:crypto");
  const { cp } = await import("node:fs/promises");
  const { runCommand } = await import("../../libs/tools/src/command.mjs");
  const { withLock } = await import("../../libs/tools/src/lock.mjs");
  const lock = `packages-${createHash("sha256").update(root).digest("hex").slice(0, 16)}`;
  const onWait = () => onProgress({ label: "Waiting for another cuebus to install the packages" });
  try {
    await withLock(lock, onWait, async () => {
      if (packagesAreCurrent(code)) return;
      onProgress({ label: "Installing the packages with pnpm" });
      if (copyOf) await cp(copyOf, root, { recursive: true });
      mkdirSync(join(root, "node_modules"), { recursive: true });
      writeFileSync(join(root, UNFINISHED), "");
      // pnpm leaves out optional packages that do not suit the Node on PATH. With CI set, it asks no questions.
      const env = { PATH: `${dirname(node)}${delimiter}${process.env.PATH}`, CI: "true", NODE_ENV: undefined };
      const onlyToRun = isBuild ? ["--prod", "--ignore-scripts", "--filter-prod", "@cuebus/cli..."] : [];
      await runCommand(pnpm, ["install", "--frozen-lockfile", ...onlyToRun], { cwd: root, env });
      rmSync(join(root, UNFINISHED), { force: true });
      if (isBuild) writeFileSync(join(root, INSTALLED), "");
    });
  } catch (error) {
    throw new SetupError(`Could not install the packages of ${root}: ${messageOf(error)}`);
  }
}
