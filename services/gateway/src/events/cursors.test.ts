import * as fc from "fast-check";
import { expect, test } from "vitest";
import { Cursors } from "./cursors.ts";

const RUNS = { seed: 1, numRuns: 300 };

const cursors = Cursors.ofFeed("acme");
const count = fc.oneof(fc.nat(40), fc.maxSafeNat());
const position = fc.record({ sequence: count, taken: count, forgone: count });
const INVALID = expect.objectContaining({ reason: "INVALID_CURSOR" });

test("a cursor gives its position back, to its own stream alone", async () => {
  const property = fc.property(position, ({ sequence, taken, forgone }) => {
    const cursor = cursors.write({ sequence, taken, forgone });
    const read = cursors.read(cursor);
    expect([read.sequence, read.taken, read.forgone ?? 0]).toEqual([
      sequence,
      taken,
      forgone >= sequence ? forgone : 0,
    ]);
    expect(() => Cursors.ofFeed("other").read(cursor)).toThrow(INVALID);
  });
  await fc.assert(property, RUNS);
});

test("a cursor with any slip in it is refused", async () => {
  const slip = fc.string({ unit: fc.constantFrom(..."0az.-+ A\n"), maxLength: 2 });
  const property = fc.property(position, fc.nat(), fc.nat(2), slip, (at, place, dropped, added) => {
    const cursor = cursors.write(at);
    const changed = [...cursor].toSpliced(place % (cursor.length + 1), dropped, added).join("");
    fc.pre(changed !== cursor);
    expect(() => cursors.read(changed)).toThrow(INVALID);
  });
  await fc.assert(property, RUNS);
});

test("a right checksum, which anyone can work out, does not make a position of what is none", async () => {
  const noCount = fc.oneof(fc.integer({ max: -1 }), fc.double({ min: 2 ** 53 }), fc.constant(Number.NaN));
  const property = fc.property(position, fc.constantFrom("sequence", "taken"), noCount, (at, name, value) => {
    expect(() => cursors.read(cursors.write({ ...at, [name]: value }))).toThrow(INVALID);
  });
  await fc.assert(property, RUNS);
});
