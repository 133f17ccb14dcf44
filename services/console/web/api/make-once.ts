// Keys and webhooks come with a secret that the gateway cannot give again, so the call that makes one is never repeated.
import { checksum } from "../state/checksum.ts";
import { ApiError } from "./errors.ts";
import { persist } from "./http.ts";

/** With these, the call may have been carried out all the same. */
const UNSURE = ["unavailable", "unknown", "internal", "deadline_exceeded", "canceled"];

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
  undo(id: string): Promise<unknown>;
}

/** What a lost reply leaves behind is taken back, or else named before another is made. */
export async function makeOnce<Result>({ noun, likeness, listAlike, make, undo }: Making<Result>): Promise<Result> {
  const [verb, done] = noun === "key" ? ["revoke", "revoked"] : ["remove", "removed"];
  // It holds the ids from before a call whose end is not known, also over a reload.
  const item = `cuebus.unanswered.${noun}.${checksum(JSON.stringify(likeness))}`;
  const idsBeside = async (known: string[]): Promise<string[]> =>
    (await persist(listAlike)).flatMap(({ id = "" }) => (known.includes(id) ? [] : id));

  const before = await idsBeside([]);
  const earlier: string[] | null = JSON.parse(sessionStorage.getItem(item) ?? "null");
  const left = earlier && before.find((id) => !earlier.includes(id));
  sessionStorage.removeItem(item);
  if (left) {
    throw new Error(
      `An earlier try got no reply, and seems to have made the ${noun} ${left}. If nobody has its secret, ${verb} it. Send this again to make another.`,
    );
  }

  sessionStorage.setItem(item, JSON.stringify(before));
  try {
    const result = await make();
    sessionStorage.removeItem(item);
    return result;
  } catch (error) {
    if (error instanceof ApiError && !UNSURE.includes(error.code)) {
      sessionStorage.removeItem(item);
      throw error;
    }
    const unsure = new Error(
      `The reply was lost. The ${noun} may have been made, with a secret that nobody has: if it is in the list, ${verb} it.`,
    );
    const [made, another] = await idsBeside(before).catch(() => Promise.reject(unsure));
    if (!made) throw error;
    if (another) throw unsure;
    await undo(made).catch(() => Promise.reject(unsure));
    sessionStorage.removeItem(item);
    throw new Error(`The reply with the secret was lost, so the ${noun} that had been made is ${done}. Try again.`);
  } finally {
    dispatchEvent(new Event("changed"));
  }
}
