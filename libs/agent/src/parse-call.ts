import { holdsCompactForm } from "@cuebus/context";
import { type Arguments, type Descriptor, functionNamed, type Intent } from "@cuebus/functions";
import type { ModelCall } from "@cuebus/protocol";
import { headOf, MAX_NESTING, messageOf, nestsDeeper } from "@cuebus/system";

export interface ParsedCall {
  descriptor: Descriptor;
  args: Arguments;
}

/** A call that can run, or what to tell the model instead. Nothing half understood gets through. */
export function parseCall(call: ModelCall, allowed: readonly string[]): ParsedCall | { error: string } {
  const { name } = call;
  const descriptor = functionNamed(name);
  if (!descriptor || !allowed.includes(name)) {
    const problem = descriptor ? `Your role may not call ${name}.` : `There is no function "${headOf(name, 100)}".`;
    return { error: `${problem} You can call: ${allowed.join(", ")}.` };
  }
  let value: unknown;
  try {
    value = JSON.parse(call.arguments);
  } catch (error) {
    return { error: `Nothing ran: the arguments are not valid JSON (${messageOf(error).toWellFormed()}).` };
  }
  if (nestsDeeper(value)) return { error: `Nothing ran: the arguments nest deeper than ${MAX_NESTING}.` };
  const checked = descriptor.check(value);
  if ("error" in checked) {
    const takes = Object.keys(descriptor.parameters.properties ?? {}).join(", ");
    return { error: `Nothing ran: wrong arguments. ${name} takes ${takes}.\n${headOf(checked.error, 1_000)}` };
  }
  const payload = descriptor.payload && checked.args[descriptor.payload];
  if (typeof payload !== "string" || !holdsCompactForm(payload)) return { descriptor, args: checked.args };
  return {
    error: "Nothing ran: that is a pointer to earlier text, not the text. Write it out, or copy the file it names.",
  };
}

/** What a call asks of the loop, if that is where it runs. */
export function intentOf(parsed: ParsedCall | { error: string }): Intent | undefined {
  return "args" in parsed && parsed.descriptor.runsIn === "loop" ? parsed.descriptor.run(parsed.args) : undefined;
}
