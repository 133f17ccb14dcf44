// What git ignores in a folder by rules that are not in it, as lines for a .gitignore there.
import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { foldersAbove, patternsBelow } from "./checkout.ts";
import { type Checkout, orNone } from "./git.ts";

function rulesOf(file: string, below: string): string {
  const text = existsSync(file) ? readFileSync(file, "utf8") : "";
  return below
    ? patternsBelow(text, below)
        .map((line) => `${line}\n`)
        .join("")
    : `${text}\n`;
}

/** Those of the .gitignore files above a subfolder. */
export function rulesFromAbove({ top, subfolder }: Checkout): string {
  const folders = subfolder ? ["", ...foldersAbove(subfolder)] : [];
  return folders
    .map((folder) => rulesOf(join(top, folder, ".gitignore"), subfolder.slice(folder ? folder.length + 1 : 0)))
    .join("");
}

/** The person's own, which are for the service to heed and not for the model to read. */
export async function personalRules({ git, top, subfolder }: Checkout): Promise<string> {
  const usual = join(process.env.XDG_CONFIG_HOME || join(homedir(), ".config"), "git/ignore");
  const global = (await git(["config", "--path", "core.excludesFile"]).catch(orNone)).trim() || usual;
  const local = (await git(["rev-parse", "--git-path", "info/exclude"])).trim();
  return rulesOf(resolve(top, global), subfolder) + rulesOf(resolve(top, subfolder, local), subfolder);
}
