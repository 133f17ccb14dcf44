// What an agent that has been denied the shell gets in its place: its APIs' operations, and a way to read back.
import { FUNCTIONS, readBack, withMade } from "@cuebus/functions";
import type { Setup, Started } from "@cuebus/protocol";
import { describeOperations, partsOfListed } from "@cuebus/registry";
import { nameSome } from "@cuebus/system";
import type { Situation } from "../moves.ts";
import type { Runtime } from "../runtime.ts";
import { isDeniedShell, listedFor } from "./denied.ts";
import { functionNames } from "./names.ts";

const MAX_WARNINGS = 10;
const LIST_CHARS = 600;

/** `missing` are warnings. Throws a `CuebusError` if the operations are too many, or no registry runs. */
export async function withoutShell(
  { bus }: Runtime,
  { task }: Situation,
  started: Started,
  own: Setup,
): Promise<{ setup: Setup; missing: string[] }> {
  if (!isDeniedShell(started) || started.definition?.servedBy) return { setup: own, missing: [] };
  const taken = new Set([...FUNCTIONS, ...own.functions].map(({ name }) => name));
  let setup = own;
  if (!started.allowed.includes("file_read")) {
    let name = readBack.name;
    while (taken.has(name)) name += "_";
    taken.add(name);
    const spec = { name, description: String(readBack.description), parameters: readBack.parameters };
    setup = withMade(setup, "read_back", [{ made: { kind: "read_back", name }, spec }]);
  }
  const listed = listedFor(started);
  if (listed.length === 0) return { setup, missing: [] };
  const { operations, missing } = await describeOperations(bus, task, listed);
  const names = functionNames(operations, taken);
  const added = operations.map(({ description, parameters, ...operation }, index) => {
    const name = names[index] ?? "";
    return { made: { kind: "operation", name, ...operation } as const, spec: { name, description, parameters } };
  });
  const warnings = missing.slice(0, MAX_WARNINGS).map(({ name, cause }) => `The agent goes without ${name}. ${cause}`);
  if (missing.length > MAX_WARNINGS)
    warnings.push(`It goes without ${missing.length - MAX_WARNINGS} more of its apis.`);
  return { setup: withMade(setup, "operation", added), missing: warnings };
}

/** For its brief, since its instructions may count on them. */
export function describeMissing({ state: { started, history } }: Situation): string[] {
  if (!started || !isDeniedShell(started)) return [];
  const had = (history.setup?.made ?? []).filter((made) => made.kind === "operation");
  const missing = listedFor(started).filter((name) => {
    const { api, operation } = partsOfListed(name);
    return !had.some((made) => made.api === api && (operation ?? made.operation) === made.operation);
  });
  return missing.length > 0 ? [`Not registered, so you cannot call: ${nameSome(missing, LIST_CHARS)}`] : [];
}
