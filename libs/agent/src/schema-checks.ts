// Some calls must pass a check against a schema. That is a job, so it is done before the pure decision that needs it.
import type { Arguments } from "@cuebus/functions";
import type { Json, JsonSchema } from "@cuebus/protocol";
import { type Asker, checkSchema, checkValues } from "@cuebus/task";
import type { Situation } from "./moves.ts";
import { intentOf, parseCall } from "./parse-call.ts";
import { type Judgement, judgeResult } from "./result.ts";
import type { OpenCall } from "./state.ts";

/** Of a result, or of a call's arguments. With neither, of the schema itself, which a child is to get. */
interface Check {
  id: string;
  schema: JsonSchema;
  result?: Json;
  args?: Arguments;
}

/** By call. A child's schema that is sound has an entry with no judgement. */
export type Verdicts = Map<string, Judgement | undefined>;

export function checksOf({ state }: Situation, calls: OpenCall[]): Check[] {
  return calls.flatMap((call): Check[] => {
    const { id, name, descriptor } = call;
    if (descriptor?.isCheckedAsJob) {
      const parsed = parseCall(call, [name]);
      return "args" in parsed ? [{ id, schema: descriptor.parameters, args: parsed.args }] : [];
    }
    const intent = descriptor?.runsIn === "loop" ? intentOf(parseCall(call, [name])) : undefined;
    if (intent?.type === "child" && intent.outputSchema) return [{ id, schema: intent.outputSchema }];
    const schema = state.started?.outputSchema;
    return intent?.type === "finish" && schema ? [{ id, schema, result: intent.result }] : [];
  });
}

export async function runChecks(checks: Check[], asker: Asker): Promise<Verdicts> {
  const verdicts: Verdicts = new Map();
  for (const check of checks) verdicts.set(check.id, await verdictOn(check, asker));
  return verdicts;
}

async function verdictOn({ schema, result, args }: Check, asker: Asker): Promise<Judgement | undefined> {
  if (args) return judgeArguments(schema, args, asker);
  if (result !== undefined) return judgeResult(schema, result, asker);
  const error = await checkSchema(schema, asker);
  return error === undefined ? undefined : { error };
}

/** Those that fit only as they were meant, such as a number in quotes, come back mended. */
async function judgeArguments(schema: JsonSchema, args: Arguments, asker: Asker): Promise<Judgement> {
  const fit = await checkValues(schema, [args], asker, "arguments");
  if (Array.isArray(fit)) return { error: `Nothing ran: wrong arguments. ${fit[0]}.` };
  return { state: "completed", text: JSON.stringify(fit.value), value: fit.value };
}

export const askerOf = ({ task }: Situation, signal: AbortSignal): Asker => ({
  caller: [task.tenant, task.thread],
  signal,
});
