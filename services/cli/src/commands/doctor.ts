import { accessSync, constants, existsSync } from "node:fs";
import { dirname } from "node:path";
import { localModelStatus } from "@cuebus/deploy/local-model";
import { inspectTools } from "@cuebus/deploy/tools";
import { chooseProvider, createModels } from "@cuebus/models";
import { endpointOf } from "@cuebus/models/settings";
import { TenantServiceService } from "@cuebus/protocol/api";
import { maskSecrets, messageOf } from "@cuebus/system";
import type { Command } from "commander";
import type { Cli } from "../cli.ts";
import { count, dollars } from "../display/figures.ts";
import { oneLine, table, visible } from "../display/text.ts";
import { EXIT, failure } from "../errors.ts";
import type { Settings } from "../settings/table.ts";
import { withBubblewrap } from "../stack/parts.ts";

const PROVIDER_TIMEOUT_MS = 5_000;

/** A note is something that is missing, and that either is not needed or is fetched when it is. */
interface Finding {
  part: string;
  state: "ok" | "note" | "fail";
  detail: string;
}

export function register(program: Command, cli: Cli): void {
  program
    .command("doctor")
    .description("Check each part, and say what is wrong")
    .action(async () => {
      const { settings, file } = cli.configuration;
      const own = () => [tools(settings), check("home", () => home(settings)), sandbox(settings), model(settings)];
      const findings = await Promise.all([
        check("settings", () => (file ? `Read from ${file}` : "No configuration file")),
        ...(settings.url ? [] : own()),
        check("gateway", () => gateway(cli)),
      ]);
      const shown = findings
        .flat()
        .map((finding) => ({ ...finding, detail: maskSecrets(finding.detail, cli.secrets) }));
      if (cli.out.json) for (const finding of shown) cli.out.data(finding);
      else cli.out.result(render(shown));
      if (shown.some(({ state }) => state === "fail")) cli.status = EXIT.failed;
    });
}

/** A row for each. What has several lines goes on below the table, so that its commands can be copied. */
function render(findings: Finding[]): string {
  const rows = findings.map(({ part, state, detail }) => [state, part, oneLine(detail.split("\n")[0] ?? "")]);
  const long = findings.filter(({ state, detail }) => state === "fail" && detail.includes("\n"));
  return [table(rows), ...long.map(({ part, detail }) => `${part}: ${visible(detail)}`)].join("\n\n");
}

async function check(part: string, look: () => string | Promise<string>): Promise<Finding> {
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
    const { name, window, prices } = await createModels(settings).describe();
    const price = prices
      ? `${dollars(prices.input)} in and ${dollars(prices.output)} out for a million tokens`
      : "price unknown";
    return `${name} (${provider}), window ${count(window)}, ${price}. ${await reach(provider, settings)}`;
  });
  return isReady ? finding : { ...finding, state: "note" };
}

/** Listing the models costs nothing. Not every server can, so only a refused key or silence is a fault. */
async function reach(...[provider, settings]: Parameters<typeof endpointOf>): Promise<string> {
  const { baseUrl, host, apiKey = "", keySetting } = endpointOf(provider, settings);
  const [path, headers]: [string, Record<string, string>] =
    provider === "anthropic"
      ? ["/v1/models", { "x-api-key": apiKey, "anthropic-version": "2023-06-01" }]
      : ["/models", apiKey ? { authorization: `Bearer ${apiKey}` } : {}];
  const signal = AbortSignal.timeout(PROVIDER_TIMEOUT_MS);
  const response = await fetch(baseUrl + path, { headers, signal, redirect: "manual" }).catch((error) => {
    throw failure(`Cannot reach ${host}: ${messageOf(error.cause ?? error)}`);
  });
  await response.body?.cancel();
  if (response.status === 401) throw failure(`${host} refuses the key. Check ${keySetting}.`);
  return `${host} answers.`;
}

async function gateway(cli: Cli): Promise<string> {
  const { url, natsUrl } = cli.settings;
  const { tenant } = await (await cli.connect()).service(TenantServiceService).getTenant({});
  const where =
    url ?? `The ${cli.isServed ? "running" : "home's"} stack, on ${natsUrl ? "CUEBUS_NATS_URL" : "the embedded NATS"},`;
  return `${where} takes the key, for the tenant ${tenant?.id}`;
}
