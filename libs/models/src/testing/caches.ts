// What a provider's cache holds of a request, in pieces from its start.
import { createHash } from "node:crypto";
import { objectsIn } from "./rules.ts";

export interface CacheUse {
  read: number;
  /** Up to where it is stored afterwards, if that is billed. */
  written: number;
}

/** It is given the pieces without their marks, and as they were sent. */
export type Cache = (pieces: string[], sent: unknown[]) => CacheUse;

/** Whatever the previous request shares with this one. */
export function prefixCache(): Cache {
  let previous: string[] = [];
  return (pieces) => {
    const firstNew = pieces.findIndex((piece, index) => piece !== previous[index]);
    previous = pieces;
    return { read: firstNew < 0 ? pieces.length : firstNew, written: 0 };
  };
}

const LOOK_BACK = 20;

/** Claude's: a prefix is stored only at a mark, and is found only from a mark that is not far after it. */
export function markedCache(): Cache {
  const stored = new Set<string>();
  return (pieces, sent) => {
    const chain = createHash("md5");
    const keys = pieces.map((piece) => chain.update(piece).copy().digest("hex"));
    const marks = sent.flatMap((piece, index) => (objectsIn(piece).some((node) => node.cache_control) ? index : []));
    const isReached = (index: number) => marks.some((mark) => mark >= index && mark - index <= LOOK_BACK);
    const read = keys.findLastIndex((each, index) => stored.has(each) && isReached(index)) + 1;
    for (const mark of marks) stored.add(keys[mark] ?? "");
    return { read, written: (marks.at(-1) ?? -1) + 1 };
  };
}
