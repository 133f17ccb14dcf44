// What a task's first agent finds out about the world around it. It is frozen into the setup, which children inherit.
import type { Bus } from "@cuebus/actors";
import { withProjectInstructions } from "@cuebus/context";
import { forgottenAmong, recallMemories } from "@cuebus/memory";
import { type ModelSpec, type Setup, type Submission, setupAfter } from "@cuebus/protocol";
import { listApiNames } from "@cuebus/registry";
import { gatherSkills } from "@cuebus/skills";
import { CuebusError } from "@cuebus/system";
import { readInherited, readOffers, refuseLackedProvider } from "@cuebus/task";
import { StoredFiles } from "@cuebus/workspace";
import { type Findings, setupFor, startRoot } from "./begin.ts";
import { describeFallbacks, idOf } from "./fallback.ts";
import { fail, journal, type Move, type Situation } from "./moves.ts";
import { findProjectInstructions } from "./project-instructions.ts";
import type { Runtime } from "./runtime.ts";

export async function setUpRoot({ bus, models, agent, workspaces }: Runtime, situation: Situation): Promise<Move> {
  const { task, submission } = situation;
  const [files, earlier] = await Promise.all([
    workspaces.get(task).then((stored) => new StoredFiles(stored, bus.blobs(task))),
    lookBack(bus, situation),
  ]);
  const [found, skills] = await Promise.all([
    lookAround(bus, task.tenant, submission),
    gatherSkills(bus, task, submission, files),
  ]);
  Object.assign(found.surroundings, skills.surroundings);
  let setup: Setup;
  try {
    const configured = await models.describe(submission.model);
    setup = setupFor(task.tenant, submission, configured, found, earlier.resumed);
    const { model: usual, fallbackModels = [] } = models.configured ?? {};
    if (!earlier.resumed || idOf(earlier.resumed.model) !== idOf(setup.model))
      await refuseLackedProvider(bus, submission.model ?? usual, setup.model);
    async function describe(name?: string): Promise<ModelSpec> {
      const model = await models.describe(name);
      await refuseLackedProvider(bus, name, model);
      return model;
    }
    // The list was written for the usual model. Whoever chose one on this machine instead has not agreed to it.
    const isUsual = (submission.model ?? usual) === usual && idOf(setup.model) === idOf(configured);
    const fallbacks = await describeFallbacks(
      { describe },
      setup.model,
      fallbackModels,
      !isUsual && !!setup.model.isOnThisMachine,
    );
    if (fallbacks.length > 0) setup.fallbacks = fallbacks;
  } catch (error) {
    if (!(error instanceof CuebusError)) throw error;
    return fail(situation, error.reason, error.message);
  }
  setup = withProjectInstructions(setup, await findProjectInstructions(files, [task.tenant, task.thread]));
  return journal({ ...startRoot(situation, agent, setup, earlier.setup, earlier.forgotten), ...skills.started });
}

interface Earlier {
  /** What its history ended with. */
  setup?: Setup;
  /** The same with the model that the task had chosen, as mended: a fallback lasts for one task. */
  resumed?: Setup;
  /** The memories of that history that are no more. */
  forgotten: string[];
}

async function lookBack(bus: Bus, { task, submission }: Situation): Promise<Earlier> {
  if (!submission.continues) return { forgotten: [] };
  const memories = new Set<string>();
  let setup: Setup | undefined;
  let chosen: ModelSpec | undefined;
  for await (const { entry } of readInherited(bus, task, submission.continues)) {
    setup = setupAfter(setup, entry);
    if (setup && (entry.type === "started" || (chosen && idOf(chosen) === idOf(setup.model)))) chosen = setup.model;
    if (entry.type !== "started") continue;
    for (const id of entry.forgotten ?? []) memories.delete(id);
    for (const { id } of entry.setup?.surroundings?.memories ?? []) memories.add(id);
  }
  const resumed = setup && chosen && { ...setup, model: chosen };
  return { setup, resumed, forgotten: await forgottenAmong(bus, task.tenant, [...memories]) };
}

async function lookAround(bus: Bus, tenant: string, { user, text }: Submission): Promise<Findings> {
  const [{ functions, utilities, timeouts }, apis, recalled] = await Promise.all([
    readOffers(bus),
    listApiNames(bus, tenant),
    recallMemories(bus, { tenant, user, text }),
  ]);
  const memories = recalled.map(({ id, text }) => ({ id, line: `- ${text.replace(/\s+/g, " ").trim()}` }));
  return { functions, timeouts, surroundings: { utilities, apis, memories } };
}
