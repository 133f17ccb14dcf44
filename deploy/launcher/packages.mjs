import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { ROOT } from "./folders.mjs";
import { messageOf, SetupError } from "./setup-error.mjs";

const MODULES = join(ROOT, "node_modules");
const UNFINISHED = join(MODULES, ".cuebus-unfinished");

/** pnpm keeps a copy of the lockfile that it installed, so an install made by hand counts too. */
export function packagesAreCurrent() {
  const installed = join(MODULES, ".pnpm/lock.yaml");
  if (!existsSync(installed) || existsSync(UNFINISHED)) return false;
  // Git may have checked the lockfile out with CRLF.
  return (
    readFileSync(installed, "latin1") === readFileSync(join(ROOT, "pnpm-lock.yaml"), "latin1").replaceAll("\r", "")
  );
}

/**
 * @param {{ node: string, pnpm: string }} programs
 * @param {(progress: import("./tools.mjs").Progress) => void} onProgress
 */
export async function installPackages({ node, pnpm }, onProgress) {
  const { createHash } = await import("node:crypto");
  const { runCommand } = await import("./command.mjs");
  const { withLock } = await import("./lock.mjs");
  const lock = `packages-${createHash("sha256").update(ROOT).digest("hex").slice(0, 16)}`;
  const onWait = () => onProgress({ label: "Waiting for another cuebus to install the packages" });
  try {
    await withLock(lock, onWait, async () => {
      if (packagesAreCurrent()) return;
      onProgress({ label: "Installing the packages with pnpm" });
      mkdirSync(MODULES, { recursive: true });
      writeFileSync(UNFINISHED, "");
      // pnpm leaves out optional packages that do not suit the Node on PATH. With CI set, it asks no questions.
      const env = { PATH: `${dirname(node)}${delimiter}${process.env.PATH}`, CI: "true", NODE_ENV: undefined };
      await runCommand(pnpm, ["install", "--frozen-lockfile"], { cwd: ROOT, env });
      rmSync(UNFINISHED, { force: true });
    });
  } catch (error) {
    throw new SetupError(`Could not install the packages of ${ROOT}: ${messageOf(error)}`);
  }
}
