// Only commands that run no hook, filter or driver are used here, since a task may have written those.
import { execFile } from "node:child_process";
import { copyFileSync, existsSync, mkdirSync, mkdtempSync, realpathSync, writeFileSync } from "node:fs";
import { devNull, tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { ClientError } from "../errors.ts";

const SAFE = [`core.hooksPath=${devNull}`, "core.fsmonitor=false", "safe.bareRepository=explicit"];
/** The others, which a hook that calls us has set, would point git at another repository. */
const KEPT_VARIABLES = /^(?!GIT_)|^GIT_(CONFIG_(GLOBAL|SYSTEM|NOSYSTEM|COUNT|KEY|VALUE)|CEILING|DISCOVERY|EXEC_PATH)/;

export class GitError extends ClientError {}
class NoGit extends ClientError {}

/** For what can do without git where none is installed. */
export function withoutGit(error: unknown): undefined {
  if (!(error instanceof NoGit)) throw error;
}

/** Runs git, and gives its output. With "latin1", input and output have one character for each byte. */
export type Git = (args: string[], input?: string | Buffer, encoding?: "utf8" | "latin1") => Promise<string>;

export function gitIn(cwd: string, variables: Record<string, string> = {}): Git {
  const inherited = Object.fromEntries(Object.entries(process.env).filter(([name]) => KEPT_VARIABLES.test(name)));
  const env = { ...inherited, LC_ALL: "C", GIT_OPTIONAL_LOCKS: "0", GIT_NO_LAZY_FETCH: "1", ...variables };
  return (args, input = "", encoding = "utf8") =>
    new Promise((done, fail) => {
      const line = [...SAFE.flatMap((setting) => ["-c", setting]), ...args];
      const child = execFile("git", line, { cwd, env, encoding, maxBuffer: Infinity }, (cause, output, said) => {
        if (!cause) return done(output);
        fail(new GitError(`git ${args[0]} failed in ${cwd}: ${said.trim() || cause.message}`, { cause }));
      });
      child.stdin?.on("error", () => {}).end(input, encoding);
    });
}

/** For a command whose status of 1 means "none". */
export function orNone(error: unknown): string {
  if (error instanceof GitError && (error.cause as { code?: unknown }).code === 1) return "";
  throw error;
}

/** The items of an output, each of which ends in `end`. */
export const itemsOf = (output: string, end = "\n"): string[] => output.split(end).slice(0, -1);

export interface Checkout {
  /** Runs in the folder that was asked about. */
  git: Git;
  top: string;
  /** From `top` to that folder. */
  subfolder: string;
  format: string;
  objects: string;
  /** The list of the commits whose parents a shallow clone lacks. */
  shallow: string | undefined;
}

/** The checkout that a folder lies in, if it does. */
export async function findCheckout(folder: string): Promise<Checkout | undefined> {
  const real = realpathSync.native(folder);
  for (let above = real; !existsSync(join(above, ".git")); above = dirname(above)) {
    if (above === dirname(above)) return undefined;
  }
  const git = gitIn(real);
  const asked = [
    "--show-toplevel",
    "--show-prefix",
    "--show-object-format",
    "--git-path",
    "objects",
    "--git-path",
    "shallow",
  ];
  try {
    const [top = "", prefix = "", format = "", ...paths] = itemsOf(await git(["rev-parse", ...asked]));
    const [objects = "", shallow = ""] = paths.map((path) => resolve(real, path));
    return {
      git,
      top,
      subfolder: prefix.slice(0, -1),
      format,
      objects,
      shallow: existsSync(shallow) ? shallow : undefined,
    };
  } catch (error) {
    const { cause, message } = error as GitError;
    const isNone = /not a git repository|invalid gitfile|must be run in a work tree|cannot use bare/.test(message);
    if (isNone) return undefined;
    if ((cause as NodeJS.ErrnoException).code !== "ENOENT") throw error;
    throw new NoGit(
      `${real} is in a git checkout, and only git can tell what it ignores. Install git, or exclude .git to go by its .gitignore files.`,
    );
  }
}

export interface Scratch {
  /** Remove it when done. It is the repository's own folder. */
  folder: string;
  git: Git;
}

export function configOf({ format }: Checkout): string {
  const extension = format === "sha1" ? "" : `[extensions]\n\tobjectformat = ${format}\n`;
  return `${extension}[core]\n\trepositoryformatversion = ${extension ? 1 : 0}\n`;
}

/** A repository of our own that can read the checkout's objects, and has none of the person's settings. */
export function makeScratch(checkout: Checkout): Scratch {
  const folder = mkdtempSync(join(tmpdir(), "cuebus-git-"));
  for (const inner of ["objects/pack", "objects/info", "refs", "empty"])
    mkdirSync(join(folder, inner), { recursive: true });
  writeFileSync(join(folder, "HEAD"), "ref: refs/heads/main\n");
  writeFileSync(join(folder, "config"), configOf(checkout));
  writeFileSync(join(folder, "objects/info/alternates"), `${checkout.objects}\n`);
  if (checkout.shallow) copyFileSync(checkout.shallow, join(folder, "shallow"));
  const alone = { GIT_CONFIG_GLOBAL: devNull, GIT_CONFIG_NOSYSTEM: "1", GIT_LITERAL_PATHSPECS: "1" };
  const empty = join(folder, "empty");
  return { folder, git: gitIn(empty, { ...alone, GIT_DIR: folder, GIT_WORK_TREE: empty }) };
}

/** The id of the object that each name stands for, where there is one of this type. */
export async function lookUp(git: Git, names: string[], type: string): Promise<(string | undefined)[]> {
  const found = await git(["cat-file", "--batch-check"], names.map((name) => `${name}\n`).join(""));
  return itemsOf(found).map((line) => new RegExp(`^([0-9a-f]+) ${type} \\d+$`).exec(line)?.[1]);
}
