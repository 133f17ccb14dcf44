import { z } from "zod";
import { argumentsText, parseJson } from "../json.ts";

export const CallFragment = z.object({
  index: z.number().nullish(),
  id: z.string().nullish(),
  function: z.object({ name: z.string().nullish(), arguments: z.unknown().optional() }).nullish(),
  extra_content: z.unknown().optional(),
});
type CallFragment = z.infer<typeof CallFragment>;

export interface PartialCall {
  index?: number;
  id: string;
  name: string;
  arguments: string;
  extraContent?: unknown;
}

/** Adds a fragment to its call. Servers omit or reuse `index`, and omit or repeat `id` and `name`. */
export function addFragment(calls: PartialCall[], fragment: CallFragment): void {
  const index = fragment.index ?? undefined;
  const id = fragment.id ?? "";
  const name = fragment.function?.name ?? "";
  const text = argumentsText(fragment.function?.arguments);

  const candidates = index === undefined ? calls : calls.filter((call) => call.index === index);
  let call = (id && candidates.findLast((candidate) => candidate.id === id)) || candidates.at(-1);
  // A signature may come by itself, under an index of its own.
  if (!id && !name && !text) call ??= calls.at(-1);
  if (!call || startsAnother(call, id, name, text)) {
    call = { index, id, name, arguments: "" };
    calls.push(call);
  }
  call.id ||= id;
  call.name ||= name;
  call.arguments += text;
  call.extraContent ??= fragment.extra_content ?? undefined;
}

function startsAnother(call: PartialCall, id: string, name: string, text: string): boolean {
  if (!name || !call.name) return false;
  if (name !== call.name || (id && call.id && id !== call.id)) return true;
  // The same name again is a new call only if the last is whole, and this is not that call's closing echo.
  const isEcho = text.trim() === "" && id !== "" && id === call.id && call.index !== undefined;
  return !isEcho && call.arguments.trimEnd().endsWith("}") && parseJson(call.arguments) !== undefined;
}
