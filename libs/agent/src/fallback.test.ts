import { expect, test } from "vitest";
import { describeFallbacks, fallbackFrom, idOf } from "./fallback.ts";

const model = (name) => ({ provider: "chat", name, isOnThisMachine: name.startsWith("local") });
const [first, second, third] = ["first", "second", "third"].map(model);
const retry = (delayMs) => ({ action: "retry", delayMs });
const pause = { action: "pause" };

function choose(next, { failures = 0, left = [], admits = () => true, hasReplied = true } = {}) {
  const history = { setup: { model: first, fallbacks: [second, third] } };
  const standing = { history, failures, hasReplied, left: new Map(left.map(([one, at]) => [idOf(one), at])) };
  const found = fallbackFrom(standing, { error: { kind: "outage", message: "Down." }, next, now: 0, admits });
  return found && [found.entry.to, found.at, found.entry.returnsAt];
}

test("a model is left when its trouble lasts, and not for a hitch", () => {
  expect(choose(retry(3_000), { failures: 4 })).toBeUndefined();
  expect(choose(retry(6_000), { failures: 5 })).toEqual(["second", 0, 60_000]);
  expect(choose(retry(600_000))).toEqual(["second", 0, 600_000]);
  expect(choose(pause)).toEqual(["second", 0, undefined]);
  expect(choose(pause, { admits: (one) => one !== second })).toEqual(["third", 0, undefined]);
});

test("a fallback that fails too leaves a task no worse off than none", () => {
  const left = [
    [second, 40_000],
    [third, Infinity],
  ];
  expect(choose(pause, { left })).toEqual(["second", 40_000, undefined]);
  expect(choose(retry(6_000), { failures: 5, left })).toBeUndefined();
  expect(
    choose(pause, {
      left: [
        [second, Infinity],
        [third, Infinity],
      ],
    }),
  ).toBeUndefined();
});

test("models that have never answered are each returned to only once", () => {
  const left = [
    [first, 0],
    [second, 0],
  ];
  expect(choose(retry(6_000), { failures: 5, left, hasReplied: false })).toEqual(["second", 0, undefined]);
});

test("a list loses its repeats, the model itself and, where the history stays here, what is elsewhere", async () => {
  const models = { describe: async (name) => model(name) };
  const names = ["local-a", "hosted", "local-b", "hosted"];
  const frozen = async (staysHere) =>
    (await describeFallbacks(models, model("local-a"), names, staysHere)).map(({ name }) => name);
  expect([await frozen(false), await frozen(true)]).toEqual([["hosted", "local-b"], ["local-b"]]);
});
