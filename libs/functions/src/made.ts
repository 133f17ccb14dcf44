// Functions that a task's setup lists besides the built-in ones. Their descriptors are made when they are looked up.
import type { CallerTool, FunctionSpec, MadeFunction, Setup } from "@cuebus/protocol";
import { callerTool } from "./caller-tool.ts";
import type { Descriptor } from "./descriptor.ts";
import { operationFunction } from "./operation.ts";
import { readBack } from "./read-back.ts";

type Listing = Pick<Setup, "functions" | "made">;

export function madeFunction(setup: Listing | undefined, name: string): Descriptor | undefined {
  const made = setup?.made?.find((listed) => listed.name === name);
  const spec = made && setup?.functions.find((listed) => listed.name === name);
  if (!made || !spec) return undefined;
  switch (made.kind) {
    case "tool":
      return callerTool(made, spec);
    case "operation":
      return operationFunction(made, spec);
    case "read_back":
      return { ...readBack, name };
  }
}

/**
 * With these in place of those of their kind, and of any other of the same name. All that are made follow the
 * built-in ones, sorted, so that tasks with the same functions share a prefix.
 */
export function withMade<Some extends Listing>(
  setup: Some,
  kind: MadeFunction["kind"],
  added: { made: MadeFunction; spec: FunctionSpec }[],
): Some {
  const { made: before = [], ...rest } = setup;
  const specs = new Map(setup.functions.map((spec) => [spec.name, spec]));
  const all = new Map<string, { made: MadeFunction; spec: FunctionSpec }>();
  for (const made of before) {
    const spec = specs.get(made.name);
    specs.delete(made.name);
    if (spec && made.kind !== kind) all.set(made.name, { made, spec });
  }
  for (const one of added) all.set(one.made.name, one);
  const sorted = [...all.values()].sort((a, b) => (a.made.name < b.made.name ? -1 : 1));
  const functions = [...specs.values(), ...sorted.map(({ spec }) => spec)];
  return { ...rest, functions, ...(sorted.length > 0 && { made: sorted.map(({ made }) => made) }) } as Some;
}

export function withCallerTools<Some extends Listing>(setup: Some, tools: CallerTool[] = []): Some {
  const added = tools.map(({ name, description, parameters, timeoutMs, readOnly }) => ({
    made: { kind: "tool" as const, name, timeoutMs, readOnly },
    spec: { name, description: description || name, parameters },
  }));
  return withMade(setup, "tool", added);
}
