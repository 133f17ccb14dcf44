// Keys and webhooks come with a secret that the gateway cannot give again, so the call that makes one is never repeated.
import { checksum } from "../state/checksum.ts";
import { isRefusal } from "./errors.ts";
import { persist } from "./http.ts";

interface Made {
  id?: string;
}

interface Making<Result> {
  noun: "key" | "webhook";
  /** What `listAlike` goes by. */
  likeness: unknown;
  /** Those that work, and that this call could have made. */
  listAlike(): Promise<Made[]>;
  make(): Promise<Result>;
}

/**
 * What a lost reply may have left behind is named before another is made. It is never taken back: someone else may
 * have made one just like it.
 */
export async function makeOnce<Result>({ noun, likeness, listAlike, make }: Making<Result>): Promise<Result> {
  const advice = `If nobody has its secret, ${noun === "key" ? "revoke" : "remove"} it.`;
  // It holds the ids from before a call whose end is not known, also over a reload.
  const item = `cuebus.unanswered.${noun}.${checksum(JSON.stringify(likeness))}`;
  const listIds = async (): Promise<string[]> => (await persist(listAlike)).map(({ id = "" }) => id);
  function nameStrays(ids: string[]): void {
    const earlier: string[] = JSON.parse(sessionStorage.getItem(item) ?? "null") ?? ids;
    const strays = ids.filter((id) => !earlier.includes(id));
    if (strays.length === 0) return;
    sessionStorage.removeItem(item);
    throw new Error(
      `A reply was lost, and that try seems to have made the ${noun} ${strays.join(" or ")}. ${advice} Send this again to make another.`,
    );
  }

  const before = await listIds();
  nameStrays(before);
  sessionStorage.setItem(item, JSON.stringify(before));
  try {
    const result = await make();
    sessionStorage.removeItem(item);
    return result;
  } catch (error) {
    if (isRefusal(error)) sessionStorage.removeItem(item);
    // If the list cannot be read either, the next try looks.
    else nameStrays(await listIds().catch(() => before));
    throw error;
  } finally {
    dispatchEvent(new Event("changed"));
  }
}
