import type { ModelSpec, Prompt } from "@cuebus/protocol";
import type { Adapter, Delta, ReplyReader } from "./adapter.ts";
import { expectedTags, lacksOpeningTag, ReasoningSplitter } from "./inline-reasoning.ts";
import { inlineReasoningOf, withInlineReasoning } from "./native.ts";

/** Models whose published chat template opens the reasoning. */
const OPENED_BY_TEMPLATE = /\br1\b|qwq|think|qwen3\.[5-9]|minimax-m|glm-?(4\.7|[5-9])/i;

/** The adapter's reader, but with inline reasoning moved out of the text, into what is replayed to its author alone. */
export function answerReader(
  adapter: Adapter,
  model: ModelSpec,
  prompt: Prompt,
  onDelta: (delta: Delta) => void,
): ReplyReader {
  const expected = expectedTags({
    instructions: prompt.messages.flatMap(({ role, text }) => (role === "user" || role === "system" ? text : [])),
    sources: prompt.messages.flatMap(({ role, text }) => (role === "tool" ? text : [])),
    mayStartInside: mayStartInside(model, prompt),
  });
  const live = new ReasoningSplitter(onDelta, expected);
  // The reply's text is not always the sum of its deltas, so it is split by itself.
  const whole = new ReasoningSplitter(() => {}, expected);
  const reader = adapter.reader(model, (delta) => {
    if (delta.kind === "text") return live.push(delta.text);
    live.sawSeparateReasoning();
    whole.sawSeparateReasoning();
    onDelta(delta);
  });
  return {
    ...reader,
    reply() {
      const reply = reader.reply();
      if (!reply) return undefined;
      live.end();
      whole.push(reply.text);
      const length = whole.end();
      if (length === 0) return reply;
      const native = withInlineReasoning(model, reply.native, reply.text.slice(0, length));
      return { ...reply, text: reply.text.slice(length), native };
    },
  };
}

function mayStartInside(model: ModelSpec, { messages }: Prompt): boolean {
  const last = messages.findLast((message) => message.role === "assistant");
  if (!last) return model.provider !== "local" && OPENED_BY_TEMPLATE.test(model.name);
  const inline = inlineReasoningOf(model, last);
  return inline !== "" && lacksOpeningTag(inline);
}
