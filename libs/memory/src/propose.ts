// The model's `propose_memory`. It needs no service but the bus, and can be repeated.
import type { Bus, TaskKey } from "@cuebus/actors";
import type { CallResult } from "@cuebus/protocol";
import { type Claim, draftOf, gistOf, isQuoted, MAX_PROPOSALS } from "./drafts.ts";
import { memoriesOf, mintMemoryId } from "./memories.ts";
import { appliesTo, isAccepted } from "./memory.ts";
import { readConversation, type Utterance } from "./said.ts";

/** How many turns of a conversation are searched for the quote. */
const MAX_TURNS = 20;

const PENDING =
  "Proposed. Nothing is remembered yet: later tasks get it only if the user accepts it, which they are shown how to do. " +
  "Tell them that you proposed it, and do not promise to remember it.";
const REFUSALS = {
  empty: "it has no text.",
  secret: "it seems to hold a password or a key, and a memory must not. It may say where one is kept.",
  rejected: "the user has rejected this before. If they want it after all, they can run `cuebus memory add`.",
  tooMany: `a task proposes at most ${MAX_PROPOSALS} memories.`,
};

const done = (text: string): CallResult => ({ text, isError: false });
const refused = (why: keyof typeof REFUSALS): CallResult => ({ text: `Not proposed: ${REFUSALS[why]}`, isError: true });

export async function proposeMemory(
  bus: Bus,
  key: TaskKey,
  user: string | undefined,
  claim: Claim,
): Promise<CallResult> {
  const memories = memoriesOf(bus, key.tenant);
  const [all, said] = await Promise.all([memories.list(), readBackTo(bus, key, claim.quote)]);
  const known = all.filter((memory) => appliesTo(memory, user));
  const draft = draftOf(claim, { task: key.task, user, said, known, rejected: memories.rejected });
  if (typeof draft === "string") return refused(draft);
  const isSame = ({ text }: { text: string }): boolean => gistOf(text) === gistOf(draft.text);
  const twins = known.filter(isSame);
  if (twins.length > 0) return done(twins.some(isAccepted) ? "That is remembered already." : PENDING);
  const isAmiss = Boolean(claim.replaces) && draft.replaces.length === 0;
  // A task has a fixed number of ids. Of agents that try one at once, the table lets one have it.
  for (let place = 0; place < MAX_PROPOSALS; place++) {
    const id = mintMemoryId("agent", key.task, String(place));
    const holder = await memories.propose({ id, ...draft, basis: { ...draft.basis, byAgent: true } });
    if (holder && isSame(holder))
      return done(isAmiss ? `${PENDING} It replaces nothing: no memory of this user's own has those words.` : PENDING);
  }
  return refused("tooMany");
}

/** The latest turn in which the person said this, if there is one. */
async function readBackTo(bus: Bus, key: TaskKey, quote: string): Promise<Utterance[]> {
  let task: string | undefined = key.task;
  for (let turn = 0; task && turn < MAX_TURNS; turn++) {
    const { said, submission } = await readConversation(bus, { ...key, task });
    if (isQuoted(said, quote)) return said;
    task = submission?.workspace.earlier?.task;
  }
  return [];
}
