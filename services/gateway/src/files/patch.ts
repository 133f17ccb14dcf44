// Changes to a workspace in git's patch format, with modes, links and binary files.
// Text is held as Latin-1, one character for each byte, so any encoding and any line ending passes unchanged.
import { createHash } from "node:crypto";
import { pipeline, Readable } from "node:stream";
import { setImmediate as letOthersRun } from "node:timers/promises";
import { createDeflate } from "node:zlib";
import { isGitsOwn } from "@cuebus/checkout";
import { asJob } from "@cuebus/system";
import { type Bytes, bytesOfName, type ContentReader, type Difference, type TreeNode } from "@cuebus/workspace";
import { MIB } from "../rpc/limits.ts";
import { allReplaced, type fewestChanges } from "./hunks.ts";

/** A larger file goes as binary, which needs no more than a piece of it in memory. */
const MAX_TEXT_BYTES = 8 * MIB;
const BASE85 = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~";
const BASE85_LINE_BYTES = 52;
const NO_BLOB = "0".repeat(40);

const runSearch = asJob<typeof fewestChanges>(new URL("hunks.ts", import.meta.url), "fewestChanges");

/** A file or a link, as git sees it. */
interface Side {
  mode: "100644" | "100755" | "120000";
  /** With all the permission bits, of which git heeds one. */
  fullMode: string;
  size: number;
  /** Equal for equal bytes. */
  digest: string;
  read(): Bytes;
}

export async function* patchOf(
  entries: Iterable<Difference>,
  reader: ContentReader,
  caller: string[],
): AsyncGenerator<Buffer> {
  for (const { path, node, before, change } of entries) {
    if (change === "unchanged" || isGitsOwn(path)) continue;
    const [old, now] = [sideOf(before, reader), sideOf(change === "deleted" ? undefined : node, reader)];
    // Git has no change from a file to a link: one goes, and the other comes.
    const isRetyped = old && now && (old.mode === "120000") !== (now.mode === "120000");
    const changes = isRetyped ? [{ old }, { now }] : [{ old, now }];
    for (const sides of changes)
      for await (const text of filePatch(path, sides, caller)) yield Buffer.from(text, "latin1");
    await letOthersRun();
  }
}

function sideOf(node: TreeNode | undefined, reader: ContentReader): Side | undefined {
  if (node?.kind === "file") {
    const mode = node.mode & 0o100 ? "100755" : "100644";
    return {
      mode,
      fullMode: (0o100000 | node.mode).toString(8),
      size: node.size,
      digest: node.digest,
      read: () => reader.read(node),
    };
  }
  if (node?.kind !== "link") return undefined;
  const target = bytesOfName(node.target);
  return { mode: "120000", fullMode: "120000", size: target.length, digest: node.target, read: () => [target] };
}

async function* filePatch(
  path: string,
  { old, now }: { old?: Side; now?: Side },
  caller: string[],
): AsyncGenerator<string> {
  const isSameContent = old?.digest === now?.digest;
  const isSameMode = old?.fullMode === now?.fullMode;
  if (isSameContent && isSameMode) return;
  const [a, b] = [quoted(`a/${path}`), quoted(`b/${path}`)];
  yield `diff --git ${a} ${b}\n`;
  if (!old) yield `new file mode ${now?.mode}\n`;
  else if (!now) yield `deleted file mode ${old.mode}\n`;
  else if (!isSameMode) yield `old mode ${old.fullMode}\nnew mode ${now.fullMode}\n`;
  if (isSameContent) return;
  yield `index ${await blobId(old)}..${await blobId(now)}${isSameMode ? ` ${now?.mode}` : ""}\n`;
  const [oldText, nowText] = [await textOf(old), await textOf(now)];
  if (oldText === undefined || nowText === undefined) {
    yield* binaryHunk(now);
  } else if (oldText !== nowText) {
    // Git ends a name that holds a space with a tab.
    const end = path.includes(" ") ? "\t\n" : "\n";
    yield `--- ${old ? a + end : "/dev/null\n"}+++ ${now ? b + end : "/dev/null\n"}`;
    yield await textHunks(oldText, nowText, caller);
  }
}

/** In C's notation, where git would use it. */
function quoted(path: string): string {
  const name = bytesOfName(path).toString("latin1");
  const escaped = name.replace(/[^ -~]|["\\]/g, (byte) => `\\${byte.charCodeAt(0).toString(8).padStart(3, "0")}`);
  return escaped === name ? name : `"${escaped}"`;
}

async function blobId(side: Side | undefined): Promise<string> {
  if (!side) return NO_BLOB;
  const hash = createHash("sha1").update(`blob ${side.size}\0`);
  for await (const piece of side.read()) hash.update(piece);
  return hash.digest("hex");
}

/** Undefined for what is not text. */
async function textOf(side: Side | undefined): Promise<string | undefined> {
  if (!side) return "";
  if (side.size > MAX_TEXT_BYTES) return undefined;
  const bytes = Buffer.concat(await Array.fromAsync(side.read()));
  return bytes.includes(0) ? undefined : bytes.toString("latin1");
}

async function textHunks(old: string, now: string, caller: string[]): Promise<string> {
  if (!old || !now) return allReplaced(old, now);
  const giveUp = new Error("The search for the fewest changes was ended.");
  const limit = { cpuMs: 500 + (old.length + now.length) / 8_192, memoryMb: 512 };
  return runSearch({ caller, limit, refuse: () => giveUp }, old, now).catch((error) => {
    if (error !== giveUp) throw error;
    return allReplaced(old, now);
  });
}

async function* binaryHunk(now: Side | undefined): AsyncGenerator<string> {
  yield `GIT binary patch\nliteral ${now?.size ?? 0}\n`;
  let rest = Buffer.alloc(0);
  // A failure to read reaches the loop, since the pipeline destroys its last stream with it.
  for await (const piece of pipeline(Readable.from(now?.read() ?? []), createDeflate(), () => {})) {
    const bytes = Buffer.concat([rest, piece]);
    const whole = bytes.length - (bytes.length % BASE85_LINE_BYTES);
    yield base85Lines(bytes.subarray(0, whole));
    rest = bytes.subarray(whole);
  }
  yield `${base85Lines(rest)}\n`;
}

/** Each line begins with its count of bytes, from A for 1 to z for 52. */
function base85Lines(bytes: Buffer): string {
  let text = "";
  for (let start = 0; start < bytes.length; start += BASE85_LINE_BYTES) {
    const count = Math.min(BASE85_LINE_BYTES, bytes.length - start);
    const line = Buffer.concat([bytes.subarray(start, start + count)], Math.ceil(count / 4) * 4);
    text += BASE85.charAt(9 + count);
    for (let offset = 0; offset < line.length; offset += 4) {
      const word = line.readUInt32BE(offset);
      for (let unit = 85 ** 4; unit >= 1; unit /= 85) text += BASE85.charAt(Math.floor(word / unit) % 85);
    }
    text += "\n";
  }
  return text;
}
