import { Readable } from "node:stream";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { readAll } from "./streams.ts";

const tooLarge = () => new Error("too large");

test("bytes up to the limit are read whole however they are cut, and one more is refused", async () => {
  const holds = fc.asyncProperty(fc.array(fc.uint8Array()), async (chunks) => {
    const whole = Buffer.concat(chunks);
    expect(await readAll(chunks, whole.length, tooLarge)).toEqual(whole);
    expect(await readAll(chunks, 1000, tooLarge)).toEqual(whole);
    await expect(readAll([...chunks, Buffer.of(0)], whole.length, tooLarge)).rejects.toThrow("too large");
  });
  await fc.assert(holds, { seed: 1 });
});

test("an endless stream is refused and destroyed", async () => {
  const endless = new Readable({ read: () => endless.push(Buffer.alloc(1000)) });
  await expect(readAll(endless, 2 ** 20, tooLarge)).rejects.toThrow("too large");
  expect(endless.destroyed).toBe(true);
});
