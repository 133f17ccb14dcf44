import { type ChatRequest, type Fault, textOf } from "../support/index.ts";

/**
 * A provider's `fault` that plays a model by commands: it runs one a step, and then replies with what the last one
 * printed. `commandsFor` gets the model's name and the words of the user.
 */
export function playing(commandsFor: (model: string, words: string) => string[]) {
  return ({ model, messages, tools }: ChatRequest): Fault | undefined => {
    // A request for a summary is left to the provider.
    if (!tools?.length) return undefined;
    const words = messages.filter(({ role }) => role === "user").map(textOf);
    const last = messages.findLast(({ role }) => role === "tool");
    const step = Number(last?.tool_call_id?.replace("step_", "") ?? 0);
    const command = commandsFor(model, words.join("\n"))[step];
    if (!command) return { reply: { content: (last && textOf(last).trim()) || "Done." } };
    const called = { name: "shell", arguments: JSON.stringify({ command }) };
    return { reply: { content: null, tool_calls: [{ id: `step_${step + 1}`, type: "function", function: called }] } };
  };
}
