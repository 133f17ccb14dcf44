import { holdsCompactForm } from "@cuebus/context";
import { type Arguments, type Descriptor, functionNamed, type Intent } from "@cuebus/functions";
import type { ModelCall } from "@cuebus/protocol";
import { headOf, isJsonObject, MAX_NESTING, messageOf, nestsDeeper, parseExactJson } from "@cuebus/system";
import { asMeant, jsonIn, plainSchema } from "@cuebus/task";

/** Without a descriptor, it is taken for a call of a built-in function. */
type Called = ModelCall & { descriptor?: Descriptor | undefined };

export interface ParsedCall {
  descriptor: Descriptor;
  args: Arguments;
}

/**
 * A call's arguments in the form that its function takes, if they have just one meaning. They are journaled so, and
 * whoever reads them then sees what ran. Arguments that are right, or that are not understood, stay byte for byte.
 */
export function meantArguments({ name, arguments: text, descriptor = functionNamed(name) }: Called): string {
  if (!descriptor) return text;
  const given = text.trim() === "" ? null : jsonIn(text);
  if (given === null) return "{}";
  if (given === undefined || "args" in descriptor.check(given)) return text;
  const meant = asMeant(given, descriptor.parameters);
  if (!isJsonObject(meant) || nestsDeeper(meant)) return text;
  const json = JSON.stringify(meant);
  return json === JSON.stringify(given) ? text : json;
}

/** A call that can run, or what to tell the model instead. Nothing half understood gets through. */
export function parseCall(call: Called, allowed: readonly string[], advised = allowed): ParsedCall | { error: string } {
  const { name, descriptor = functionNamed(name) } = call;
  if (!descriptor || !allowed.includes(name)) {
    const problem = descriptor ? `Your role may not call ${name}.` : `There is no function "${headOf(name, 100)}".`;
    return { error: `${problem} You can call: ${advised.join(", ")}.` };
  }
  let value: unknown;
  try {
    value = parseExactJson(meantArguments(call));
  } catch (error) {
    return { error: `Nothing ran: the arguments are not valid JSON (${messageOf(error).toWellFormed()}).` };
  }
  if (nestsDeeper(value)) return { error: `Nothing ran: the arguments nest deeper than ${MAX_NESTING}.` };
  const checked = descriptor.check(value);
  if ("error" in checked) {
    const takes = Object.keys(descriptor.parameters.properties ?? {}).join(", ");
    return { error: `Nothing ran: wrong arguments. ${name} takes ${takes}.\n${headOf(checked.error, 1_000)}` };
  }
  // Of someone else's function, any argument may be text that it writes or sends.
  const payload = descriptor.isCheckedAsJob ? checked.args : descriptor.payload && checked.args[descriptor.payload];
  if (!holdsPointer(payload)) return { descriptor, args: checked.args };
  return { error: "Nothing ran: that is a pointer to earlier text, not the text. Write the text out in full." };
}

const holdsPointer = (value: unknown): boolean =>
  typeof value === "string" ? holdsCompactForm(value) : Object.values(value ?? {}).some(holdsPointer);

/** What a call asks of the loop, if that is where it runs. */
export function intentOf(parsed: ParsedCall | { error: string }): Intent | undefined {
  if (!("args" in parsed) || parsed.descriptor.runsIn !== "loop") return undefined;
  const intent = parsed.descriptor.run(parsed.args);
  if (intent.type !== "child" || !intent.outputSchema) return intent;
  return { ...intent, outputSchema: plainSchema(intent.outputSchema) };
}
