// Some calls must pass a check against a schema. That is a job, so it is done before the pure decision that needs it.
import { functionNamed } from "@cuebus/functions";
import type { Json, JsonSchema } from "@cuebus/protocol";
import { type Asker, checkSchema } from "@cuebus/task";
import type { Situation } from "./moves.ts";
import { intentOf, parseCall } from "./parse-call.ts";
import { type Judgement, judgeResult } from "./result.ts";
import type { OpenCall } from "./state.ts";

/** Of a result against the agent's schema or, without one, of the schema that a child is to get. */
interface Check {
  id: string;
  schema: JsonSchema;
  result?: Json;
}

/** By call. A child's schema that is sound has an entry with no judgement. */
export type Verdicts = Map<string, Judgement | undefined>;

export function checksOf({ state }: Situation, calls: OpenCall[]): Check[] {
  return calls.flatMap((call): Check[] => {
    const { id, name } = call;
    const intent = functionNamed(name)?.runsIn === "loop" ? intentOf(parseCall(call, [name])) : undefined;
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

async function verdictOn({ schema, result }: Check, asker: Asker): Promise<Judgement | undefined> {
  if (result !== undefined) return judgeResult(schema, result, asker);
  const error = await checkSchema(schema, asker);
  return error === undefined ? undefined : { error };
}

export const askerOf = ({ task }: Situation, signal: AbortSignal): Asker => ({
  caller: [task.tenant, task.thread],
  signal,
});
