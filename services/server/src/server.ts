import type { Models } from "@cuebus/models";
import { chooseProvider } from "@cuebus/models/settings";
import { createLogger, type Logger, lockFile } from "@cuebus/system";
import type { Progress } from "@cuebus/tools";
import { failure } from "./errors.ts";
import { Attachment, findStack } from "./home/attach.ts";
import { type Control, listenForCommands } from "./home/control.ts";
import { homeFiles, makeHome } from "./home/files.ts";
import type { StackFacts } from "./home/messages.ts";
import { type HttpServer, listenForHttp } from "./http.ts";
import { type Configuration, parseSettings } from "./settings/load.ts";
import { DEFAULT_HTTP } from "./settings/sections.ts";
import { PARTS, partsOf } from "./stack/parts.ts";
import { Stack } from "./stack/stack.ts";

const LOOK_AGAIN_MS = 2_000;

export interface ServerOptions extends Configuration {
  /** In place of the configured ones. */
  models?: Models;
  /** Once it aborts, the server no longer says that it is ready. */
  signal: AbortSignal;
  onProgress(progress: Progress): void;
  /** The server cannot go on, and should be stopped. */
  onFatal(error: Error): void;
}

export interface Serving {
  gateway: StackFacts["gateway"];
  /** The origin of the HTTP port. */
  http: string;
  /** How many tasks a person has stopped, and are therefore not worked on. */
  stoppedTasks: number;
  usesLocalModel: boolean;
}

/** The roles that the settings name, in this process, with their ports. It runs until it is stopped. */
export class Server {
  readonly log: Logger;
  readonly #options: ServerOptions;
  readonly #stack: Stack;
  /** To the server that has the home, if this one only adds workers to it. */
  readonly #attachment: Attachment | undefined;
  #control: Control | undefined;
  #http: HttpServer | undefined;

  /** Waits for the commands that are using the home. Whatever becomes of `start`, the result must be stopped. */
  static async open(options: ServerOptions): Promise<Server> {
    if (options.settings.natsUrl || (await claimHome(options))) return new Server(options);
    const attachment = new Attachment({ ...options, onLog() {}, onLost: options.onFatal });
    return new Server(options, attachment, (await attachment.need([])).natsUrl);
  }

  private constructor(options: ServerOptions, attachment?: Attachment, homeUrl?: string) {
    const secrets = new Set<string>();
    this.log = createLogger({ level: options.settings.logLevel, secrets });
    this.#options = options;
    this.#attachment = attachment;
    this.#stack = new Stack({
      ...options,
      stays: true,
      log: this.log,
      secrets,
      homeUrl,
      onProgress: (progress) => {
        options.onProgress(progress);
        this.#control?.tell({ type: "progress", progress });
      },
    });
  }

  async start(): Promise<Serving> {
    const { settings, signal } = this.#options;
    const stack = this.#stack;
    const parts = partsOf(settings.roles);
    const hasGateway = parts.includes("gateway");
    const ready = Promise.withResolvers<void>();
    let isReady = false;

    if (!settings.natsUrl && !this.#attachment) this.#control = await this.#takeCommands(ready.promise);
    // The ports come first: one that is taken is told before any agent has begun.
    await stack.start(hasGateway ? ["gateway"] : [], settings);
    const address = settings.http ?? (hasGateway ? DEFAULT_HTTP : "127.0.0.1:0");
    this.#http = await listenForHttp(address, stack, () => isReady && !signal.aborted);
    await stack.start(parts, settings);
    isReady = true;
    ready.resolve();

    const hasAgents = parts.some((part) => PARTS[part].sections.includes("models"));
    return {
      gateway: (await stack.facts()).gateway,
      http: this.#http.origin,
      stoppedTasks: (await stack.base).stops.count,
      usesLocalModel: hasAgents && chooseProvider(settings.models) === "local",
    };
  }

  /** Running calls and commands get `graceMs` to finish. */
  async stop(graceMs: number): Promise<void> {
    this.#control?.close();
    await this.#stack.stop(graceMs);
    this.#http?.close();
    await this.#attachment?.leave({ graceMs: 0, stops: true });
  }

  #takeCommands(ready: Promise<void>): Promise<Control> {
    const stack = this.#stack;
    return listenForCommands({
      home: this.#options.settings.home,
      async onNeed({ parts, given, mustAgree }) {
        await ready;
        const settings = parseSettings(given);
        if (mustAgree) stack.checkAgreement({ settings, given }, { defaultsToo: false });
        // Which services run here is the operator's choice.
        await stack.start(parts.includes("model") ? ["model"] : [], settings);
        return stack.facts();
      },
    });
  }
}

/** Takes the home's lock until the process ends. False if another server has it, which workers may join. */
async function claimHome({ settings: { home, roles }, onProgress }: ServerOptions): Promise<boolean> {
  makeHome(home);
  for (let tries = 0; !(await lockFile(homeFiles(home).lock, { waitMs: tries && LOOK_AGAIN_MS })); tries++) {
    const other = await findStack(home);
    if (other?.stays && !roles.includes("gateway")) return false;
    if (other?.stays) {
      throw failure(
        `cuebus already serves ${home} (process ${other.pid}). Stop it, or set CUEBUS_HOME to another folder.`,
      );
    }
    if (tries === 1) onProgress({ label: `Waiting for the commands that are using ${home} to end.` });
  }
  return true;
}
