import type { Json, ModelSpec } from "@cuebus/protocol";
import { isJsonObject } from "@cuebus/system";
import type { z } from "zod";

type HasNative = { native?: Json };

const authorOf = (model: ModelSpec) => `${model.provider}/${model.name}`;

/** `Reply.native`: what an adapter must replay, signed with the model that alone can read it. */
export function toNative(model: ModelSpec, data: object): Json {
  return JSON.parse(JSON.stringify({ by: authorOf(model), data }));
}

export function fromNative<T>(model: ModelSpec, { native }: HasNative, schema: z.ZodType<T>): T | undefined {
  return isJsonObject(native) && native.by === authorOf(model) ? schema.safeParse(native.data).data : undefined;
}

/** `inline` is the start of the text as the model wrote it. Some models work worse if they do not get it back. */
export function withInlineReasoning(model: ModelSpec, native: Json | undefined, inline: string): Json {
  return { ...(isJsonObject(native) && native), by: authorOf(model), inline: inline.toWellFormed() };
}

export function inlineReasoningOf(model: ModelSpec, { native }: HasNative): string {
  return isJsonObject(native) && native.by === authorOf(model) && typeof native.inline === "string"
    ? native.inline
    : "";
}
