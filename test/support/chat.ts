// As much of the Chat Completions wire format as the scripted provider needs.
export interface ChatCall {
  id: string;
  type: "function";
  function: { name: string; arguments: string };
}

export interface ChatMessage {
  role: string;
  content?: string | { text?: string; prompt_cache_breakpoint?: unknown }[] | null;
  tool_calls?: ChatCall[];
  tool_call_id?: string;
}

export interface Schema {
  type?: string | string[];
  properties?: Record<string, Schema>;
  items?: Schema;
  anyOf?: Schema[];
  enum?: unknown[];
  maxLength?: number;
}

export interface ChatRequest {
  model: string;
  messages: ChatMessage[];
  tools?: { function: { name: string } }[];
  response_format?: { json_schema?: { schema: Schema } };
  prompt_cache_key?: string;
  stream?: boolean;
}

export interface ChatReply {
  content: string | null;
  tool_calls?: ChatCall[];
  finish?: "length" | undefined;
}

export function textOf({ content }: ChatMessage): string {
  return typeof content === "string"
    ? content
    : (content ?? []).map((part) => part.text ?? JSON.stringify(part)).join("");
}

export interface Refusal {
  status: number;
  code: string;
  message?: string;
  headers?: Record<string, string>;
}

/** What a real provider would refuse. */
export function refusalOf({ messages }: ChatRequest, tokens: number, window: number): Refusal | undefined {
  const refuse = (code: string, message: string): Refusal => ({ status: 400, code, message });
  if (tokens > window) {
    const message = `This model's maximum context length is ${window} tokens. However, your messages resulted in ${tokens} tokens.`;
    return refuse("context_length_exceeded", message);
  }
  const open = new Set<string | undefined>();
  for (const message of [...messages, { role: "end" }]) {
    if (!textOf(message).isWellFormed()) return refuse("invalid_json", "A message holds half of a surrogate pair.");
    if (message.role === "tool") {
      if (!open.delete(message.tool_call_id)) return refuse("orphan_result", `No open call ${message.tool_call_id}.`);
    } else if (open.size > 0) {
      return refuse("unanswered_call", `No result for ${[...open].join(", ")}.`);
    }
    for (const { id } of message.tool_calls ?? []) open.add(id);
  }
  return undefined;
}

/** The reply as server-sent events. */
export function streamOf(model: string, { content, tool_calls: calls = [], finish }: ChatReply, usage: object): string {
  const event = (fields: object): string =>
    `data: ${JSON.stringify({ id: "scripted", object: "chat.completion.chunk", created: 0, model, ...fields })}\n\n`;
  const delta = (value: object, reason: string | null = null): string =>
    event({ choices: [{ index: 0, delta: value, finish_reason: reason }] });
  return [
    delta({ role: "assistant", content }),
    ...calls.map((call, index) => delta({ tool_calls: [{ index, ...call }] })),
    delta({}, finish ?? (calls.length > 0 ? "tool_calls" : "stop")),
    event({ choices: [], usage }),
    "data: [DONE]\n\n",
  ].join("");
}
