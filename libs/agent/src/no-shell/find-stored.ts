// What a path leads to, as far as the store can tell without a sandbox.
import { posix } from "node:path";
import { expandHome, type StoredBytes } from "@cuebus/functions";
import { INDEX_FILE, LIBRARY_FOLDER, linesAbout, readFrozen, skillBlobs } from "@cuebus/skills";
import { nameSome } from "@cuebus/system";
import { allowsSkill } from "@cuebus/task";
import {
  CONTEXT_FOLDER,
  ContentReader,
  findOwnFile,
  NOTES_FOLDER,
  NOTHING_UNSTORED,
  readManifest,
  rootOf,
  StoredFiles,
  Tree,
} from "@cuebus/workspace";
import type { Situation } from "../moves.ts";
import type { Runtime } from "../runtime.ts";

const NAMES_CHARS = 700;
/** The sandbox shows any other name in a form that can be typed, and finds it by its looks. */
const PLAIN_NAME = /^(?!~$|\$| )(?!.*( $| {2}|\u02bc))[ -[\]-~\p{L}\p{N}]+$/u;
const WORKSPACE = "/task/workspace";

/** `missing` is what to tell the model. Undefined stands for what only a sandbox can say. */
export type Found = StoredBytes | { missing: string } | undefined;

/** Without "." and "..", and from the workspace if it lies in one of the task's folders. */
function plainPath(typed: string): string {
  const whole = posix.resolve(WORKSPACE, expandHome(typed));
  return whole.startsWith("/task/") ? posix.relative(WORKSPACE, whole) : whole;
}

/** One that this agent, or the history that it continues, has moved to `../context`. */
export async function findOwn(
  { bus, workspaces }: Runtime,
  { task, state }: Situation,
  typed: string,
): Promise<StoredBytes | undefined> {
  const path = plainPath(typed);
  if (posix.dirname(path) !== CONTEXT_FOLDER) return undefined;
  const own = state.ownFiles.get(posix.basename(path));
  const earlier = !own && state.hadShell ? (await workspaces.get(task)).initial.get(path) : undefined;
  const file = earlier?.kind === "file" ? earlier : own;
  return file && { size: file.size, pieces: new ContentReader(bus.blobs(task)).read(file) };
}

export async function findStored(runtime: Runtime, situation: Situation, typed: string): Promise<Found> {
  const own = await findOwn(runtime, situation, typed);
  if (own) return own;
  const path = plainPath(typed);
  if (path === INDEX_FILE || `${path}/`.startsWith(`${LIBRARY_FOLDER}/`))
    return findInLibrary(runtime, situation, path);
  const { current, unstored } = await runtime.workspaces.get(situation.task);
  // Another agent's commands may have made what is not stored, or be changing what is.
  if (unstored.processes || unstored.paths.some((folder) => `${path}/`.startsWith(`${folder}/`))) return undefined;
  if (rootOf(path) === "" && /^(\/|\.\.(\/|$))/.test(path)) {
    if (unstored.home || unstored.temporary) return undefined;
    return { missing: "No such file or directory. For a file of the workspace, use a relative path." };
  }
  const files = filesOf(current, runtime.bus.blobs(situation.task));
  const others = current.get(path) ? undefined : await findOwnFile(runtime.bus, situation.task, path);
  if (others) return { size: others.size, pieces: files.reader.read(others) };
  const isBeside = path.startsWith(CONTEXT_FOLDER) || path.startsWith(NOTES_FOLDER);
  return findIn(files, isBeside ? path : files.resolve(path), path);
}

async function findInLibrary({ bus }: Runtime, { task, state }: Situation, path: string): Promise<Found> {
  const { library = [], index = "" } = (await readFrozen(bus, task)) ?? {};
  const policy = state.started?.policy;
  const skills = library.filter(({ name }) => allowsSkill(policy, name));
  const names = skills.map(({ name }) => name);
  if (path === INDEX_FILE && index)
    return bytesOf(policy?.skills ? `${linesAbout(policy.skills, index.split("\n")).join("\n")}\n` : index);
  if (path === LIBRARY_FOLDER && names.length > 0) return listingOf(names.map((name) => `${name}/`));
  const [name, ...rest] = path.slice(LIBRARY_FOLDER.length + 1).split("/");
  const skill = skills.find((one) => one.name === name);
  if (!skill) return missingFrom(LIBRARY_FOLDER, names);
  const [blobs, tree] = [skillBlobs(bus, task.tenant, skill.id), new Tree()];
  tree.apply((await readManifest(blobs, skill.manifest)).changes);
  const files = filesOf(tree, blobs);
  return findIn(files, files.resolve(rest.join("/")), rest.join("/"), `${LIBRARY_FOLDER}/${skill.name}`);
}

function filesOf(tree: Tree, blobs: ConstructorParameters<typeof StoredFiles>[1]): StoredFiles {
  return new StoredFiles({ initial: tree, current: tree, unstored: NOTHING_UNSTORED, sent: [] }, blobs);
}

/** `real` is `path` with its links followed. `top` is where the tree lies, as the model sees it. */
function findIn({ tree, reader }: StoredFiles, real: string | undefined, path: string, top = ""): Found {
  const node = real === undefined ? undefined : tree.get(real);
  if (node?.kind === "file") return { size: node.size, pieces: reader.read(node) };
  let folder = node && real !== undefined ? real : path;
  while (!tree.get(folder)) folder = posix.dirname(folder).replace(/^\.$/, "");
  const nodes = tree
    .names(folder)
    .sort()
    .map((name) => ({ name, kind: tree.get(posix.join(folder, name))?.kind }));
  const names = nodes.map(({ name, kind }) => (kind === "folder" ? `${name}/` : name));
  const isPlain = nodes.every(({ name }) => PLAIN_NAME.test(name) && name === name.normalize());
  if (tree.get(folder)?.kind === "link" || !isPlain) return undefined;
  if (!node) return missingFrom(posix.join(top, folder), names);
  return nodes.some(({ kind }) => kind === "link") ? undefined : listingOf(names);
}

function missingFrom(folder: string, names: string[]): Found {
  const holds = `. ${folder === "." ? "The workspace" : folder} holds: ${nameSome(names, NAMES_CHARS)}`;
  return { missing: `No such file or directory${names.length > 0 ? holds : ""}` };
}

const bytesOf = (text: string): StoredBytes => ({ size: Buffer.byteLength(text), pieces: [Buffer.from(text)] });

const listingOf = (names: string[]): Found => ({
  ...bytesOf(names.map((name) => `${name}\n`).join("")),
  isListing: true,
});
