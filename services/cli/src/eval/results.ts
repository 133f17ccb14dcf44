// The file of results: a first line that names the run, then a line for each attempt that has ended.
import { randomUUID } from "node:crypto";
import { appendFileSync, fsyncSync, ftruncateSync, readFileSync } from "node:fs";
import { lockFile, unreadable } from "@cuebus/system";
import { z } from "zod";
import { failure, UsageError } from "../errors.ts";

const tokens = z.number().optional();

/** What is compared. An absent field is the service's default. */
export const Variant = z.object({
  model: z.string().optional(),
  agent: z.string().optional(),
  compaction: z.string().optional(),
  contextLimit: z.int().optional(),
});
export type Variant = z.infer<typeof Variant>;

export const Result = z.object({
  id: z.string(),
  variant: Variant,
  /** An error says nothing about the model, so the next run tries again. */
  outcome: z.enum(["passed", "failed", "unscored", "error"]),
  why: z.string().optional(),
  /** Its start. */
  answer: z.string().optional(),
  steps: z.int(),
  /** An absent figure is unknown. */
  usage: z.object({
    inputTokens: tokens,
    outputTokens: tokens,
    cacheReadTokens: tokens,
    cacheWriteTokens: tokens,
    reasoningTokens: tokens,
    costUsd: z.number().optional(),
  }),
  compactions: z.int(),
  summaries: z.int(),
  offloads: z.int(),
  readBacks: z.int(),
  modelSeconds: z.number(),
  taskId: z.string(),
  /** As the service names the model that answered. */
  model: z.string().optional(),
  /** Digests of the variant with all the settings that bear on it, and of the task. */
  setup: z.string(),
  digest: z.string(),
  /** From 1. */
  attempt: z.int(),
});
export type Result = z.infer<typeof Result>;

const Heading = z.strictObject({ format: z.literal("cuebus-eval-1"), run: z.string() });

export interface ResultsFile {
  /** Part of each request id, so that another file is another run. */
  run: string;
  /** Oldest first. */
  results: Result[];
  append(result: Result): void;
  close(): void;
}

/** For one writer at a time. The file is made if need be. */
export async function openResults(path: string): Promise<ResultsFile> {
  const lock = await lockFile(path, { waitMs: 2_000 });
  if (!lock) throw failure(`Another eval is writing to ${path}. Wait for it, or name another file with --results.`);
  const write = (line: object): void => {
    appendFileSync(lock.fd, `${JSON.stringify(line)}\n`);
    fsyncSync(lock.fd);
  };
  try {
    const { run = randomUUID(), results, wholeBytes, lacksLineEnd } = readResults(path);
    ftruncateSync(lock.fd, wholeBytes);
    if (lacksLineEnd) appendFileSync(lock.fd, "\n");
    if (wholeBytes === 0) write({ format: Heading.shape.format.value, run });
    const append = (result: Result): void => {
      write(result);
      results.push(result);
    };
    return { run, results, append, close: lock.close };
  } catch (error) {
    lock.close();
    throw error;
  }
}

/** A last line that a crash has cut short is left out, and `wholeBytes` is where it starts. */
export function readResults(path: string): {
  run?: string;
  results: Result[];
  wholeBytes: number;
  lacksLineEnd: boolean;
} {
  let bytes: Buffer;
  try {
    bytes = readFileSync(path);
  } catch (error) {
    throw unreadable(path, error as Error);
  }
  if (bytes.length === 0) return { results: [], wholeBytes: 0, lacksLineEnd: false };
  const [first = "", ...lines] = new TextDecoder().decode(bytes).split("\n");
  const run = parse(Heading, first)?.run;
  if (!run) throw new UsageError(`${path} is no file of results. Name another with --results.`);
  const last = lines.at(-1);
  const isTorn = Boolean(last) && !parse(Result, last ?? "");
  const results = (isTorn ? lines.slice(0, -1) : lines).flatMap((line, index) => {
    const result = line.trim() ? parse(Result, line) : [];
    if (!result) throw new UsageError(`${path}, line ${index + 2}: This is no result. Delete the line to go on.`);
    return result;
  });
  const wholeBytes = isTorn ? bytes.lastIndexOf("\n") + 1 : bytes.length;
  return { run, results, wholeBytes, lacksLineEnd: !isTorn && last !== "" };
}

function parse<Value>(schema: z.ZodType<Value>, line: string): Value | undefined {
  try {
    return schema.parse(JSON.parse(line));
  } catch {
    return undefined;
  }
}
