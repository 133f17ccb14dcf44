// OpenAI's Responses API. Its reasoning is bound to the model, and not to what came before.
import { chatWire } from "./chat-wire.ts";
import { demand, demandName, demandOnly, demandOpenAiSchema, halves, Pairing, signatureOf } from "./rules.ts";
import type { Body, Wire } from "./script.ts";

const FIELDS =
  "model stream store include input tools tool_choice text reasoning max_output_tokens prompt_cache_key " +
  "prompt_cache_options";

const piecesOf = (body: Body) => [body.tools ?? [], ...body.input];

export const responsesWire: Wire = {
  piecesOf,

  checkFields: (body) => demandOnly(body, FIELDS),

  check(body) {
    demand((body.prompt_cache_key ?? "").length <= 64, "'prompt_cache_key' is too long.");
    for (const tool of body.tools ?? []) {
      demandName(tool.name);
      if (tool.strict !== false) demandOpenAiSchema({ schema: tool.parameters, strict: true });
    }
    if (body.text) demandOpenAiSchema(body.text.format);
    const pairing = new Pairing();
    const reasoned = new Set<string>();
    for (const [index, item] of body.input.entries()) {
      // Ids end in the number of the reply that they came in.
      const reply = item.id?.split("_").at(-1);
      if (item.type === "reasoning") {
        const signature = signatureOf(body.model, [], item.summary[0].text);
        demand(item.encrypted_content === signature, `The encrypted content of '${item.id}' could not be verified.`);
        demand(body.input[index + 1]?.id, `Item '${item.id}' was provided without its required following item.`);
        reasoned.add(reply);
      } else
        demand(!reply || reasoned.has(reply), `Item '${item.id}' was provided without its required 'reasoning' item.`);
      if (item.type === "function_call") {
        demandName(item.name);
        demand(item.call_id.length <= 64, "'call_id' is too long.");
        pairing.call(item.call_id);
      }
      if (item.type === "function_call_output") pairing.result(item.call_id);
      if (item.role === "user") pairing.settled();
      for (const part of item.role && Array.isArray(item.content) ? item.content : []) {
        demand(
          part.type.startsWith(item.role === "assistant" ? "output_" : "input_"),
          `Invalid value: '${part.type}'.`,
        );
        demand(item.role !== "assistant" || !part.prompt_cache_breakpoint, "Output cannot hold a breakpoint.");
      }
    }
    pairing.settled();
  },

  eventsOf({ serial, text, calls, reasoning, finish, usage }, body) {
    const events: object[] = [{ type: "response.created", response: { status: "in_progress" } }];
    const output: object[] = [];
    const add = (item: Body, deltaType: string, whole: string) => {
      const output_index = output.push(item) - 1;
      events.push(
        { type: "response.output_item.added", output_index, item: { type: item.type, id: item.id } },
        ...halves(whole).map((delta) => ({ type: `response.${deltaType}.delta`, output_index, delta })),
        { type: "response.output_item.done", output_index, item },
      );
    };
    if (reasoning !== undefined) {
      const summary = [{ type: "summary_text", text: reasoning }];
      const encrypted_content = signatureOf(body.model, [], reasoning);
      add({ type: "reasoning", id: `rs_${serial}`, summary, encrypted_content }, "reasoning_summary_text", reasoning);
    }
    if (text) {
      const part = finish === "refusal" ? { type: "refusal", refusal: text } : { type: "output_text", text };
      const phase = calls.length > 0 ? "commentary" : "final_answer";
      add({ type: "message", id: `msg_${serial}`, role: "assistant", phase, content: [part] }, part.type, text);
    }
    for (const [index, { id, name, arguments: args }] of calls.entries()) {
      const item = { type: "function_call", id: `fc_${index}_${serial}`, call_id: id, name, arguments: args };
      add(item, "function_call_arguments", args);
    }
    const reason = finish === "length" ? "max_output_tokens" : finish === "refusal" && !text ? "content_filter" : "";
    const status = reason ? "incomplete" : "completed";
    const counts = {
      input_tokens: usage.input,
      output_tokens: usage.output,
      input_tokens_details: { cached_tokens: usage.cacheRead, cache_write_tokens: usage.cacheWrite },
    };
    const head = { id: `resp_${serial}`, model: body.model };
    const response = {
      ...head,
      status,
      output,
      usage: counts,
      error: null,
      incomplete_details: reason ? { reason } : null,
    };
    return [...events, { type: `response.${status}`, response }];
  },

  errorOf: chatWire.errorOf,
  overflowOf: () => ({
    status: 400,
    code: "context_length_exceeded",
    message: "Your input exceeds the context window of this model. Please adjust your input and try again.",
  }),
  outageEvent: {
    type: "response.failed",
    response: { status: "failed", error: { code: "server_error", message: "The server had an error." } },
  },
};
