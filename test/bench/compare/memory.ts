import { readdirSync, readFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { sum } from "./figures.ts";

function withDescendants(pid: number): number[] {
  try {
    const threads = readdirSync(`/proc/${pid}/task`);
    const listed = threads.map((thread) => readFileSync(`/proc/${pid}/task/${thread}/children`, "utf8")).join(" ");
    return [pid, ...(listed.match(/\d+/g) ?? []).map(Number).flatMap(withDescendants)];
  } catch {
    // It has just ended.
    return [];
  }
}

/** Of a process and all below it. A page that several of them share counts once. */
export async function megabytesOfTree(pid: number): Promise<number> {
  const kilobytes = await Array.fromAsync(withDescendants(pid), async (member) => {
    const rollup = await readFile(`/proc/${member}/smaps_rollup`, "utf8").catch(() => "");
    return Number(/^Pss:\s+(\d+)/m.exec(rollup)?.[1] ?? 0);
  });
  return Math.round(sum(kilobytes) / 1_000);
}
