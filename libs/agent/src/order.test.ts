import { functionNamed } from "@cuebus/functions";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { readyCalls } from "./order.ts";

const CHANGES = ["shell", "file_write", "file_edit", "browser"];
const READS = ["file_read", "grep", "glob"];
const OTHERS = ["delegate", "ask_user", "web_search", "update_plan", "no_such_function"];

const callsOf = (names) => names.map((name, id) => ({ id, name, phase: "new", descriptor: functionNamed(name) }));

/** Which calls start together, if all that have started end together. */
function rounds(...names) {
  const all = [];
  for (let open = callsOf(names); open.length > 0; open = open.filter(({ id }) => !all.at(-1).includes(id))) {
    all.push(readyCalls(open).map(({ id }) => id));
    expect(all.at(-1)).not.toEqual([]);
  }
  return all;
}

test.each([
  ["shell shell", [[0], [1]]],
  ["grep file_read shell glob grep", [[0, 1], [2], [3, 4]]],
  ["shell delegate delegate shell", [[0], [1, 2], [3]]],
  ["grep delegate file_read delegate", [[0], [1, 3], [2]]],
  ["ask_user delegate web_search shell", [[0, 1, 2], [3]]],
  ["submit_result shell submit_result grep", [[0, 1], [3], [2]]],
])("%s start as %j", (names, expected) => {
  expect(rounds(...names.split(" "))).toEqual(expected);
});

test("a call waits for just those before it that it must, however long each takes or waits for a person", () => {
  const reply = fc.array(fc.constantFrom(...CHANGES, ...READS, ...READS, ...OTHERS, "delegate"), { maxLength: 20 });
  const property = fc.property(reply, fc.array(fc.nat(), { minLength: 20 }), (names, luck) => {
    let turn = 0;
    const pick = (count) => luck[turn++ % luck.length] % count;
    const calls = callsOf(names);
    const between = (from, to) => names.slice(from, to);
    const lastChange = (before) => between(0, before).findLastIndex((name) => CHANGES.includes(name));
    const mustFollow = (earlier, later) =>
      [earlier, later].some(({ name }) => CHANGES.includes(name)) ||
      (earlier.name === "delegate" && READS.includes(later.name)) ||
      (READS.includes(earlier.name) &&
        later.name === "delegate" &&
        !between(lastChange(earlier.id) + 1, earlier.id).includes("delegate"));
    for (let open = calls; open.length > 0; ) {
      const free = open.filter((call) => !open.some((other) => other.id < call.id && mustFollow(other, call)));
      const ready = readyCalls(open);
      expect(ready).toEqual(free.filter(({ phase }) => phase === "new" || phase === "approved"));
      for (const call of ready)
        call.phase = CHANGES.includes(call.name) && call.phase === "new" && pick(2) === 0 ? "asked" : "running";
      const started = open.filter(({ phase }) => phase !== "new");
      const next = started[pick(started.length)];
      if (next.phase === "asked" && pick(2) === 0) next.phase = "approved";
      else open = open.filter((call) => call !== next);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
