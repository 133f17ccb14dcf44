import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import type { Bus } from "@cuebus/actors";
import { startTestBus, testLog } from "@cuebus/actors/testing";
import { CuebusClient } from "@cuebus/client/source";
import { type KeyScope, TenantServiceService } from "@cuebus/protocol/api";
import { type GatewayOptions, startGateway } from "../gateway.ts";

export const TEST_KEY = "the-operators-test-key";

/** A gateway with HTTP beside it, on a bus of its own unless one is given. No agent runs. */
export async function startTestGateway(options: Partial<GatewayOptions> = {}) {
  const nats = options.bus ? undefined : await startTestBus();
  const bus = (options.bus ?? nats?.bus) as Bus;
  const gateway = await startGateway({ bus, log: testLog, address: "127.0.0.1:0", apiKey: TEST_KEY, ...options });
  const http = createServer(gateway.handleHttp).listen(0, "127.0.0.1");
  await once(http, "listening");
  const clients: CuebusClient[] = [];

  /** It never calls twice, so a test sees each refusal. */
  function connect(apiKey: string) {
    const client = new CuebusClient({ url: gateway.address, apiKey, retryForMs: 0 });
    clients.push(client);
    return Object.assign(client, { apiKey, tenants: client.service(TenantServiceService) });
  }
  const client = connect(TEST_KEY);

  return {
    bus,
    gateway,
    client,
    connect,
    httpUrl: `http://127.0.0.1:${(http.address() as AddressInfo).port}`,
    /** A client with a new key. */
    async clientWith(key: { tenantId?: string; scope?: KeyScope; user?: string; agent?: string }) {
      const made = await client.tenants.createKey(key);
      return Object.assign(connect(made.secret), { keyId: made.key?.id ?? "" });
    },
    async stop() {
      for (const open of clients) open.close();
      await gateway.stop({ graceMs: 0 });
      http.closeAllConnections();
      http.close();
      await nats?.stop();
    },
  };
}

export type TestGateway = Awaited<ReturnType<typeof startTestGateway>>;

/** How a call or a stream ends: its status and reason, or "accepted". */
export async function refusalOf(call: Promise<unknown> | AsyncIterable<unknown>): Promise<string> {
  return (Symbol.asyncIterator in call ? Array.fromAsync(call) : call).then(
    () => "accepted",
    (error) => `${error.code} ${error.reason}`,
  );
}
