import { expect, test } from "vitest";
import { modelAfter } from "./model-after.ts";

const earlier = { provider: "chat", name: "m", owner: "a.test", window: 1, rules: { omit: ["mended"] } };
const named = { ...earlier, endpoint: "work" };
const stored = { provider: "chat", name: "m", window: 1 };
const now = (changes = {}) => ({ provider: "chat", name: "m", owner: "a.test", window: 2, rules: {}, ...changes });

test.each([
  ["another default model", earlier, now({ name: "other" }), undefined],
  ["a default at another maker", earlier, now({ provider: "anthropic", name: "other", owner: "anthropic" }), undefined],
  ["a namesake at a named provider", earlier, now({ endpoint: "work" }), undefined],
  ["a default that is not its named provider", named, now(), undefined],
  ["a replica that lacks its provider", named, now({ name: "work/m" }), "work/m"],
])("a follow-up stays on its model despite %s", (_case, before, configured, asked) => {
  expect(modelAfter(before, configured, asked)).toBe(before);
});

test.each([
  ["the same model", earlier, now(), "m"],
  ["an address of another company", earlier, now({ owner: "groq", dialect: "groq" }), undefined],
  ["an address off the machine", { ...earlier, isOnThisMachine: true }, now(), undefined],
  ["a dialect that 0.1.0 did not know", stored, now({ owner: "groq", dialect: "groq" }), "m"],
])(
  "a follow-up takes a corrected window, and keeps its rules and its owner, with %s",
  (_case, before, configured, asked) => {
    expect(modelAfter(before, configured, asked)).toEqual({ ...before, window: 2 });
  },
);

test.each([
  ["a model that is asked for", named, now({ name: "other" }), "other"],
  ["a company that is asked for", earlier, now({ owner: "groq" }), "m"],
  ["a corrected dialect", earlier, now({ dialect: "mistral" }), undefined],
])("a follow-up takes %s", (_case, before, configured, asked) => {
  expect(modelAfter(before, configured, asked)).toBe(configured);
});
