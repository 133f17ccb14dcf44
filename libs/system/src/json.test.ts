import { expect, test } from "vitest";
import { valueCounter } from "./json.ts";

function countBytewise(text, most) {
  const count = valueCounter("It", most);
  for (const byte of Buffer.from(text)) count(Uint8Array.of(byte));
}

test.each([
  ["[1,2,3]", 3],
  [String.raw`{"a,[{":"\",,,\\","b":[]}`, 3],
  [': a stray "\ndata: [1,2]\n', 2],
])("%j has %i values, however it is cut", (text, values) => {
  countBytewise(text, values);
  expect(() => countBytewise(text, values - 1)).toThrow(`It has more than ${values - 1} values.`);
});
