import { realpathSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { ROOT } from "./root.mjs";

/**
 * Undoes what npm did to run this package's script of that name, so that nothing we start takes itself for the script.
 * Another package's script that calls cuebus is left alone.
 * @param {string} script
 * @returns {string | undefined} The folder that npm was called in, if it was.
 */
export function leaveNpmScript(script) {
  const { env } = process;
  const { INIT_CWD: callerFolder, npm_package_json: manifest } = env;
  if (env.npm_lifecycle_event !== script || !manifest || realpathSync(dirname(manifest)) !== ROOT) return undefined;

  delete env.INIT_CWD;
  // Settings such as a registry may be the user's own, so npm_config_* stays, but for what describes this one call.
  for (const name of Object.keys(env)) {
    if (/^npm_(lifecycle_|package_|command$|config_(local_prefix|loglevel)$)/.test(name)) delete env[name];
  }
  const folders = (env.PATH ?? "").split(delimiter);
  const lastAdded = folders.findIndex((folder) => folder.endsWith(join("run-script", "lib", "node-gyp-bin")));
  env.PATH = folders.slice(lastAdded + 1).join(delimiter);
  return callerFolder;
}
