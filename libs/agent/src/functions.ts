// The function list. Every agent sees the same one, and pays for each word of it at every step.
import { AgentRole, type FunctionSpec, Json, JsonSchema, SANDBOX_ARGUMENTS } from "@cuebus/protocol";
import { z } from "zod";

const MAX_PLAN_STEPS = 500;
const MAX_QUESTION_CHARS = 20_000;

/** Models number their steps as often as they name them. */
const StepId = z.preprocess((id) => (typeof id === "number" ? String(id) : id), z.string().min(1).max(100));

const Query = z.string().trim().min(1).max(1_000);

export const FUNCTIONS = {
  shell: {
    description: "Run a Bash command, starting in the workspace. Returns its output.",
    arguments: SANDBOX_ARGUMENTS.shell,
  },
  file_read: { description: "Read a page of a file.", arguments: SANDBOX_ARGUMENTS.file_read },
  file_write: { description: "Create or overwrite a file.", arguments: SANDBOX_ARGUMENTS.file_write },
  file_edit: {
    description: "Replace exact text in a file. `old` must occur once, unless `all` is set.",
    arguments: SANDBOX_ARGUMENTS.file_edit,
  },
  glob: { description: "List the files that match a pattern such as **/*.py.", arguments: SANDBOX_ARGUMENTS.glob },
  grep: { description: "Search files for a regular expression.", arguments: SANDBOX_ARGUMENTS.grep },
  browser: {
    description: "Use a web browser. Returns the page as text, with a ref for each element.",
    arguments: SANDBOX_ARGUMENTS.browser,
  },
  web_search: {
    description: "Search the web. Returns titles, addresses and excerpts.",
    arguments: z.object({ query: Query }),
  },
  knowledge_search: {
    description: "Search the user's knowledge base and memories, not the workspace.",
    arguments: z.object({ query: Query }),
  },
  delegate: {
    description: "Have another agent do part of the work in the same workspace. Returns only its result.",
    arguments: z.object({
      instruction: z.string().trim().min(1),
      agent: AgentRole.optional().describe(
        "Default executor. knowledge researches the knowledge base; registry finds API operations",
      ),
      context: z
        .enum(["isolated", "shared"])
        .optional()
        .describe("isolated (default): it knows only your instruction. shared: it sees this whole conversation"),
      files: z.array(z.string().max(4_096)).max(200).optional().describe("Paths it should look at"),
      output_schema: JsonSchema.optional().describe("JSON Schema for its result"),
      step: StepId.optional().describe("Id of the plan step that this does"),
    }),
  },
  update_plan: {
    description: "Set the whole plan. A step that you delegate is marked done or failed for you.",
    arguments: z.object({
      steps: z
        .array(
          z.object({
            id: StepId,
            title: z.string().min(1).max(1_000),
            depends_on: z.array(StepId).nullish(),
            done: z.boolean().nullish(),
          }),
        )
        .max(MAX_PLAN_STEPS),
    }),
  },
  ask_user: {
    description: "Ask the user something that only they can tell, and wait for the answer.",
    arguments: z.object({ question: z.string().trim().min(1).max(MAX_QUESTION_CHARS) }),
  },
  submit_result: {
    description: "Finish with a result that fits the schema in your brief.",
    arguments: z.object({ result: Json }),
  },
};

export type FunctionName = keyof typeof FUNCTIONS;

export type ParsedCall = {
  [Name in FunctionName]: { name: Name; args: z.infer<(typeof FUNCTIONS)[Name]["arguments"]> };
}[FunctionName];

export const FUNCTION_NAMES = Object.keys(FUNCTIONS) as FunctionName[];

/** Checked when a call arrives, and not worth their tokens before. */
const UNSPOKEN = new Set(["$schema", "$defs", "$ref", "propertyNames", "additionalProperties"]);
const BOUND = /^(exclusiveM|m)(in|ax)(imum|Length|Items)$/;

/** Listed only where a service offers them. */
const OPTIONAL = new Set(["web_search", "browser"]);

export function functionSpecs(offered: string[]): FunctionSpec[] {
  return FUNCTION_NAMES.filter((name) => !OPTIONAL.has(name) || offered.includes(name)).map((name) => {
    const { description, arguments: schema } = FUNCTIONS[name];
    const json = JSON.stringify(z.toJSONSchema(schema), (key, value) => {
      if (UNSPOKEN.has(key) || BOUND.test(key)) return undefined;
      // A null is taken for "left out", but the model need not be told.
      if (key === "type" && Array.isArray(value)) return value[0];
      return value?.anyOf?.[1]?.type === "null" ? value.anyOf[0] : value;
    });
    return { name, description, parameters: JsonSchema.parse(JSON.parse(json)) };
  });
}
