import { CuebusError } from "@cuebus/system";
import { expect, test } from "vitest";
import { setupForChild, withOwnModels } from "./own-models.ts";

/** A name's first letter is its company, and "h" is this machine. */
function spec(name: string, reasoningEffort?: string) {
  if (name === "unknown") throw new CuebusError("misconfigured", "MODEL_SETTINGS", "No provider has it.");
  const place = name.startsWith("h") ? { owner: "", isOnThisMachine: true } : { owner: `${name[0]}.test` };
  return { provider: "chat", name, window: 1, ...place, ...(reasoningEffort && { reasoningEffort }) };
}
const models = { configured: { fallbackModels: ["b-spare", "h-spare"] }, describe: async (...asked) => spec(...asked) };
const parent = { role: "executor", id: "root" };

async function choose(agent, { task = "a-usual", staysHere, earlier, submission = {}, isChild = false } = {}) {
  const ground = {
    plain: { model: spec(task), staysHere },
    earlier: earlier && { resumed: { model: spec(earlier) }, hadOwnModels: true },
  };
  const situation = { agent: { name: "desk", ...agent }, submission, parent: isChild ? parent : undefined };
  const { setup, warnings } = await withOwnModels({ models }, situation, ground);
  return [[setup.model, ...(setup.fallbacks ?? [])].map(({ name }) => name).join(" "), warnings.length];
}

test.each([
  ["its own, with the service's fallbacks", { model: "b-own" }, {}, "b-own b-spare h-spare", 0],
  ["no fallbacks", { model: "b-own", fallbackModels: [] }, {}, "b-own", 0],
  ["its own on this machine, which the service's list must not leave", { model: "h-own" }, {}, "h-own h-spare", 0],
  ["a list of its own that does", { model: "h-own", fallbackModels: ["b-own"] }, {}, "h-own b-own", 0],
  [
    "the task's, which was chosen to be here",
    { model: "b-own", fallbackModels: ["b-spare", "h-spare"] },
    { task: "h-chosen", staysHere: true, isChild: true },
    "h-chosen h-spare",
    1,
  ],
  ["the earlier one, though its file now names another company", { model: "b-own" }, { earlier: "a-own" }, "a-own", 1],
  ["the earlier one on this machine, as a plain agent", {}, { earlier: "h-own" }, "h-own", 1],
  ["a new one of the same company", { model: "a-new", fallbackModels: [] }, { earlier: "a-own" }, "a-new", 0],
  [
    "another company's, when asked",
    { model: "a-own" },
    { task: "b-asked", earlier: "a-own", submission: { model: "b-asked" } },
    "b-asked",
    0,
  ],
])("an agent runs on %s", async (_, agent, facts, names, warnings) => {
  expect(await choose(agent, facts)).toEqual([names, warnings]);
});

test("a model that cannot be described names its agent", async () => {
  await expect(choose({ fallbackModels: ["unknown"] })).rejects.toThrow(
    "The agent desk cannot run on the model unknown. No provider has it.",
  );
});

test.each([
  ["a-own", "a-usual"],
  ["b-own", "b-own"],
  ["h-own", "h-own"],
])("a child with no model, of an agent on %s, runs on %s", (own, expected) => {
  expect(setupForChild({ model: spec(own) }, { model: spec("a-usual") }).model.name).toBe(expected);
});
