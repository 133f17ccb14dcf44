import type { IncomingMessage, RequestListener, ServerResponse } from "node:http";
import { type Bus, startWorker, type TaskKey, type WorkerOptions } from "@cuebus/actors";
import { startRetention } from "@cuebus/retention";
import { AgentStore } from "@cuebus/roster";
import { CuebusError, type Logger } from "@cuebus/system";
import { Admission, createTaskBehavior, Stops, TaskViews, wakeCapped } from "@cuebus/task";
import { Directory, limitsOfTenant } from "@cuebus/tenants";
import { senderOn } from "@cuebus/webhooks";
import type { z } from "zod";
import type { Listening } from "./a2a/addresses.ts";
import { a2aDoor } from "./a2a/door.ts";
import { isA2aUrl } from "./a2a/operations.ts";
import { agentService } from "./agents/service.ts";
import { capService } from "./caps/service.ts";
import { environmentService } from "./environments/service.ts";
import { closedDuringErasure, erasureService } from "./erasure/service.ts";
import { ErasuresUnderWay } from "./erasure/under-way.ts";
import { Explainer } from "./explain/explainer.ts";
import { startGrpcServer } from "./grpc/server.ts";
import type { ConsoleAssets } from "./http/assets.ts";
import { isolationService } from "./isolation.ts";
import { knowledgeServices } from "./knowledge/index.ts";
import { credentialService } from "./registry/credentials.ts";
import { registryServices } from "./registry/index.ts";
import { Gate } from "./rpc/gate.ts";
import { closedToPinned } from "./rpc/service.ts";
import { GatewaySettings } from "./settings.ts";
import { skillService } from "./skills/service.ts";
import { Catalog } from "./tasks/catalog.ts";
import { preparingReads } from "./tasks/prepare-reads.ts";
import { taskService } from "./tasks/service.ts";
import { Tasks } from "./tasks/tasks.ts";
import { tenantService } from "./tenants/service.ts";
import { openTls, type Tls } from "./tls.ts";
import { usageService } from "./usage/service.ts";
import { tendLedger } from "./usage/upkeep.ts";
import { startWebhooks, type WebhookOptions } from "./webhooks/index.ts";
import { webhookService } from "./webhooks/service.ts";
import { WorkQueue } from "./work/queue.ts";
import { workService } from "./work/service.ts";

const DEFAULT_GRACE_MS = 10_000;

export interface GatewayOptions {
  bus: Bus;
  log: Logger;
  /** For gRPC, as HOST:PORT. Port 0 takes a free one. */
  address: string;
  /** An operator's key of the default tenant. It is never stored. */
  apiKey: string;
  settings?: z.input<typeof GatewaySettings> | undefined;
  /** The files that the settings name, if the caller follows them already. */
  tls?: Tls | undefined;
  /** For the tasks' own actors, which gateways serve. */
  worker?: Omit<WorkerOptions, "log"> | undefined;
  /** How long a copy of an agent's program may be silent before its work goes to another. */
  workLeaseMs?: number | undefined;
  consoleAssets?: ConsoleAssets | undefined;
  /** Those of the stack that it is a part of. By default it opens its own. */
  stops?: Stops | undefined;
  /** Removes what this machine still has of a task that was deleted or, given none, of those that were erased. */
  cleanMachine?: ((task?: TaskKey) => Promise<void>) | undefined;
  /** By default the registry sends them, and other gateways go on after this one. */
  webhooks?: Partial<Pick<WebhookOptions, "sender" | "isAlone" | "isLast">> | undefined;
}

export interface Gateway {
  /** With the port that was taken. */
  address: string;
  /** If set, the server that `handleHttp` is mounted on must use it too. */
  tls: Tls | undefined;
  /** The API as JSON and server-sent events, A2A, and the console. */
  handleHttp: RequestListener;
  /** Tells it where `handleHttp` is mounted, so that it can give URLs to those who call by gRPC. */
  setHttpPort(port: number): void;
  /** Watchers are told at once to resume elsewhere. Other calls get `graceMs` to finish. */
  stop(options?: { graceMs?: number }): Promise<void>;
}

export async function startGateway(options: GatewayOptions): Promise<Gateway> {
  const { bus, log, address, apiKey, consoleAssets, cleanMachine = async () => {} } = options;
  if (!/^[!-~]+$/.test(apiKey)) {
    throw new CuebusError("misconfigured", "BAD_API_KEY", "The API key must be printable ASCII, with no spaces.");
  }
  const settings = GatewaySettings.parse(options.settings ?? {});
  const tls = options.tls ?? openTls(settings, log);

  const gate: Gate = new Gate({
    log,
    apiKey,
    identify: (secret) => directory.identify(secret),
    limitsOf: (tenant) => limitsOfTenant(directory.lastKnown(tenant), settings),
  });
  const directory = await Directory.open(bus, { log, onRevoked: (keyId) => gate.revoke(keyId) });
  const agents = new AgentStore(bus);
  const catalog = new Catalog(bus);
  const onCapsChanged = async (tenant: string): Promise<void> =>
    wakeCapped(bus, tenant, (await catalog.rows(tenant)).values());
  const views = new TaskViews(bus, { isLenient: true });
  const stops = options.stops ?? (await Stops.open(bus));
  const tasks = new Tasks(bus, views, stops, log);
  const explainer = new Explainer(bus);
  const admission = new Admission(bus, stops, async (tenant) =>
    limitsOfTenant(await directory.tenant(tenant), settings),
  );
  const erasures = await ErasuresUnderWay.open(bus, log);
  const intake = { tasks, directory, agents, settings, erasures, cleanMachine };
  const listening: Listening = { hasTls: tls !== undefined };
  const a2a = a2aDoor({ gate, intake, catalog, listening });
  const queue = new WorkQueue(tasks, options.workLeaseMs);
  const sender = options.webhooks?.sender ?? senderOn(bus);
  const webhooks = startWebhooks({ ...options.webhooks, tasks, sender, leaseMs: options.worker?.leaseMs });
  const services = [
    taskService(intake, catalog, explainer, admission, webhooks),
    closedToPinned(webhookService(bus, directory, sender)),
    tenantService(directory, agents, settings, admission, onCapsChanged),
    capService(bus, directory),
    workService({ tasks, agents, settings }, queue),
    agentService(bus, agents, directory),
    environmentService(bus),
    credentialService(bus, directory),
    usageService(bus, directory),
    isolationService(bus),
    ...[...knowledgeServices(tasks), ...registryServices(bus, directory), skillService(bus, directory)].map(
      closedToPinned,
    ),
  ].flat();
  const methods = [
    ...closedDuringErasure(services, erasures),
    ...erasureService({ bus, views, stops, admission, directory, agents, cleanMachine }, erasures),
  ];

  const stopAdmitting = stops.onStop((tenant) => {
    admission.admitMore(tenant).catch((err) => log.debug({ err }, "a stopped task's place is still to be given away"));
  });
  const stopTending = tendLedger(bus, log);
  const stopReading = (): void => {
    stopTending();
    stopAdmitting();
    if (!options.stops) stops.close();
    catalog.stop();
    queue.stop();
    erasures.stop();
    void webhooks.stop(0);
    directory.close();
    if (!options.tls) tls?.close();
  };
  const isReady = (): Promise<boolean> => bus.isReady();
  const ageMs = settings.grpcConnectionSeconds * 1000;
  const grpc = await startGrpcServer({ address, methods, routes: a2a.grpcRoutes, gate, tls, ageMs, isReady }).catch(
    (error) => {
      stopReading();
      throw error;
    },
  );
  listening.grpc = grpc.address;
  const behavior = preparingReads(createTaskBehavior(bus, views, admission, stops), tasks, explainer);
  const worker = await startWorker(bus, behavior, { ...options.worker, log }).catch(async (error) => {
    await grpc.stop(gate.drain(0));
    stopReading();
    throw error;
  });
  const retention = startRetention(bus, views, { log, retentionDays: settings.retentionDays });

  // Most processes never get an HTTP call, so its libraries are loaded with the first.
  let http: Promise<RequestListener> | undefined;
  async function answerHttp(request: IncomingMessage, response: ServerResponse): Promise<void> {
    if (isA2aUrl(request.url)) return a2a.handleHttp(request, response);
    http ??= import("./http/handler.ts").then(({ createHandler }) =>
      createHandler({ methods, gate, log, consoleAssets }),
    );
    return (await http)(request, response);
  }
  function handleHttp(request: IncomingMessage, response: ServerResponse): void {
    answerHttp(request, response).catch((err) => {
      log.error({ err }, "an HTTP call failed");
      response.destroy();
    });
  }

  let stopping: Promise<void> | undefined;
  async function stop(graceMs: number): Promise<void> {
    const deadline = performance.now() + graceMs;
    // The calls that are left wait for tasks' actors, so the worker goes last.
    await Promise.all([grpc.stop(gate.drain(graceMs)), retention.stop()]);
    await worker.stop({ graceMs: Math.max(0, deadline - performance.now()) });
    await webhooks.stop(Math.max(0, deadline - performance.now()));
    stopReading();
  }
  return {
    address: grpc.address,
    tls,
    handleHttp,
    setHttpPort(port) {
      listening.httpPort = port;
    },
    stop({ graceMs = DEFAULT_GRACE_MS } = {}) {
      stopping ??= stop(graceMs);
      return stopping;
    },
  };
}
