// Small inputs that ask for a great deal of work.
const FIELDS = 300;

const fieldsOf = (schema: object) => Object.fromEntries(Array.from({ length: FIELDS }, (_, n) => [`f${n}`, schema]));

/** One definition of 300 fields, referred to 300 times. */
export const REPEATING_SCHEMA = {
  type: "object",
  $defs: { row: { type: "object", properties: fieldsOf({ type: "string" }) } },
  properties: fieldsOf({ $ref: "#/$defs/row" }),
};

export const WORDS_SCHEMA = { type: "string", pattern: "^([a-z]+ ?)+$" };
/** A search that backtracks tries every way to cut these letters into words before it gives up. */
export const NOT_WORDS = "the quick brown fox jumps over the lazy dog and then runs all the way home again!";

/** Its aliases repeat a `required` list of 1,000 names 90,000 times. */
export const REPEATING_OPENAPI = `openapi: 3.0.3
info: {title: Repeats, version: "1"}
x-parts:
  - &leaf {required: [${Array.from({ length: 1_000 }, (_, n) => `name${n}`)}]}
  - &row {allOf: [${Array(FIELDS).fill("*leaf")}]}
paths:
  /a:
    post:
      requestBody:
        content:
          application/json:
            schema: {allOf: [${Array(FIELDS).fill("*row")}]}
`;
