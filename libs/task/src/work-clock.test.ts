import { expect, test } from "vitest";
import { advance, stoppedClock } from "./work-clock.ts";

const claims = (actor, at) => ({ actor, at, claim: {} });
const writes = (actor, at, entry) => ({ actor, at, step: { entries: [entry] } });
const leaves = (actor, at, end = "release") => ({ actor, at, step: { end } });
const DAY = 86_400_000;

test.each([
  ["a wait for a person", [claims("sandbox", 0), claims("root", 0), leaves("root", 10), claims("root", DAY)], 10],
  ["a stopped service", [claims("root", 0), leaves("root", 10, "handover"), claims("root", DAY)], 10],
  ["a killed service", [claims("sandbox", 0), claims("root", 0), claims("sandbox", DAY), claims("root", DAY + 5)], 0],
  ["a sibling's work", [claims("1", 0), claims("2", 0), leaves("1", 10), leaves("2", 70), claims("1", DAY)], 70],
  [
    "a command, with its agent parked",
    [claims("sandbox", 0), writes("sandbox", 0, { type: "started" }), writes("sandbox", 90, { type: "finished" })],
    90,
  ],
  [
    "a restore, which met a command under way",
    [
      claims("sandbox", 0),
      writes("sandbox", 0, { type: "started" }),
      { ...claims("sandbox", 0), ...leaves("sandbox", 0, "handover") },
      claims("sandbox", DAY),
    ],
    0,
  ],
  [
    "a retry's delay, and no more",
    [
      claims("root", 0),
      writes("root", 0, { type: "model_failed", retryAt: 40 }),
      leaves("root", 1),
      claims("root", DAY),
    ],
    40,
  ],
])("the time worked across %s", (_, records, expected) => {
  const clock = stoppedClock();
  expect(records.reduce((total, record) => total + advance(clock, record), 0)).toBe(expected);
});
