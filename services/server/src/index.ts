// What runs services, or a part of one, in the caller's own process.
import type { Examiner, Piece } from "@cuebus/sandbox";
import type { Progress } from "@cuebus/tools";
import type { Settings } from "./settings/table.ts";
import { withBubblewrap } from "./stack/parts.ts";

export { Server, type Serving } from "./server.ts";
export type { Examiner, Piece, Progress };

/** Runs scripts in sandboxes of this machine, with no bus and no task. */
export async function openExaminer({ sandbox }: Settings, onProgress: (progress: Progress) => void): Promise<Examiner> {
  const service = await import("@cuebus/sandbox");
  return service.openExaminer(await withBubblewrap(sandbox, onProgress));
}
