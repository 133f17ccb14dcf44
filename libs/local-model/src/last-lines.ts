import type { Readable } from "node:stream";
import { stripVTControlCharacters } from "node:util";
import { tailOf } from "@cuebus/system";

/** Drains a program's log, and keeps the end of it to explain a failure. */
export function keepLastLines(log: Readable): () => string {
  let tail = "";
  log.setEncoding("utf8").on("data", (text: string) => {
    tail = tailOf(tail + text, 4_000);
  });
  return () => stripVTControlCharacters(tail).trim().split("\n").slice(-8).join("\n");
}
