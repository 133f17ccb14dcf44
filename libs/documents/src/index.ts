// Bytes and a name in, text out. It knows no bus and no service, so it runs in a sandbox as well as in a job.
export { type Block, linesOfTable, type Part, type Reading, SOFT_HYPHEN, type Table, textOf } from "./blocks.ts";
export { readDocument } from "./read.ts";
export { Refusal } from "./refusal.ts";
