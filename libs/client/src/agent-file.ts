import { closeSync, openSync, readSync } from "node:fs";
import type { AddAgentRequest } from "./api.ts";
import { ClientError } from "./errors.ts";
import { reading } from "./files/disk.ts";

/** The service's limit, past which there is no use in reading on. */
const MAX_KIB = 256;

/** No agent's text fits on one line, so `source` is a path unless it has several. */
export function agentRequest(source: string): Pick<AddAgentRequest, "markdown" | "fileName"> {
  if (/[\r\n]/.test(source)) return { markdown: source, fileName: "" };
  const bytes = reading(source, () => readUpTo(source, MAX_KIB * 1024 + 1));
  if (bytes.length > MAX_KIB * 1024) throw new ClientError(`${source}: an agent's file holds at most ${MAX_KIB} KiB.`);
  const markdown = bytes.toString();
  if (Buffer.from(markdown).equals(bytes) && !bytes.includes(0)) return { markdown, fileName: source };
  const line = markdown.split("\n").findIndex((text) => /[\0\uFFFD]/.test(text)) + 1;
  throw new ClientError(`${source}:${line}: it is not UTF-8 text. Save it as UTF-8.`);
}

function readUpTo(path: string, most: number): Buffer {
  const [file, bytes] = [openSync(path, "r"), Buffer.alloc(most)];
  try {
    let length = 0;
    for (let read = 1; read > 0 && length < most; length += read)
      read = readSync(file, bytes, length, most - length, null);
    return bytes.subarray(0, length);
  } finally {
    closeSync(file);
  }
}
