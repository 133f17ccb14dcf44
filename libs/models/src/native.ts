import type { Json, ModelSpec } from "@cuebus/protocol";
import type { z } from "zod";
import type { AssistantMessage } from "./history.ts";
import { isObject } from "./json.ts";

const authorOf = (model: ModelSpec) => `${model.provider}/${model.name}`;

/** `Reply.native`: what an adapter must replay, signed with the model that alone can read it. */
export function toNative(model: ModelSpec, data: object): Json {
  return JSON.parse(JSON.stringify({ by: authorOf(model), data }));
}

export function fromNative<T>(model: ModelSpec, { native }: AssistantMessage, schema: z.ZodType<T>): T | undefined {
  return isObject(native) && native.by === authorOf(model) ? schema.safeParse(native.data).data : undefined;
}
