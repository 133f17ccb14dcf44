// What a task's end needs to know of its sandbox's journal.
import { entriesOf, type MayPass, type StoredRecord } from "@cuebus/actors";
import { z } from "zod";

const Entry = z.object({
  type: z.string(),
  lost: z.boolean().optional(),
  unstored: z.object({ processes: z.boolean(), shelved: z.string().optional() }).optional(),
});

export interface SandboxView {
  /** A service has it in hand, or had when that service died. */
  isOpen: boolean;
  /** Calls with effects that have started and not finished. */
  calls: number;
  /** It has background processes, which may write at any time, or packages to put by for a follow-up. */
  holdsMore: boolean;
  /** What some call had written could not be stored. */
  hasLostCall: boolean;
}

export const emptySandboxView = (): SandboxView => ({
  isOpen: false,
  calls: 0,
  holdsMore: false,
  hasLostCall: false,
});

export function applySandboxRecord(sandbox: SandboxView, record: StoredRecord, mayPass?: MayPass): void {
  if (record.claim) Object.assign(sandbox, { isOpen: true, holdsMore: false });
  if (record.step?.end) sandbox.isOpen = false;
  for (const { type, lost, unstored } of entriesOf(record, Entry, mayPass)) {
    if (type === "started") sandbox.calls++;
    if (type === "finished") sandbox.calls--;
    if (type === "closed") sandbox.isOpen = false;
    if (lost) sandbox.hasLostCall = true;
    if (unstored) sandbox.holdsMore = unstored.processes || unstored.shelved !== undefined;
  }
}

/** Whether its folders may hold what its journal does not. */
export const hasMoreToStore = ({ isOpen, calls, holdsMore }: SandboxView): boolean =>
  isOpen && (calls > 0 || holdsMore);
