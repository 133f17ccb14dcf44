// Parsers run in workers: their code is fetched only when a text needs it, and no text can stall the page in one.
import { useEffect, useState } from "preact/hooks";
import { messageOf } from "../api/errors.ts";
import type { highlight } from "./parse/code.ts";
import type { parseMarkdown } from "./parse/markdown.ts";
import type { checkSvg } from "./parse/svg.ts";
import type { parseTable } from "./parse/table.ts";
import type { Reply } from "./workers/serve.ts";

const MAX_SECONDS = 10;

interface Parsers {
  markdown: typeof parseMarkdown;
  code: typeof highlight;
  table: typeof parseTable;
  svg: typeof checkSvg;
}

const lanes: Record<keyof Parsers, { worker?: Worker; queue?: Promise<unknown> }> = {
  markdown: {},
  code: {},
  table: {},
  svg: {},
};

function nextMessage<Data>(worker: Worker, seconds?: number): Promise<Data> {
  const { promise, resolve, reject } = Promise.withResolvers<Data>();
  const timer = seconds && setTimeout(reject, seconds * 1_000, new Error(`It takes over ${seconds} s to read.`));
  worker.onmessage = ({ data }) => resolve(data);
  worker.onerror = () => reject(new Error("Its reader could not be loaded. Reload the page to try again."));
  return promise.finally(() => clearTimeout(timer));
}

async function ask<Value>(name: keyof Parsers, args: unknown[]): Promise<Reply<Value>> {
  const lane = lanes[name];
  try {
    if (!lane.worker) {
      lane.worker = new Worker(`console/${name}.js`, { type: "module" });
      await nextMessage(lane.worker);
    }
    lane.worker.postMessage(args);
    return await nextMessage(lane.worker, MAX_SECONDS);
  } catch (error) {
    lane.worker?.terminate();
    lane.worker = undefined;
    throw error;
  }
}

export interface Parsed<Value> {
  value?: Value;
  /** Why there is none, as a sentence. */
  problem?: string;
  /** While new arguments are parsed, the outcome is that of the last. */
  isStale: boolean;
}

/** With no `args`, nothing is parsed. */
export function useParsed<Name extends keyof Parsers, Value = ReturnType<Parsers[Name]>>(
  name: Name,
  args: Parameters<Parsers[Name]> | undefined,
): Parsed<Value> {
  const [done, setDone] = useState<{ args?: unknown[]; value?: Value; problem?: string }>({});
  useEffect(() => {
    let isWanted = true;
    const parse = async (): Promise<void> => {
      if (!args || !isWanted) return;
      const outcome = await ask<Value>(name, args).then(
        (reply) => ("value" in reply ? reply : { problem: `It ${reply.refusal}` }),
        (error) => ({ problem: messageOf(error) }),
      );
      if (isWanted) setDone({ args, ...outcome });
    };
    lanes[name].queue = Promise.resolve(lanes[name].queue).then(parse);
    return () => {
      isWanted = false;
    };
  }, [args?.[0], args?.[1]]);
  return { ...done, isStale: !args?.every((arg, at) => arg === done.args?.[at]) };
}
