// How an agent starts: first its setup, frozen, and then its brief and its task.
import { hash } from "node:crypto";
import { type Deployment, functionNamed, functionSpecs } from "@cuebus/functions";
import {
  type Delegation,
  fullNameOf,
  type ModelSpec,
  type Setup,
  type Submission,
  type Surroundings,
} from "@cuebus/protocol";
import { toTask } from "@cuebus/task";
import { describeAgents } from "./agent-list.ts";
import { policyOf } from "./bounds.ts";
import { roleOf, writeBrief } from "./brief.ts";
import { tellSubmission } from "./conversation.ts";
import { abandonCalls, journal, type Move, type Situation, together } from "./moves.ts";
import { describeMissing } from "./no-shell/set-up.ts";
import { tell } from "./receive.ts";
import { describeSkills } from "./skills.ts";
import type { Outlook } from "./survey.ts";
import { usableIn } from "./usable.ts";
import { SYSTEM_TEXT } from "./wording.ts";

export interface Findings extends Deployment {
  /** The optional functions that this deployment has. */
  functions: string[];
  surroundings: Surroundings;
}

/** `earlier` is the setup of the history that a follow-up continues. All that can stay of it does, for its warm prefix. */
export function setupFor(
  tenant: string,
  submission: Submission,
  configured: ModelSpec,
  found: Findings,
  earlier?: Setup,
): Setup {
  const asked = submission.inheritsModel ? undefined : submission.model;
  return {
    model: earlier ? modelAfter(earlier.model, configured, asked) : configured,
    functions: earlier?.functions ?? functionSpecs(found.functions, found),
    system: earlier?.system ?? SYSTEM_TEXT,
    instructions: submission.instructions.filter((text) => text.trim() !== "").join("\n\n"),
    cacheKey: `cuebus-${hash("sha256", tenant, "hex").slice(0, 24)}`,
    compaction: submission.compaction ?? "economy",
    ...(submission.contextLimit !== undefined && { contextLimit: submission.contextLimit }),
    surroundings: found.surroundings,
  };
}

/** A follow-up's model. Its history goes to another company only if it is `asked` to, and never because a setting changed. */
export function modelAfter(earlier: ModelSpec, configured: ModelSpec, asked: string | undefined): ModelSpec {
  const isNamesake = configured.endpoint === earlier.endpoint && configured.name === earlier.name;
  // A replica that lacks a named provider takes `PROVIDER/MODEL` for a model of another server.
  const lacksProvider = earlier.endpoint !== undefined && asked?.trim() === fullNameOf(earlier);
  if (!isNamesake) return asked === undefined || lacksProvider ? earlier : configured;
  // A task of 0.1.0 has no owner, and of most servers no dialect.
  const isFrozenWhole = earlier.owner !== undefined;
  const hasMoved =
    earlier.isOnThisMachine !== configured.isOnThisMachine ||
    (isFrozenWhole ? earlier.owner !== configured.owner : earlier.provider !== configured.provider);
  if (hasMoved && asked !== undefined) return configured;
  // A follow-up may be how a user goes on after correcting a setting.
  const speaksOtherwise = earlier.provider !== configured.provider || earlier.dialect !== configured.dialect;
  if (isFrozenWhole && !hasMoved && speaksOtherwise) return configured;
  const { window, prices, reportsCost } = configured;
  return { ...earlier, window, prices, reportsCost };
}

export function brief(
  situation: Situation,
  delegation: Delegation | undefined,
  { reach, workspace }: Outlook,
  now: Date,
): Move {
  const { agent, submission, state } = situation;
  const { fork, outputSchema } = state.started ?? {};
  const isChild = delegation !== undefined;
  const follows = fork && (isChild ? "parent" : "earlier task");
  const { files } = delegation ?? submission;
  const { surroundings } = state.history.setup ?? {};
  const callable = usableIn(situation);
  const text = writeBrief({
    role: roleOf(agent, state.history.setup, policyOf(situation)),
    agents: callable.some((name) => functionNamed(name)?.delegates)
      ? describeAgents(situation, delegation?.instruction ?? submission.text)
      : [],
    callable,
    lacks: describeMissing(situation),
    follows,
    isChild,
    files,
    workspace,
    edits: isChild ? undefined : submission.workspace.edits,
    reach,
    terms: { ...submission, policy: policyOf(situation) },
    surroundings,
    skills: describeSkills(callable, state.history),
    outputSchema,
    now,
  });
  const briefing = together(
    abandonCalls(state, submission.workspace),
    journal({ type: "told", source: "brief", text }),
    delegation ? tell(situation, "task", delegation.instruction) : tellSubmission(situation),
  );
  return isChild
    ? briefing
    : together(briefing, resumePlan(situation), { entries: [], send: [toTask("working", { type: "working" })] });
}

/** A follow-up has the earlier task's plan, of which nothing is running any more. */
function resumePlan({ state }: Situation): Move {
  const steps = state.history.plan.map((step) =>
    step.status === "running" ? { ...step, status: "pending" as const } : step,
  );
  return steps.length > 0 ? journal({ type: "planned", steps }) : journal();
}
