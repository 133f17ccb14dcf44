import * as fc from "fast-check";
import { expect, test } from "vitest";
import { parseExactJson, withLongIntegersQuoted } from "./exact-json.ts";

test("any integer, and a long decimal, is written back as it came", () => {
  const property = fc.property(fc.bigInt(), fc.string({ unit: "grapheme" }), (integer, text) => {
    const json = `[${JSON.stringify(text)},${integer},{"a":12345678901234567.89,"b":1e400}]`;
    return JSON.stringify(parseExactJson(json)) === json;
  });
  fc.assert(property, { seed: 1 });
});

test("what was written of a double is that double again", () => {
  const double = fc.double({ noNaN: true, noDefaultInfinity: true });
  const property = fc.property(double, (number) => parseExactJson(JSON.stringify(number)) === number);
  fc.assert(property, { seed: 1, numRuns: 1_000 });
});

test("where there are only doubles, a long integer can be a string", () => {
  const value = parseExactJson("[9007199254740991,9007199254740992,-9007199254740993,0.10000000000000000001,1e300]");
  const expected = [9007199254740991, "9007199254740992", "-9007199254740993", 0.1, 1e300];
  expect(withLongIntegersQuoted(value)).toEqual(expected);
});
