// A stack whose only gateway is a real `cuebus serve`, so that a test can kill it.
import { rmSync } from "node:fs";
import { CuebusClient } from "@cuebus/client/source";
import { newFolder, type Running, type Stack, type StackOptions, spawnCuebus, startStack } from "../support/index.ts";
import { PRICES } from "./browser.ts";

export interface Service {
  stack: Stack;
  client: CuebusClient;
  grpc: string;
  http: string;
  killGateway(): Promise<void>;
  /** On the same ports. */
  startGateway(): Promise<void>;
  stop(): Promise<void>;
}

export async function startService(options: StackOptions = {}): Promise<Service> {
  const stack = await startStack({ parts: ["sandbox", "executor", "planner"], models: PRICES, ...options });
  const home = newFolder();
  const env = {
    CUEBUS_HOME: home,
    CUEBUS_NATS_URL: stack.natsUrl,
    CUEBUS_API_KEY: stack.apiKey,
    CUEBUS_REVIEW: "false",
  };
  let addresses = { grpc: "127.0.0.1:0", http: "http://127.0.0.1:0" };
  let gateway: Running;

  async function startGateway() {
    const ports = ["--grpc", addresses.grpc, "--http", addresses.http.replace("http://", "")];
    gateway = spawnCuebus(["serve", "--json", "--roles", "gateway", "--lease", "2s", ...ports], env);
    await new Promise((resolve, reject) => {
      gateway.child.stdout?.on("data", () => gateway.stdout.includes("\n") && resolve(undefined));
      gateway.exited.then(() => reject(new Error(gateway.stderr)));
    });
    const { grpc, http } = JSON.parse(gateway.stdout);
    addresses = { grpc, http };
  }

  await startGateway();
  const client = new CuebusClient({ url: addresses.grpc, apiKey: stack.apiKey });
  return {
    ...addresses,
    stack,
    client,
    startGateway,
    killGateway: () => gateway.kill(),
    async stop() {
      client.close();
      await gateway.kill();
      await stack.stop();
      rmSync(home, { recursive: true, force: true });
    },
  };
}
