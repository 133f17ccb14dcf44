// Counts how often each command, tool and piece of work runs. It stands outside the sandbox, since a rebuilt workspace would forget a first run.
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";

/** Of a tool or a piece of work. `key` is its idempotency key. */
export type OutsideRun = Record<"run" | "key" | "program" | "pid", string>;

export interface Witness {
  /** For the sandbox's allowed hosts. */
  host: string;
  runs: Map<string, number>;
  outsideRuns: Map<string, OutsideRun[]>;
  /** Called before the program hears that its report has arrived. */
  onOutsideRun?: (name: string, run: OutsideRun) => void;
  /** Bash that reports a run through the task's proxy, and fails unless the report arrived. */
  report(name: string): string;
  close(): void;
}

export async function startWitness(): Promise<Witness> {
  const runs = new Map<string, number>();
  const server = createServer(({ url = "" }, response) => {
    const [name, query] = url.slice(1).split("?");
    runs.set(name, (runs.get(name) ?? 0) + 1);
    if (query) {
      const run = Object.fromEntries(new URLSearchParams(query)) as OutsideRun;
      witness.outsideRuns.set(name, [...(witness.outsideRuns.get(name) ?? []), run]);
      witness.onOutsideRun?.(name, run);
    }
    // Were the connection kept, it could time out under a frozen registry, which would then write to it.
    response.setHeader("connection", "close").end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  const witness: Witness = {
    host,
    runs,
    outsideRuns: new Map(),
    report: (name) =>
      [
        `exec 3<>/dev/tcp/127.0.0.1/\${HTTP_PROXY##*:}`,
        `printf 'GET http://${host}/${name} HTTP/1.1\\r\\nHost: ${host}\\r\\n\\r\\n' >&3`,
        "read -r _ status _ <&3",
        '[ "$status" = 200 ]',
      ].join(" && "),
    close: () => server.close().closeAllConnections(),
  };
  return witness;
}
