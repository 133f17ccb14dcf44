// Work outside cuebus: a request that waits for free, has a deadline, ends with its task, and is answered once.
import { BlobRef } from "@cuebus/actors/blob-ref";
import { z } from "zod";
import { JsonSchema } from "./model.ts";
import { Work } from "./work.ts";

const common = {
  /** Unique in the task. It is made of letters, digits, `_` and `-`. */
  id: z.string(),
  /** From when the task's actor opens it. */
  timeoutMs: z.int().positive(),
};

export const ExternalRequest = z.discriminatedUnion("kind", [
  /** A call of one of the caller's tools, which is shown as a request for input. The arguments fit its schema. */
  z.object({
    ...common,
    kind: z.literal("tool"),
    call: z.object({ id: z.string(), name: z.string(), arguments: z.string() }),
    idempotencyKey: z.string(),
  }),
  /** For an agent in another program. It is not shown, and the task stays `working`. */
  z.object({ ...common, kind: z.literal("work"), work: Work }),
]);
export type ExternalRequest = z.infer<typeof ExternalRequest>;

/** What became of an answer's files. */
export const Landing = z.object({
  saved: z.array(z.string()),
  refused: z.array(z.object({ path: z.string(), why: z.string() })),
});
export type Landing = z.infer<typeof Landing>;

export const ExternalAnswer = z.object({
  /** `expired` is the task actor's own answer, at the deadline. */
  outcome: z.enum(["value", "error", "expired"]),
  text: z.string(),
  /** All of a long text, of which `text` is then the start. So the task's own journal, which many read, stays small. */
  whole: BlobRef.optional(),
  /** A manifest of files for the workspace. They are there before the agent gets the answer. */
  files: BlobRef.optional(),
  /** Added by the sandbox's actor. */
  landing: Landing.optional(),
});
export type ExternalAnswer = z.infer<typeof ExternalAnswer>;

/** A tool that the caller runs. */
export const CallerTool = z.object({
  name: z.string(),
  description: z.string(),
  parameters: JsonSchema,
  timeoutMs: z.int().positive(),
  readOnly: z.boolean(),
});
export type CallerTool = z.infer<typeof CallerTool>;

/** An approval of the same call has the call's own id. */
export const toolRequestId = (callId: string): string => `${callId}-tool`;

/** The call, if this is the id of a request for a caller's tool. */
export const callOfToolRequest = (requestId: string): string | undefined => /^(.+)-tool$/.exec(requestId)?.[1];
