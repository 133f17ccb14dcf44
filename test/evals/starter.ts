// The source of the suite that comes with cuebus. After a change, `node test/evals/starter.ts` writes it again.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { CODE_TASKS } from "./tasks/code.ts";
import { FILE_TASKS } from "./tasks/files.ts";
import { lines } from "./tasks/kit.ts";
import { RECALL_TASKS } from "./tasks/recall.ts";

export const STARTER_FILE = join(import.meta.dirname, "../../services/cli/suites/starter.jsonl");

/** From short to long. */
export const STARTER_TASKS = [...FILE_TASKS, ...CODE_TASKS, ...RECALL_TASKS];

export const STARTER_TEXT = lines(
  STARTER_TASKS.map(({ solution: _, mistake: __, files, ...task }) => JSON.stringify({ ...task, files })),
);

if (import.meta.main) writeFileSync(STARTER_FILE, STARTER_TEXT);
