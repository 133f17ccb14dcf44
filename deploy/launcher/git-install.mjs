import { existsSync, lstatSync, mkdirSync, realpathSync, unlinkSync } from "node:fs";
import { basename, join } from "node:path";
import { ROOT } from "./root.mjs";

/**
 * To prepare a package from git, npm runs `npm install` in a temporary clone. Under --global that inner install is
 * global too, and puts a link to the clone where the package is about to be unpacked. The package would vanish with
 * the clone, so the link is made a folder again.
 * @param {NodeJS.ProcessEnv} env Of the prepare script.
 */
export function undoLinkToTemporaryClone({ npm_config_global_prefix: prefix }) {
  if (!prefix || !basename(ROOT).startsWith("git-clone")) return;
  const place = join(prefix, "lib/node_modules/cuebus");
  if (!existsSync(place) || !lstatSync(place).isSymbolicLink() || realpathSync(place) !== ROOT) return;
  unlinkSync(place);
  mkdirSync(place);
}
