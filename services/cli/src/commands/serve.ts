import { once } from "node:events";
import { chooseProvider } from "@cuebus/models/settings";
import { createLogger, lockFile } from "@cuebus/system";
import type { Command } from "commander";
import { type Cli, reachable, WAIT_FOR_LOCK_MS } from "../cli.ts";
import { progressDisplay } from "../display/progress.ts";
import { failure, Interrupt } from "../errors.ts";
import { parseSettings } from "../settings/load.ts";
import { DEFAULT_GRPC, DEFAULT_HTTP, ROLES } from "../settings/sections.ts";
import { tryToConnect } from "../stack/attach.ts";
import { type Control, listenForCommands } from "../stack/control.ts";
import { homeFiles, makeHome, socketPath } from "../stack/home.ts";
import { listenForHttp } from "../stack/http.ts";
import { PARTS, partsOf } from "../stack/parts.ts";
import { Stack } from "../stack/stack.ts";

/** Past the grace period, a bus that does not answer must not keep the process. */
const LAST_RESORT_MS = 20_000;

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
  try {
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
        onEmpty: () => false,
      });
    }
    // The ports come first: one that is taken is told before any task is touched.
    await stack.start(hasGateway ? ["gateway"] : [], settings);
    const address = settings.http ?? (hasGateway ? DEFAULT_HTTP : "127.0.0.1:0");
    const http = await listenForHttp(address, stack, () => isReady && !cli.signal.aborted);
    cli.onClose(http.close);
    await stack.start(parts, settings);
    isReady = true;
    ready.resolve();
    await announce(cli, stack, http.origin);
    if (parts.some((part) => PARTS[part].sections.includes("models")) && chooseProvider(settings.models) === "local") {
      cli.out.note("No provider is configured, so the first task loads the local model, and downloads it if need be.");
    }
    log.info({ roles: settings.roles, http: http.origin }, "ready");
    if (!cli.signal.aborted) await once(cli.signal, "abort");
    if (!(cli.signal.reason instanceof Interrupt)) throw cli.signal.reason;
    log.info({ graceMs: settings.grace }, "draining");
  } finally {
    const graceMs = cli.signal.reason instanceof Interrupt ? settings.grace : 0;
    setTimeout(() => process.exit(1), graceMs + LAST_RESORT_MS).unref();
    await stack.stop(graceMs);
    control?.close();
  }
}

/** Takes the home's lock, or else returns the URL of the NATS of the stack that has it, for further workers. */
async function claimHome(cli: Cli, hasGateway: boolean): Promise<string | undefined> {
  const { home } = cli.settings;
  makeHome(home);
  const other = await tryToConnect(socketPath(home));
  other?.destroy();
  if (other && !hasGateway) return (await cli.attach([])).natsUrl;
  // The lock is held until the process ends.
  if (await lockFile(homeFiles(home).lock, { waitMs: other ? WAIT_FOR_LOCK_MS / 5 : WAIT_FOR_LOCK_MS }))
    return undefined;
  throw failure(`A stack is already running in ${home}. Stop it, or set CUEBUS_HOME to another folder.`);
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
