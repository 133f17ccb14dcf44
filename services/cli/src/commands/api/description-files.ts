import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { posix } from "node:path";
import { unescape as percentDecode } from "node:querystring";
import { promisify } from "node:util";
import { gzip } from "node:zlib";
import type { OpenApiFile } from "@cuebus/protocol/api";
import { unreadable } from "@cuebus/system";

const MAX_MB = 100;
/** A relative reference to a JSON or YAML file, in either syntax. */
const FILE_REFERENCE = /\$ref["']?\s*:\s*(?:[>|]-?\s+)?["']?(?!\/)([^\n"'#:]{1,500}\.(?:json|ya?ml))(?=["'#\s,}]|$)/gi;
const ANY_REFERENCE = /\$ref["']?\s*:\s*["']?([^\s"'#,}]{1,500})/g;
const SELF = /\$self["']?\s*:\s*["']?([^\s"',}]{1,500})/;

/**
 * The root file, then the files that it refers to. They are sent as they are and parsed by the registry, which can
 * then name the file and line of any fault, a reference to a missing file included.
 */
export async function readDescription(root: string): Promise<OpenApiFile[]> {
  const paths = new Set([posix.normalize(root)]);
  const files: OpenApiFile[] = [];
  let size = 0;
  for (const path of paths) {
    const bytes = await readFile(path).catch((error) => Promise.reject(unreadable(path, error)));
    size += bytes.length;
    if (size > MAX_MB * 2 ** 20) throw unreadable(root, `a description may have ${MAX_MB} MB in all`);
    files.push({ path, gzip: true, content: await promisify(gzip)(bytes, { level: 1 }) });
    for (const reference of referencesIn(bytes.toString())) {
      const referred = posix.join(posix.dirname(path), percentDecode(reference));
      if (existsSync(referred)) paths.add(referred);
    }
  }
  return files;
}

/** The relative paths that a file may mean. Under a `$self`, a reference may be a whole URL, and lack its ending. */
function referencesIn(text: string): string[] {
  const plain = [...text.matchAll(FILE_REFERENCE)].map(([, reference = ""]) => reference);
  const self = SELF.exec(text)?.[1];
  const base = self && URL.parse(self, `file://${"/_".repeat(16)}/`);
  if (!base) return plain;
  const bySelf = [...text.matchAll(ANY_REFERENCE)].flatMap(([, reference = ""]) => {
    const url = URL.parse(reference, base.href);
    if (url?.protocol !== base.protocol || url.host !== base.host || !base.pathname.startsWith("/")) return [];
    const path = posix.relative(base.pathname.replace(/[^/]*$/, ""), url.pathname);
    return /\.(json|ya?ml)$/i.test(path) ? [path] : [`${path}.json`, `${path}.yaml`, `${path}.yml`];
  });
  return [...plain, ...bySelf];
}
