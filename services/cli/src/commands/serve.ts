import { once } from "node:events";
import { chooseProvider } from "@cuebus/models/settings";
import { createLogger, lockFile } from "@cuebus/system";
import type { Command } from "commander";
import { type Cli, reachable } from "../cli.ts";
import { plural } from "../display/figures.ts";
import { progressDisplay } from "../display/progress.ts";
import { EXIT, failure, Interrupt } from "../errors.ts";
import { parseSettings } from "../settings/load.ts";
import { DEFAULT_GRPC, DEFAULT_HTTP, ROLES } from "../settings/sections.ts";
import { findStack } from "../stack/attach.ts";
import { type Control, listenForCommands } from "../stack/control.ts";
import { homeFiles, makeHome } from "../stack/home.ts";
import { type HttpServer, listenForHttp } from "../stack/http.ts";
import { PARTS, partsOf } from "../stack/parts.ts";
import { Stack } from "../stack/stack.ts";

/** Past the grace period, a bus that does not answer must not keep the process. */
const LAST_RESORT_MS = 20_000;
const LOOK_AGAIN_MS = 2_000;

export function register(program: Command, cli: Cli): void {
  // These flags are settings, so the program reads them. They stand here for the help.
  program
    .command("serve")
    .description("Run the service until it is stopped")
    .option("--roles <A,B>", `Of ${ROLES.join(", ")}; all by default`)
    .option("--grpc <HOST:PORT>", `By default ${DEFAULT_GRPC}`)
    .option("--http <HOST:PORT>", `For the console, the HTTP API, probes and metrics. By default ${DEFAULT_HTTP}`)
    .action(() => serve(cli));
}

async function serve(cli: Cli): Promise<void> {
  const { settings } = cli;
  const parts = partsOf(settings.roles);
  const hasGateway = parts.includes("gateway");
  const homeUrl = settings.natsUrl ? undefined : await claimHome(cli, hasGateway);
  const secrets = new Set<string>();
  const log = createLogger({ level: settings.logLevel, secrets });
  const showProgress = progressDisplay(cli.out.screen);
  const ready = Promise.withResolvers<void>();
  let control: Control | undefined;
  let http: HttpServer | undefined;
  let isReady = false;

  const stack = new Stack({
    settings,
    stays: true,
    log,
    secrets,
    homeUrl,
    onProgress(progress) {
      showProgress(progress);
      if (!progress.total) cli.out.screen.status("");
      control?.tell({ type: "progress", progress });
    },
    onFatal: (error) => cli.abort(error),
  });
  cli.onClose(async () => {
    const graceMs = cli.signal.reason instanceof Interrupt ? settings.grace : 0;
    setTimeout(() => process.exit(EXIT.failed), graceMs + LAST_RESORT_MS).unref();
    control?.close();
    await stack.stop(graceMs);
    http?.close();
  });

  if (!settings.natsUrl && !homeUrl) {
    control = await listenForCommands({
      home: settings.home,
      async onNeed({ parts: needed, given, mustAgree }) {
        await ready.promise;
        const theirs = parseSettings(given);
        if (mustAgree) stack.checkAgreement({ settings: theirs, given }, { defaultsToo: false });
        // Which services run here is the operator's choice.
        await stack.start(needed.includes("model") ? ["model"] : [], theirs);
        return stack.facts();
      },
    });
  }
  // The ports come first: one that is taken is told before any agent has begun.
  await stack.start(hasGateway ? ["gateway"] : [], settings);
  const address = settings.http ?? (hasGateway ? DEFAULT_HTTP : "127.0.0.1:0");
  http = await listenForHttp(address, stack, () => isReady && !cli.signal.aborted);
  await stack.start(parts, settings);
  isReady = true;
  ready.resolve();
  await announce(cli, stack, http.origin);
  if (parts.some((part) => PARTS[part].sections.includes("models")) && chooseProvider(settings.models) === "local") {
    cli.out.note("No provider is configured, so the first task loads the local model, and downloads it if need be.");
  }
  const { count } = (await stack.base).stops;
  if (hasGateway && count > 0) {
    cli.out.note(`Not resumed: ${plural(count, "stopped task")}. See "cuebus list --state stopped".`);
  }
  log.info({ roles: settings.roles, http: http.origin }, "ready");

  if (!cli.signal.aborted) await once(cli.signal, "abort");
  if (!(cli.signal.reason instanceof Interrupt)) throw cli.signal.reason;
  log.info({ graceMs: settings.grace }, "draining");
}

/** Takes the home's lock, or else returns the URL of the NATS of the stack that has it, for further workers. */
async function claimHome(cli: Cli, hasGateway: boolean): Promise<string | undefined> {
  const { home } = cli.settings;
  makeHome(home);
  // The lock is held until the process ends.
  for (let tries = 0; !(await lockFile(homeFiles(home).lock, { waitMs: tries && LOOK_AGAIN_MS })); tries++) {
    const other = await findStack(home);
    if (other?.stays && !hasGateway) return (await cli.attach([])).natsUrl;
    if (other?.stays) {
      throw failure(
        `cuebus already serves ${home} (process ${other.pid}). Stop it, or set CUEBUS_HOME to another folder.`,
      );
    }
    if (tries === 1) cli.out.note(`Waiting for the commands that are using ${home} to end.`);
  }
  return undefined;
}

async function announce({ out, settings }: Cli, stack: Stack, http: string): Promise<void> {
  const { gateway } = await stack.facts();
  const origin = http.replace(/(?<=\/\/).*/, reachable);
  if (out.json) return out.data({ roles: settings.roles, grpc: gateway?.address, http: origin });
  if (!gateway) return out.result(`Roles:   ${settings.roles.join(", ")}\nHTTP:    ${origin}`);
  // A terminal is a person, and anything else may be a log.
  const signIn = process.stdout.isTTY ? `#key=${encodeURIComponent(gateway.apiKey)}` : "";
  const key = settings.apiKey ? "CUEBUS_API_KEY" : `in ${homeFiles(settings.home).apiKey}`;
  out.result(
    `Roles:   ${settings.roles.join(", ")}\ngRPC:    ${gateway.address}\nConsole: ${origin}/${signIn}\nKey:     ${key}`,
  );
}
