import { accessSync, constants, existsSync } from "node:fs";
import { dirname } from "node:path";
import { localModelStatus } from "@cuebus/local-model";
import { chooseProvider, createModels, serverOf, type Target, targetOf } from "@cuebus/models";
import { messageOf } from "@cuebus/system";
import { inspectTools } from "@cuebus/tools";
import { failure } from "./errors.ts";
import type { Settings } from "./settings/table.ts";
import { withBubblewrap } from "./stack/parts.ts";

const PROVIDER_TIMEOUT_MS = 5_000;
const DOLLARS = new Intl.NumberFormat("en-US", { style: "currency", currency: "USD", maximumFractionDigits: 6 });

/** A note is something that is missing, and that either is not needed or is fetched when it is. */
export interface Finding {
  part: string;
  state: "ok" | "note" | "fail";
  detail: string;
}

/** Whether a server with these settings would work on this machine. It needs no bus. */
export async function checkMachine(settings: Settings): Promise<Finding[]> {
  const checks = [tools(settings), check("home", () => home(settings)), sandbox(settings), model(settings)];
  return (await Promise.all(checks)).flat();
}

export async function check(part: string, look: () => string | Promise<string>): Promise<Finding> {
  try {
    return { part, state: "ok", detail: await look() };
  } catch (error) {
    return { part, state: "fail", detail: messageOf(error) };
  }
}

/** Only notes: whether a program that is needed works is for the parts that run it to say. */
async function tools({ natsUrl, sandbox: { driver } }: Settings): Promise<Finding[]> {
  const unneeded: Record<string, string | false | undefined> = {
    "nats-server": natsUrl && "Not needed with CUEBUS_NATS_URL.",
    bwrap: driver === "none" && "Not needed with --sandbox none.",
    "llama-server": "It is fetched if the local model is used.",
    pnpm: "It is fetched when the packages must be installed.",
    grpcurl: "Only the tests need it.",
  };
  return (await inspectTools()).map(({ name, ok, version, path, advice = "" }) => ({
    part: name,
    state: ok ? "ok" : "note",
    detail: ok ? `${version}, ${path}` : `${path ? "Not usable" : "Not found"}. ${unneeded[name] || advice}`,
  }));
}

function home({ home: folder }: Settings): string {
  let nearest = folder;
  while (!existsSync(nearest)) nearest = dirname(nearest);
  accessSync(nearest, constants.W_OK | constants.X_OK);
  return folder;
}

function sandbox(settings: Settings): Promise<Finding> {
  return check("sandbox", async () => {
    const { probeSandbox } = await import("@cuebus/sandbox");
    const { ok, problem = "", programs } = await probeSandbox(await withBubblewrap(settings.sandbox, () => {}));
    if (!ok) throw failure(problem);
    const inside = programs.map(({ name, ok, version }) => (ok ? `${name} ${version}` : `no ${name}`)).join(", ");
    return `${settings.sandbox.driver === "none" ? "NO ISOLATION" : "A trial sandbox ran"}, with ${inside}`;
  });
}

async function model({ models: settings }: Settings): Promise<Finding> {
  let isReady = true;
  const finding = await check("model", async () => {
    const provider = chooseProvider(settings);
    if (provider === "local") {
      const status = await localModelStatus(settings.model);
      isReady = status.ready;
      return `${status.model}, the local model. ${status.detail}`;
    }
    const spec = await createModels(settings).describe();
    const { name, window, prices } = spec;
    const price = prices
      ? `${DOLLARS.format(prices.input)} in and ${DOLLARS.format(prices.output)} out for a million tokens`
      : "price unknown";
    return `${name} (${provider}), window ${window.toLocaleString("en-US")}, ${price}. ${await reach(targetOf(serverOf(settings, spec), provider, name))}`;
  });
  return isReady ? finding : { ...finding, state: "note" };
}

/** Listing the models costs nothing. Not every server can, so only a refused key or silence is a fault. */
async function reach({ url, host, headers, keySetting }: Target): Promise<string> {
  const list = url.replace(/\/(chat\/completions|responses|messages)\b/, "/models");
  const signal = AbortSignal.timeout(PROVIDER_TIMEOUT_MS);
  const response = await fetch(list, { headers, signal, redirect: "manual" }).catch((error) => {
    throw failure(`Cannot reach ${host}: ${messageOf(error.cause ?? error)}`);
  });
  await response.body?.cancel();
  if (response.status === 401) throw failure(`${host} refuses the key. Check ${keySetting}.`);
  return `${host} answers.`;
}
