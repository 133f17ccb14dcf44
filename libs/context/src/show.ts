// The one place where the parts of a history become messages. Every running task's prefix depends on these bytes.
import type { PromptMessage, Setup, Summarized } from "@cuebus/protocol";
import type { Shown, Step, StepCall } from "./history.ts";
import { estimateMessage, estimateText, sum } from "./tokens.ts";

const NO_RESULT = "This call has no result.";

const shown = (messages: PromptMessage[], unseen = 0): Shown => ({
  messages,
  estimate: sum(messages, estimateMessage) + unseen,
});

const userMessage = (text: string): PromptMessage => ({ role: "user", text: text.toWellFormed() });

export const showMessage = (text: string): Shown => shown([userMessage(text)]);

export const showReply = (text: string): Shown => shown([{ role: "assistant", text: text.toWellFormed(), calls: [] }]);

/** A named agent's instructions end a message, so that a cache mark can follow them whatever a task adds. */
export function showOpening(setup: Setup, summary?: Pick<Summarized, "words" | "text">): Shown {
  const pieces = [setup.system, setup.instructions].filter(Boolean);
  // Otherwise there is one, because several chat templates take no more.
  const isSplit = setup.writtenFor !== undefined && setup.model.cache === "breakpoints";
  const system = (isSplit ? pieces : [pieces.join("\n\n")]).map(
    (text): PromptMessage => ({ role: "system", text: text.toWellFormed() }),
  );
  const texts = summary ? [...summary.words.map((words) => words.text), summary.text].filter(Boolean) : [];
  const functions = estimateText(JSON.stringify(setup.functions));
  return shown([...system, ...texts.map(userMessage)], functions);
}

export function showStep(step: Omit<Step, keyof Shown>): Shown {
  const { form, native, stale, reasoningRefused } = step;
  const reply: PromptMessage = {
    role: "assistant",
    text: (form?.text ?? step.text).toWellFormed(),
    calls: step.calls.map((call, index) => ({
      providerId: call.providerId,
      name: call.name.toWellFormed(),
      arguments: (form?.calls[index]?.arguments ?? call.arguments).toWellFormed(),
    })),
    ...(native !== undefined && { native }),
    ...(stale && { stale }),
    ...(reasoningRefused && { reasoningRefused }),
  };
  const results = step.calls.map((call, index) => showResult(call, form?.calls[index]?.result, !form));
  return shown([reply, ...results], native === undefined || stale ? 0 : step.reasoningTokens);
}

function showResult({ providerId, result }: StepCall, compact: string | undefined, whole: boolean): PromptMessage {
  return {
    role: "tool",
    providerId,
    text: (compact ?? result?.text ?? NO_RESULT).toWellFormed(),
    isError: result?.isError ?? true,
    ...(whole && result?.images?.length ? { images: result.images } : {}),
  };
}
