import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";

/** What this process's descendants of one name hold now. A page that they share counts once. */
export function megabytesOf(program: string): number {
  const rows = execFileSync("ps", ["-eo", "pid=,ppid=,comm="], { encoding: "utf8" })
    .split("\n")
    .map((line) => line.trim().split(/\s+/));
  const family = new Set([String(process.pid)]);
  let kilobytes = 0;
  for (const member of family) {
    for (const [pid = "", , name] of rows.filter(([, parent]) => parent === member)) {
      family.add(pid);
      if (name !== program) continue;
      kilobytes += Number(/^Pss:\s+(\d+)/m.exec(readFileSync(`/proc/${pid}/smaps_rollup`, "utf8"))?.[1]);
    }
  }
  return Math.round(kilobytes / 1_024);
}
