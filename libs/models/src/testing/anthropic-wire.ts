// Anthropic's Messages API, as for the models that bind thinking to its prefix.
import { demand, demandName, demandOnly, halves, objectsIn, Pairing, signatureOf } from "./rules.ts";
import type { Body, Wire } from "./script.ts";

const headOf = (body: Body) => [body.tools ?? [], ...(body.system ?? [])];
const piecesOf = (body: Body) => [
  ...headOf(body),
  ...body.messages.flatMap(({ role, content }: Body) => content.map((block: Body) => ({ role, ...block }))),
];
const errorOf = (type: string, message: string) => ({ type: "error", error: { type, message } });

export const anthropicWire: Wire = {
  piecesOf,

  checkFields: (body) =>
    demandOnly(body, "model stream max_tokens system messages tools tool_choice thinking output_config"),

  check(body) {
    demand(body.max_tokens > 0, "max_tokens: Field required");
    demand(body.messages.at(-1)?.role === "user", "This model does not support assistant message prefill.");
    demand(!["any", "tool"].includes(body.tool_choice?.type), "tool_choice: a forced choice is not supported.");
    for (const tool of body.tools ?? []) {
      demandName(tool.name);
      demand(tool.input_schema.type === "object", "input_schema.type: Input should be 'object'");
    }
    for (const node of objectsIn(body.output_config?.format?.schema)) {
      demand(node.type !== "object" || node.additionalProperties === false, "'additionalProperties' must be false.");
      demand(!["minimum", "maximum", "minLength", "maxLength"].some((key) => key in node), "Bounds are not supported.");
      demand(!(node.minItems > 1) && node.$ref !== "#", "This schema is not supported.");
    }
    const pieces = piecesOf(body);
    demand(pieces.filter((piece) => piece.cache_control).length <= 4, "A maximum of 4 blocks may have cache_control.");
    for (const [index, block] of pieces.entries()) {
      demand(block.type !== "text" || block.text.trim(), "text content blocks must contain non-whitespace text");
      if (block.type !== "thinking") continue;
      demand(!block.cache_control, "cache_control cannot be set on thinking");
      const signature = signatureOf(body.model, pieces.slice(0, index), block.thinking);
      demand(block.signature === signature, "Invalid `signature` in `thinking` block.");
    }
    const pairing = new Pairing();
    for (const { role, content } of body.messages) {
      demand(content.length > 0 && content.at(-1).type !== "thinking", "A message must end in content.");
      if (role === "assistant") pairing.settled();
      for (const block of content) {
        if (block.type === "tool_use") {
          demand(/^[\w-]+$/.test(block.id), "tool_use.id: String should match pattern");
          demand(JSON.stringify(block.input)?.startsWith("{"), "tool_use.input: Input should be a valid dictionary");
          demandName(block.name);
          pairing.call(block.id);
        } else if (block.type === "tool_result") {
          demand(!block.is_error || block.content?.length, "content cannot be empty if is_error is true");
          pairing.result(block.tool_use_id);
        } else if (role === "user") pairing.settled();
      }
      if (role === "user") pairing.settled();
    }
  },

  eventsOf({ serial, text, calls, reasoning, finish, usage }, body) {
    const counts = {
      input_tokens: usage.input - usage.cacheRead - usage.cacheWrite,
      cache_read_input_tokens: usage.cacheRead,
      cache_creation_input_tokens: usage.cacheWrite,
      output_tokens: 1,
    };
    const message = { id: `msg_${serial}`, model: body.model, content: [], usage: counts };
    const events: object[] = [{ type: "message_start", message }, { type: "ping" }];
    let count = 0;
    const add = (content_block: object, deltas: object[]) => {
      const index = count++;
      events.push(
        { type: "content_block_start", index, content_block },
        ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
        { type: "content_block_stop", index },
      );
    };
    if (reasoning !== undefined) {
      add({ type: "thinking", thinking: "", signature: "" }, [
        ...halves(reasoning).map((thinking) => ({ type: "thinking_delta", thinking })),
        { type: "signature_delta", signature: signatureOf(body.model, piecesOf(body), reasoning) },
      ]);
    }
    const textDeltas = halves(text).map((part) => ({ type: "text_delta", text: part }));
    if (text) add({ type: "text", text: "" }, textDeltas);
    for (const { id, name, arguments: args } of calls) {
      const deltas = halves(args).map((partial_json) => ({ type: "input_json_delta", partial_json }));
      add({ type: "tool_use", id, name, input: {} }, deltas);
    }
    const stop_reason = { stop: calls.length > 0 ? "tool_use" : "end_turn", length: "max_tokens", refusal: "refusal" }[
      finish
    ];
    const last = { input_tokens: null, cache_read_input_tokens: null, output_tokens: usage.output };
    return [...events, { type: "message_delta", delta: { stop_reason }, usage: last }, { type: "message_stop" }];
  },

  errorOf,
  overflowOf: (tokens, window) => ({
    status: 400,
    message: `prompt is too long: ${tokens} tokens > ${window} maximum`,
  }),
  outageEvent: errorOf("overloaded_error", "Overloaded"),
};
