// What stays behind of a folder that is chosen. A page cannot ask git, so it goes as a folder outside a checkout does.
import {
  foldersAbove,
  hasSecretName,
  holdsPrivateKey,
  isGitsOwn,
  MAX_KEY_BYTES,
  nameOf,
  parentOf,
  patternsOf,
  withIgnoreFile,
} from "@cuebus/checkout/rules";
import type { Attachment } from "../api/upload.ts";

export interface Chosen extends Attachment {
  /** Why it is not sent, with its path or that of the folder above it that stays. */
  stays?: { reason: "secret" | "ignored"; path: string };
}

/** The first name of a path is what the person chose. A folder's ends in "/". */
export const topOf = ({ path }: Attachment): string => path.replace(/\/.*/s, "/");

export async function sift(files: Attachment[]): Promise<Chosen[]> {
  let ignored = patternsOf([]);
  const ignoreFiles = files.filter(({ path }) => nameOf(path) === ".gitignore" && parentOf(path));
  for (const { path, file } of ignoreFiles.sort((a, b) => a.path.length - b.path.length)) {
    if (!ignored.ignores(`${parentOf(path)}/`)) ignored = withIgnoreFile(ignored, parentOf(path), await file.text());
  }

  async function whyStays(attachment: Attachment): Promise<Chosen["stays"]> {
    const { path, file } = attachment;
    const top = topOf(attachment);
    if (path === top) return undefined;
    for (const one of [
      ...foldersAbove(path)
        .slice(1)
        .map((folder) => `${folder}/`),
      path,
    ]) {
      if (hasSecretName(one.slice(top.length))) return { reason: "secret", path: one };
      if (isGitsOwn(one) || ignored.ignores(one)) return { reason: "ignored", path: one };
    }
    return file.size <= MAX_KEY_BYTES && holdsPrivateKey(await file.text()) ? { reason: "secret", path } : undefined;
  }
  const chosen: Chosen[] = [];
  for (const attachment of files) chosen.push({ ...attachment, stays: await whyStays(attachment) });
  return chosen;
}

/** Empty if nothing stays. */
export function describeStayed(files: Chosen[]): string {
  const groups = (["secret", "ignored"] as const).flatMap((reason) => {
    const paths = [...new Set(files.flatMap(({ stays }) => (stays?.reason === reason ? [stays.path] : [])))].sort();
    const more = paths.length > 5 ? ` and ${paths.length - 5} more` : "";
    return paths.length > 0 ? [`${paths.slice(0, 5).join(", ")}${more} (${reason})`] : [];
  });
  return groups.length > 0 ? `Not sent: ${groups.join("; ")}. A file that you add by itself is always sent.` : "";
}
