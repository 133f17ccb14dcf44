// Which skills of the library a sandbox needs, and when. Pure.
import { wordsOf } from "./catalog.ts";
import type { SkillVersion } from "./stored.ts";

/** What every sandbox gets as it opens. */
const LIGHT = { skills: 16, files: 128, bytes: 2 ** 20 };

/** The library's folder, and the name that follows it. */
const INTO_LIBRARY = /\bcontext\/+skills(?![\w.-])(?:\/+([\p{L}\p{N}-]+)(?![\p{L}\p{N}*?[{$-]))?/gu;
/** In no folder that is named, as in `find / -name SKILL.md`. */
const BARE_FILE = /(?<![\p{L}\p{N}]\/)\bSKILL\.md/u;
/** A path that begins outside the workspace. */
const OUTSIDE = /(^|[\s"'])(\/|\.\.)/;

/** The smallest, as many as cost next to nothing. */
export function lightOnes(library: SkillVersion[]): SkillVersion[] {
  const room = { ...LIGHT };
  return library
    .toSorted((one, other) => one.bytes - other.bytes)
    .filter(({ files, bytes }) => {
      if (room.skills === 0 || files > room.files || bytes > room.bytes) return false;
      room.skills--;
      room.files -= files;
      room.bytes -= bytes;
      return true;
    });
}

/** `mayReachAll`: the call lists or searches the library, or its path into it is not plain. */
export function reachedBy(
  args: Record<string, unknown>,
  library: SkillVersion[],
): { named: SkillVersion[]; mayReachAll: boolean } {
  const text = library.length > 0 ? Object.values(args).join("\n") : "";
  const names = new Set(library.map(({ name }) => name));
  const followers = Array.from(text.matchAll(INTO_LIBRARY), ([, name = ""]) => name);
  const goesInSteps = /(\.\.|task)\/context\b/.test(text) && /\bskills\b(?!\.txt)/.test(text);
  const isIndirect = followers.length === 0 && (goesInSteps || (BARE_FILE.test(text) && OUTSIDE.test(text)));
  const words = new Set(followers.length > 0 || isIndirect ? wordsOf(text) : []);
  return {
    named: library.filter(({ name }) => words.has(name)),
    mayReachAll: isIndirect || followers.some((name) => !names.has(name)),
  };
}
