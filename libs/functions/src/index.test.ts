import { AGENTS, AgentDefinition } from "@cuebus/protocol";
import { expect, test } from "vitest";
import { FUNCTIONS, functionNamed, functionsOf } from "./index.ts";

test("no function hides another of the same name", () => {
  for (const descriptor of FUNCTIONS) expect(functionNamed(descriptor.name)).toBe(descriptor);
});

test("the built-in agents name only functions that exist", () => {
  for (const agent of Object.values(AGENTS)) expect(functionsOf(agent), agent.name).not.toEqual([]);
});

test("an agent needs only a name and a description, and then has the executor's functions", () => {
  const agent = AgentDefinition.parse({ name: "refunds", description: "Settles refund requests." });
  expect(functionsOf(agent)).toEqual(functionsOf(AGENTS.executor));
  expect(functionsOf(agent)).not.toContain("submit_result");
});

test.each([
  [{ name: "Re funds" }, /lower-case letters/],
  [{ description: " " }, /description/],
  [{ function: ["shell"] }, /Unrecognized key.*function/],
  [{ functions: ["bash"] }, /refunds names the function bash, which does not exist/],
])("a definition with %o is refused", (fields, cause) => {
  const given = { name: "refunds", description: "Settles refund requests.", ...fields };
  expect(() => functionsOf(AgentDefinition.parse(given))).toThrow(cause);
});
