// The least that shows a model can work: it calls a function, and the provider takes the history with the result.
import { functionSpecs } from "@cuebus/functions";
import { completeMending, type Models } from "@cuebus/models";
import type { ModelSpec, PromptMessage, Reply } from "@cuebus/protocol";
import { headOf, messageOf } from "@cuebus/system";
import { failure } from "./errors.ts";

/** Enough for a server to load its model. */
const TIMEOUT_S = 120;
const REQUEST = "Run `date` with the shell function, then tell me its output in one short line.";
/** Nothing is run. */
const OUTPUT = "Mon Jan  1 12:00:00 UTC 2001";

/** Gives the two replies. Throws with the provider's own words. */
export async function tryModel(models: Pick<Models, "complete">, model: ModelSpec): Promise<Reply[]> {
  const messages: PromptMessage[] = [
    { role: "system", text: "You check that functions work.", breakpoint: true },
    { role: "user", text: REQUEST },
  ];
  const ask = async (what: string) => {
    const signal = AbortSignal.timeout(TIMEOUT_S * 1000);
    // A task's own functions, since a provider may refuse one schema among many.
    const prompt = { functions: functionSpecs([]), messages, cacheKey: "doctor" };
    return completeMending(models, model, prompt, { signal }).catch((error) => {
      throw failure(`${what} failed: ${signal.aborted ? `no answer in ${TIMEOUT_S} s.` : messageOf(error)}`);
    });
  };
  const first = await ask("The request for a call");
  const { text, calls, native, finish } = first;
  if (finish === "length") throw failure("The reply was cut off before its call. Raise CUEBUS_MAX_OUTPUT_TOKENS.");
  if (calls.length === 0) {
    const advice = "The model must be one that can, and a server of your own may need function calling turned on.";
    throw failure(`It called no function, and said ${JSON.stringify(headOf(text, 200))}. ${advice}`);
  }
  messages.push({ role: "assistant", text, calls, native });
  for (const { providerId } of calls) messages.push({ role: "tool", providerId, text: OUTPUT, isError: false });
  return [first, await ask("The request with the call's result")];
}
