import { once } from "node:events";
import type { Serving } from "@cuebus/server";
import { homeFiles } from "@cuebus/server/home";
import { DEFAULT_GRPC, DEFAULT_HTTP, ROLES } from "@cuebus/server/settings";
import type { Command } from "commander";
import { type Cli, reachable } from "../cli.ts";
import { plural } from "../display/figures.ts";
import { progressDisplay } from "../display/progress.ts";
import { EXIT, Interrupt } from "../errors.ts";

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
  const { out, settings, signal } = cli;
  const { Server } = await import("@cuebus/server");
  const showProgress = progressDisplay(out.screen);
  const server = await Server.open({
    ...cli.configuration,
    signal,
    onProgress(progress) {
      showProgress(progress);
      if (!progress.total) out.screen.status("");
    },
    onFatal: (error) => cli.abort(error),
  });
  cli.onClose(() => {
    const graceMs = signal.reason instanceof Interrupt ? settings.grace : 0;
    setTimeout(() => process.exit(EXIT.failed), graceMs + LAST_RESORT_MS).unref();
    return server.stop(graceMs);
  });

  const serving = await server.start();
  const origin = serving.http.replace(/(?<=\/\/).*/, reachable);
  if (out.json) out.data({ roles: settings.roles, grpc: serving.gateway?.address, http: origin });
  else out.result(announcement(cli, serving, origin));
  if (serving.usesLocalModel) {
    out.note("No provider is configured, so the first task loads the local model, and downloads it if need be.");
  }
  if (serving.gateway && serving.stoppedTasks > 0) {
    out.note(`Not resumed: ${plural(serving.stoppedTasks, "stopped task")}. See "cuebus list --state stopped".`);
  }
  server.log.info({ roles: settings.roles, http: serving.http }, "ready");

  if (!signal.aborted) await once(signal, "abort");
  if (!(signal.reason instanceof Interrupt)) throw signal.reason;
  server.log.info({ graceMs: settings.grace }, "draining");
}

function announcement({ settings }: Cli, { gateway }: Serving, origin: string): string {
  const roles = `Roles:   ${settings.roles.join(", ")}`;
  if (!gateway) return `${roles}\nHTTP:    ${origin}`;
  // A terminal is a person, and anything else may be a log.
  const signIn = process.stdout.isTTY ? `#key=${encodeURIComponent(gateway.apiKey)}` : "";
  const key = settings.apiKey ? "CUEBUS_API_KEY" : `in ${homeFiles(settings.home).apiKey}`;
  return `${roles}\ngRPC:    ${gateway.address}\nConsole: ${origin}/${signIn}\nKey:     ${key}`;
}
