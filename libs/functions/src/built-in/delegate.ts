import { AGENTS, AgentRole, DEFAULT_AGENT, JsonSchema } from "@cuebus/protocol";
import { z } from "zod";
import { StepId } from "../arguments.ts";
import { defineFunction } from "../descriptor.ts";

/** The agents that exist only to be delegated to. */
const HELPERS = Object.values(AGENTS).flatMap(({ name, description, root }) => (root ? [] : `${name} ${description}`));

export default defineFunction({
  name: "delegate",
  description: "Have another agent do a part. Returns only its result.",
  arguments: {
    instruction: z.string().trim().min(1),
    // The loop knows the tenant's agents, and checks the name.
    agent: z
      .string()
      .meta({ enum: AgentRole.options })
      .optional()
      .describe(`Default ${DEFAULT_AGENT}. ${HELPERS.join("; ")}`),
    context: z
      .enum(["isolated", "shared"])
      .optional()
      .describe("By default it knows only your instruction. shared: this whole conversation"),
    files: z.array(z.string().max(4_096)).max(200).optional().describe("Paths"),
    output_schema: JsonSchema.optional(),
    step: StepId.optional().describe("Id in your plan"),
  },
  changes: true,
  overlaps: true,
  delegates: true,
  // An agent that runs no command polls through a child.
  canWait: true,
  compact: { arguments: { instruction: 300, output_schema: 0 }, result: 300 },
  show: { headline: "instruction", result: "nothing" },
  runsIn: "loop",
  run: ({ instruction, agent = "", context, files = [], output_schema, step }) => ({
    type: "child",
    agent: agent.trim().toLowerCase() || DEFAULT_AGENT,
    instruction,
    sharesContext: context === "shared",
    files,
    outputSchema: output_schema,
    planStep: step,
  }),
});
