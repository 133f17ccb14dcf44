// What the fuzzers share. Each has a quick seeded run; FUZZ_TIMES=100 FUZZ_SEED=7 makes it a long and different one.
import * as fc from "fast-check";

const TIMES = Number(process.env.FUZZ_TIMES ?? 1);

export const fuzzing = {
  test: { timeout: 90_000 * TIMES },
  cases: (count) => ({ seed: Number(process.env.FUZZ_SEED ?? 1), numRuns: count * TIMES }),
};

export function frameOf(header, body = Buffer.alloc(0)) {
  const json = Buffer.from(JSON.stringify(header));
  return Buffer.concat([Buffer.from(Uint32Array.of(json.length, body.length).buffer).swap32(), json, body]);
}

/** The bytes with a few of them replaced, dropped or added, or cut short. */
export function mutated(source) {
  const edit = fc.tuple(fc.nat(), fc.constantFrom(0, 1, 1, 2, Infinity), fc.uint8Array({ maxLength: 2 }));
  return fc.tuple(source, fc.array(edit, { minLength: 1, maxLength: 3 })).map(([whole, edits]) =>
    edits.reduce((bytes, [place, dropped, added]) => {
      const at = place % (bytes.length + 1);
      return Buffer.concat([bytes.subarray(0, at), added, bytes.subarray(at + dropped)]);
    }, whole),
  );
}

/** The bytes, whole and in pieces. */
export function cutUp(source) {
  return fc.tuple(source, fc.array(fc.nat(), { maxLength: 8 })).map(([bytes, places]) => {
    const cuts = [0, ...places.map((place) => place % (bytes.length + 1)).sort((a, b) => a - b)];
    return { bytes, pieces: cuts.map((at, n) => bytes.subarray(at, cuts[n + 1])).filter(({ length }) => length > 0) };
  });
}
