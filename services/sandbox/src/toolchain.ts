// What a sandbox needs from the service's own files. It is copied, because they may lie in a folder that the
// sandbox's user cannot enter, or beside files that no command should see.
import { hash } from "node:crypto";
import { constants, existsSync } from "node:fs";
import { copyFile, cp, mkdir, mkdtemp, realpath, rename, stat, symlink } from "node:fs/promises";
import { basename, delimiter, dirname, join } from "node:path";
import { rgPath } from "@vscode/ripgrep";
import { type RuntimeFolder, removeFolder, run } from "./runtime-folder.ts";

/** The supervisor, the files for /etc, and in `bin` the utilities that are on every command's PATH. */
const TOOLS = join(import.meta.dirname, "../tools");
const SYSTEM = /^\/(usr|s?bin|lib\d*)\//;

/** Folders on the host. A program's holds it in `bin`. */
export interface Toolchain {
  tools: string;
  ripgrep: string;
  /** Absent where the service's Node is the system's. */
  node: string | undefined;
}

export async function stageToolchain(runtime: RuntimeFolder, { withNode }: { withNode: boolean }): Promise<Toolchain> {
  const tools = join(runtime.own, "tools");
  const [ripgrep, node] = await Promise.all([
    stageProgram(runtime, "rg", rgPath),
    withNode ? stageProgram(runtime, "node", process.execPath, addNpm) : undefined,
    cp(TOOLS, tools, { recursive: true }).then(() => openToAll(tools)),
  ]);
  return { tools, ripgrep, node };
}

/** A path by which the sandbox's user can run a program that is named by a path or found on PATH. */
export async function reachableProgram(runtime: RuntimeFolder, name: string, userId?: number): Promise<string> {
  const places = name.includes("/") ? [name] : (process.env.PATH ?? "").split(delimiter).map((dir) => join(dir, name));
  const found = places.find((path) => existsSync(path));
  if (!found) throw new Error(`the program ${name} was not found`);
  const path = await realpath(found);
  // A copy would lose the AppArmor profile that a distribution grants by path.
  if (userId === undefined || isSystemProgram(path)) return path;
  return join(await stageProgram(runtime, basename(path), path), "bin", basename(path));
}

export const isSystemProgram = (path: string): boolean => SYSTEM.test(path);

/** Copies a program, and the libraries that came with it, once for all of this user's services. */
async function stageProgram(
  runtime: RuntimeFolder,
  name: string,
  path: string,
  complete?: typeof addNpm,
): Promise<string> {
  const { size, mtimeMs } = await stat(path);
  const folder = join(runtime.shared, `${name}-${hash("sha256", `${path} ${size} ${mtimeMs}`).slice(0, 12)}`);
  if (existsSync(join(folder, "bin", name))) return folder;
  const draft = await mkdtemp(join(runtime.own, "draft-"));
  await Promise.all(["bin", "lib"].map((part) => mkdir(join(draft, part))));
  await copyFile(path, join(draft, "bin", name), constants.COPYFILE_FICLONE);
  for (const library of await ownLibraries(path)) {
    await copyFile(library, join(draft, "lib", basename(library)), constants.COPYFILE_FICLONE);
  }
  await complete?.(draft, path);
  await openToAll(draft);
  // A cleaner of old temporary files may have left an empty shell, or another service may have been quicker.
  if (existsSync(folder) && !existsSync(join(folder, "bin", name))) await removeFolder(folder);
  await rename(draft, folder).catch((error) => (existsSync(folder) ? undefined : Promise.reject(error)));
  await removeFolder(draft);
  return folder;
}

async function ownLibraries(program: string): Promise<string[]> {
  // It fails for a static program, which has none.
  const { stdout } = await run("ldd", [program]).catch(() => ({ stdout: "" }));
  return [...stdout.matchAll(/=> (\/.*) \(0x/g)].flatMap(([, path = ""]) => (SYSTEM.test(path) ? [] : [path]));
}

async function addNpm(folder: string, node: string): Promise<void> {
  const npm = "lib/node_modules/npm";
  const source = join(dirname(node), "..", npm);
  if (!existsSync(source)) return;
  await cp(source, join(folder, npm), { recursive: true, dereference: true });
  for (const name of ["npm", "npx"]) await symlink(`../${npm}/bin/${name}-cli.js`, join(folder, "bin", name));
}

async function openToAll(folder: string): Promise<void> {
  await run("chmod", ["-R", "u+w,go=rX", folder]);
}
