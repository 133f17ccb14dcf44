import * as fc from "fast-check";
import { expect, test } from "vitest";
import { cutAnywhere } from "../testing/fuzz.ts";
import { readEnvelopes, writeEnvelope } from "./envelopes.ts";

const RUNS = { seed: 1, numRuns: 200 };

const data = fc.uint8Array({ maxLength: 12 }).map((bytes) => Buffer.from(bytes));
const envelopes = fc.array(fc.record({ flags: fc.nat(255), data }, { noNullPrototype: true }), { maxLength: 5 });
const places = fc.array(fc.nat());

test("envelopes are read as they were written, wherever the chunks are cut", async () => {
  const property = fc.asyncProperty(envelopes, places, async (written, cuts) => {
    const chunks = cutAnywhere(Buffer.concat(written.map(writeEnvelope)), cuts);
    expect(await Array.fromAsync(readEnvelopes(chunks))).toEqual(written);
  });
  await fc.assert(property, RUNS);
});

test("any bytes are envelopes to the last byte, or are refused", async () => {
  const bytes = fc.array(fc.oneof({ weight: 6, arbitrary: fc.constant(0) }, fc.nat(4), fc.nat(255)), { maxLength: 16 });
  const property = fc.asyncProperty(bytes, places, async (sent, cuts) => {
    await Array.fromAsync(readEnvelopes(cutAnywhere(Buffer.from(sent), cuts))).then(
      (read) => expect([...Buffer.concat(read.map(writeEnvelope))]).toEqual(sent),
      (error) => expect(error.reason).toMatch(/^(MALFORMED_REQUEST|TOO_LARGE)$/),
    );
  });
  await fc.assert(property, RUNS);
});
