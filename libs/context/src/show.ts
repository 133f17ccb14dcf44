// The one place where the parts of a history become messages. Every running task's prefix depends on these bytes.
import type { PromptMessage, Setup, Summarized } from "@cuebus/protocol";
import type { History, Shown, Step, StepCall } from "./history.ts";
import { projectInstructionsOf, standingInstructionsOf } from "./project-instructions.ts";
import { estimateMessage, estimateText, sum } from "./tokens.ts";

const NO_RESULT = "This call has no result.";

const shown = (messages: PromptMessage[], unseen = 0): Shown => ({
  messages,
  estimate: sum(messages, estimateMessage) + unseen,
});

const userMessage = (text: string): PromptMessage => ({ role: "user", text: text.toWellFormed() });

export const showMessage = (text: string): Shown => shown([userMessage(text)]);

export const showReply = (text: string): Shown => shown([{ role: "assistant", text: text.toWellFormed(), calls: [] }]);

/**
 * What stands before the first brief. As a rule it is one system message, because several chat templates take no more.
 * A named agent's tasks share its instructions whatever files they have, and some caches hold only whole messages.
 */
function showInstructions(setup: Setup): PromptMessage[] {
  const system = (...texts: string[]): PromptMessage[] => [
    { role: "system", text: texts.filter(Boolean).join("\n\n").toWellFormed() },
  ];
  if (setup.writtenFor === undefined) return system(setup.system, setup.instructions);
  const [standing, project] = [standingInstructionsOf(setup), projectInstructionsOf(setup)];
  const isSplit = standing && setup.model.cache === "breakpoints";
  const opening = isSplit ? [...system(setup.system), ...system(standing)] : system(setup.system, standing);
  return project ? [...opening, userMessage(project)] : opening;
}

export function showOpening(setup: Setup, summary?: Pick<Summarized, "words" | "text">): Shown {
  const texts = summary ? textsOf(summary) : [];
  const functions = estimateText(JSON.stringify(setup.functions));
  return shown([...showInstructions(setup), ...texts.map(userMessage)], functions);
}

/** How many of the opening's messages are instructions. */
export function instructionCount({ opening, summary }: History): number {
  return opening.messages.length - (summary ? textsOf(summary).length : 0);
}

const textsOf = ({ words, text }: Pick<Summarized, "words" | "text">): string[] =>
  [...words.map((one) => one.text), text].filter(Boolean);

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
