// What both the writer of a fixture and its test run: every role in one process on a home, and an API that wants a credential.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { CuebusClient } from "@cuebus/client/source";
import { Replica } from "../chaos/replica.ts";
import { type ProviderOptions, renderPrompt, startProvider } from "../support/index.ts";
import { digestOf } from "./survey.ts";

export const FIXTURES = join(import.meta.dirname, "versions");
export const API_SECRET = "the-credential-of-the-fixture";
/** A registered API's address is stored, so it is the same in every run. Nothing else uses this part of loopback. */
export const API_URL = new URL("http://127.7.4.20:7499");

export const SECRET_KEY = "the key that encrypts the fixture's credential";
/** Beside the files of a backup, in each version's folder. */
export const HOME_ARCHIVE = "home.tgz";

const ROLES = "gateway,planner,executor,knowledge,registry,sandbox";
const SETTINGS = {
  CUEBUS_MODELS: JSON.stringify({ scripted: { prices: { input: 2, output: 10 } } }),
  CUEBUS_REVIEW: "false",
  CUEBUS_GRACE: "1s",
};

export interface Fixture {
  /** By what each is there for. */
  tasks: Record<string, string>;
  keys: { user: string; revoked: string };
  /** The latest request of each task that can go on. */
  prompts: Record<string, { length: number; sha256: string }>;
  survey: object;
}

export async function startService(home: string, options: ProviderOptions) {
  const shop = createServer(({ headers }, response) => {
    response.statusCode = headers.authorization === `Bearer ${API_SECRET}` ? 200 : 401;
    response.setHeader("content-type", "application/json").end(response.statusCode === 200 ? '{"orders":3}' : "{}");
  });
  await once(shop.listen(Number(API_URL.port), API_URL.hostname), "listening");
  const provider = await startProvider(options);
  const replica = new Replica({ roles: ROLES, env: { ...provider.env, ...SETTINGS, CUEBUS_HOME: home } });
  async function stop(): Promise<void> {
    shop.close().closeAllConnections();
    await replica.stop("SIGTERM");
    await provider.close();
  }
  await replica.start().catch((error) => stop().then(() => Promise.reject(error)));
  const clientOf = (apiKey: string) => new CuebusClient({ url: replica.grpc, apiKey });
  async function isIdle(): Promise<boolean> {
    const metrics = await (await fetch(`${replica.http}/metrics`)).text();
    const depths = [...metrics.matchAll(/^cuebus_queue_(?:waiting|running)\S* (\d+)/gm)];
    return depths.length > 0 && depths.every(([, depth]) => depth === "0");
  }
  return { provider, clientOf, isIdle, stop };
}

export const apiKeyOf = (home: string): string => readFileSync(join(home, "api-key"), "utf8").trim();

/** Of a request's first `length` characters, or of all. */
export function fingerprintOf(request, length?: number): Fixture["prompts"][string] {
  const prompt = renderPrompt(request).join("").slice(0, length);
  return { length: prompt.length, sha256: digestOf(prompt) };
}
