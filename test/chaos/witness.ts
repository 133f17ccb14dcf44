// Counts how often each command runs. It stands outside the sandbox, since a rebuilt workspace would forget a first run.
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";

export interface Witness {
  /** For the sandbox's allowed hosts. */
  host: string;
  runs: Map<string, number>;
  /** Bash that reports a run through the task's proxy, and fails unless the report arrived. */
  report(name: string): string;
  close(): void;
}

export async function startWitness(): Promise<Witness> {
  const runs = new Map<string, number>();
  const server = createServer(({ url = "" }, response) => {
    runs.set(url.slice(1), (runs.get(url.slice(1)) ?? 0) + 1);
    // Were the connection kept, it could time out under a frozen registry, which would then write to it.
    response.setHeader("connection", "close").end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  return {
    host,
    runs,
    report: (name) =>
      [
        `exec 3<>/dev/tcp/127.0.0.1/\${HTTP_PROXY##*:}`,
        `printf 'GET http://${host}/${name} HTTP/1.1\\r\\nHost: ${host}\\r\\n\\r\\n' >&3`,
        "read -r _ status _ <&3",
        '[ "$status" = 200 ]',
      ].join(" && "),
    close: () => server.close().closeAllConnections(),
  };
}
