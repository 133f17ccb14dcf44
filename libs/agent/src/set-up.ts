// What a task's first agent finds out about the world around it. It is frozen into the setup, which children inherit.
import type { Bus } from "@cuebus/actors";
import { forgottenAmong, recallMemories } from "@cuebus/memory";
import type { Setup, Submission } from "@cuebus/protocol";
import { listApiNames } from "@cuebus/registry";
import { CuebusError } from "@cuebus/system";
import { readInherited, readOffers } from "@cuebus/task";
import { type Findings, setupFor, startRoot } from "./begin.ts";
import { fail, journal, type Move, type Situation } from "./moves.ts";
import type { Runtime } from "./runtime.ts";

export async function setUpRoot({ bus, models, agent }: Runtime, situation: Situation): Promise<Move> {
  const { task, submission } = situation;
  const [found, earlier] = await Promise.all([lookAround(bus, task.tenant, submission), lookBack(bus, situation)]);
  let setup: Setup;
  try {
    setup = setupFor(task.tenant, submission, await models.describe(submission.model), found, earlier.setup);
  } catch (error) {
    if (!(error instanceof CuebusError)) throw error;
    return fail(situation, error.reason, error.message);
  }
  return journal(startRoot(situation, agent, setup, earlier.setup, earlier.forgotten));
}

/** For a follow-up: the setup that its history ended with, and which of that history's memories are no more. */
async function lookBack(bus: Bus, { task, submission }: Situation): Promise<{ setup?: Setup; forgotten: string[] }> {
  if (!submission.continues) return { forgotten: [] };
  const memories = new Set<string>();
  let setup: Setup | undefined;
  for await (const { entry } of readInherited(bus, task, submission.continues)) {
    if (entry.type !== "started") continue;
    setup = entry.setup ?? setup;
    for (const id of entry.forgotten ?? []) memories.delete(id);
    for (const { id } of entry.setup?.surroundings?.memories ?? []) memories.add(id);
  }
  return { setup, forgotten: await forgottenAmong(bus, task.tenant, [...memories]) };
}

async function lookAround(bus: Bus, tenant: string, { user, text }: Submission): Promise<Findings> {
  const [{ functions, utilities }, apis, recalled] = await Promise.all([
    readOffers(bus),
    listApiNames(bus, tenant),
    recallMemories(bus, { tenant, user, text }),
  ]);
  const memories = recalled.map(({ id, text }) => ({ id, line: `- ${text.replace(/\s+/g, " ").trim()}` }));
  return { functions, surroundings: { utilities, apis, memories } };
}
