// A skill's files, checked and packed in memory, so that nothing of a wrong one is stored.
import { hash } from "node:crypto";
import { chunkHash } from "@cuebus/actors";
import { linkStaysInside, nameOf, pathIn } from "@cuebus/checkout";
import { CuebusError, headOf } from "@cuebus/system";
import { type Changes, createUpload, plainPath } from "@cuebus/workspace";
import { badSkill, type FrontMatter, readFrontMatter, SKILL_FILES } from "./front-matter.ts";

const MAX_SKILL_MIB = 20;
const MAX_SKILL_ENTRIES = 2_000;
/** Leaves room, under the system's limit, for the folders above a skill. */
const MAX_PATH_BYTES = 512;

export interface SkillFile {
  path: string;
  content: Uint8Array;
  executable: boolean;
  /** Empty unless it is a link. */
  linkTarget: string;
}

export interface Bundle extends FrontMatter {
  files: number;
  bytes: number;
  /** Equal for equal files. */
  digest: string;
  /** With paths from the skill's folder. */
  changes: Changes;
  chunks: Uint8Array[];
}

/** `folder` is the name of the one that the files came from, or empty. */
export async function bundleSkill(folder: string, given: SkillFile[]): Promise<Bundle> {
  const bytes = given.reduce((sum, { content }) => sum + content.length, 0);
  if (bytes > MAX_SKILL_MIB * 2 ** 20 || given.length > MAX_SKILL_ENTRIES) {
    const text = `A skill may hold at most ${MAX_SKILL_ENTRIES} files and folders, and ${MAX_SKILL_MIB} MiB.`;
    throw new CuebusError("too_large", "SKILL_TOO_LARGE", text);
  }
  const files = given
    .map((file) => ({ ...file, path: plainPath(file.path) }))
    .sort((one, other) => (one.path < other.path ? -1 : 1));
  const shown = (path: string): string => pathIn(folder, headOf(path, 200));
  const main = files.find(({ path }) => SKILL_FILES.includes(path));
  if (!main) {
    const lower = files.find(({ path }) => SKILL_FILES.includes(nameOf(path)));
    throw badSkill(`${shown("SKILL.md")} is missing${lower ? `, though there is ${shown(lower.path)}` : ""}.`);
  }
  if (main.linkTarget) throw badSkill(`${shown(main.path)} is a link. Put the file itself there.`);
  const front = await readFrontMatter(main.content, { file: shown(main.path), folder, needsSoundName: true });
  main.path = "SKILL.md";

  const chunks: Uint8Array[] = [];
  async function putChunk(chunk: Uint8Array): Promise<string> {
    chunks.push(chunk);
    return chunkHash(chunk);
  }
  const upload = createUpload({ putChunk }, { entries: MAX_SKILL_ENTRIES });
  const outward: string[] = [];
  for (const { path, content, executable, linkTarget } of files) {
    if (Buffer.byteLength(path) > MAX_PATH_BYTES)
      throw badSkill(`${shown(path)} has a path of more than ${MAX_PATH_BYTES} bytes.`);
    if (!linkTarget) await upload.add({ path, kind: "file", mode: executable ? 0o755 : 0o644 }, [content]);
    else if (linkStaysInside(path, linkTarget)) await upload.add({ path, kind: "link", linkTarget }, [content]);
    else outward.push(`${shown(path)} was left out: it is a link that leads out of the skill.`);
  }
  const { changes } = await upload.finish();
  const digest = hash("sha256", JSON.stringify(changes));
  return { ...front, warnings: [...front.warnings, ...outward], files: changes.length, bytes, digest, changes, chunks };
}
