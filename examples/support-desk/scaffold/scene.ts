// Starts the shop, the courier, a model and cuebus.
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { startCourier } from "../courier.ts";
import { exit, folder, run } from "./processes.ts";
import { startShop } from "./shop.ts";
import { startStandIn } from "./stand-in.ts";
import { say } from "./terminal.ts";

const CUEBUS = join(import.meta.dirname, "../../../deploy/launcher/cuebus.mjs");
/** Any other setting of yours might lead the example to your own bus or database. */
const KEPT_SETTING = /^CUEBUS_(MODEL|PROVIDER|DIALECT|REASONING_EFFORT|CONTEXT_WINDOW|CACHE|NATS_SERVER)/;
const NAMES_A_MODEL = /^((OPENAI|ANTHROPIC)_(API_KEY|BASE_URL)|CUEBUS_MODEL)$/;

const settings = Object.entries(process.env).filter(([name]) => !name.startsWith("CUEBUS_") || KEPT_SETTING.test(name));
const env = Object.fromEntries(settings);

async function chooseModel(): Promise<{ variables: NodeJS.ProcessEnv; small: string }> {
  if (settings.some(([name, value]) => value && NAMES_A_MODEL.test(name))) {
    say("The agents run on the model that your environment names.\n");
    return { variables: {}, small: env.SMALL_MODEL || "inherit" };
  }
  say("No model is set, so a script stands in for one (scaffold/stand-in.ts). Everything else is real.\n");
  return { variables: { OPENAI_BASE_URL: await startStandIn(), CUEBUS_MODEL: "large-model" }, small: "small-model" };
}

export async function startScene() {
  const model = await chooseModel();
  const operatorKey = randomUUID();
  // No agent here has a shell, so the service goes without its sandbox.
  const flags = "--json --roles gateway,executor,registry --grpc 127.0.0.1:0 --http 127.0.0.1:0".split(" ");
  const service = run([CUEBUS, "serve", ...flags], {
    ...env,
    ...model.variables,
    CUEBUS_HOME: folder,
    CUEBUS_API_KEY: operatorKey,
    CUEBUS_SANDBOX: "none",
    CUEBUS_REVIEW: "false",
    CUEBUS_LOG_LEVEL: "error",
    CUEBUS_GRACE: "1s",
  });
  const [ready] = await once(createInterface({ input: service.stdout }), "line");
  const { grpc, http }: { grpc: string; http: string } = JSON.parse(ready);
  return {
    url: grpc,
    httpUrl: http,
    operatorKey,
    shop: await startShop(),
    courier: await startCourier(),
    /** An agent's file, with a model that the provider has in place of "small-model". */
    withSmallModel: (path: string) => readFileSync(path, "utf8").replace("small-model", model.small),
    run: (script: string, variables: NodeJS.ProcessEnv) => run([script], { ...env, ...variables }),
    exit,
  };
}
