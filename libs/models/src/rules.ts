// The request rules that hold for every API alike, and so are applied around an adapter.

import type { Prompt, PromptMessage, RequestRules } from "@cuebus/protocol";
import { isJsonObject } from "@cuebus/system";

/** The prompt with the roles and the reasoning that the server takes. */
export function arranged(prompt: Prompt, rules: RequestRules = {}): Prompt {
  const { noUserAfterUser, noSystemRole, noPastReasoning } = rules;
  if (!noUserAfterUser && !noSystemRole && !noPastReasoning) return prompt;
  const messages: PromptMessage[] = [];
  for (const given of prompt.messages) {
    const message = noSystemRole && given.role === "system" ? { ...given, role: "user" as const } : given;
    const last = messages.at(-1);
    if (message.role === "assistant" && noPastReasoning) messages.push({ ...message, reasoningRefused: true });
    else if (message.role === "user" && last?.role === "user" && (noUserAfterUser || noSystemRole)) {
      const breakpoint = last.breakpoint || message.breakpoint;
      messages.splice(-1, 1, { role: "user", text: `${last.text}\n\n${message.text}`, breakpoint });
    } else messages.push(message);
  }
  return { ...prompt, messages };
}

/** The lists in which the three APIs keep their own structure. A schema or a call's arguments is never one of them. */
const LISTS = ["messages", "input", "system", "tools", "content", "output", "tool_calls"];
/** Settings whose parts a server may refuse one by one. */
const GROUPS = ["reasoning", "thinking", "output_config"];
/** A provider's own items, which go back whole or not at all. */
const SEALED = /reasoning|thinking/;
/** Without one of these, the request would ask for something else. */
const ESSENTIAL = new Set([
  ...LISTS,
  ...[
    "model",
    "stream",
    "anthropic_version",
    "tool_choice",
    "response_format",
    "output_config",
    "output_config.format",
  ],
  ...["role", "type", "id", "text", "name", "description", "parameters", "input_schema", "function", "arguments"],
  ...[
    "tool_call_id",
    "tool_use_id",
    "call_id",
    "image_url",
    "source",
    "status",
    "annotations",
    "thinking.type",
    "reasoning.effort",
  ],
]);

/** The names under which `without` can leave something out of this request. */
export function optionalFields(body: object): string[] {
  const names = new Set<string>();
  filtered(body, (name) => names.add(name).has(name));
  return [...names];
}

export function without(body: object, omit: string[] = []): object {
  return omit.length === 0 ? body : filtered(body, (name) => !omit.includes(name));
}

function filtered(node: object, keeps: (name: string) => boolean, group = ""): object {
  const inner = (item: unknown) =>
    isJsonObject(item) && !SEALED.test(String(item.type)) ? filtered(item, keeps) : item;
  const fields = Object.entries(node).flatMap(([key, value]) => {
    if (value === undefined || !(ESSENTIAL.has(group + key) || keeps(group + key))) return [];
    if (LISTS.includes(key) && Array.isArray(value)) return [[key, value.map(inner)]];
    return [[key, GROUPS.includes(key) && isJsonObject(value) ? filtered(value, keeps, `${key}.`) : value]];
  });
  return Object.fromEntries(fields);
}
