// Compiles the client and the generated API into dist/. npm runs this when the client is installed from its path, or packed.
import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";

/** @param {string} path */
const here = (path) => fileURLToPath(new URL(path, import.meta.url));

// The workspace uses the source, so installing it needs no build.
const isWorkspaceInstall = process.env.npm_config_user_agent?.startsWith("pnpm") && process.env.npm_command !== "pack";
if (!isWorkspaceInstall) {
  // The launcher's tsc, which first sets up what a fresh clone lacks.
  const command = [here("../../../deploy/launcher/scripts.mjs"), "typecheck", "-p", here("../tsconfig.build.json")];
  process.exitCode = spawnSync(process.execPath, command, { stdio: ["ignore", 2, 2] }).status ?? 1;
}
