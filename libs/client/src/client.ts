import { randomUUID } from "node:crypto";
import {
  type AddAgentResponse,
  type AddRemoteAgentRequest,
  type AddRemoteAgentResponse,
  type AddSkillResponse,
  AgentDefinition,
  AgentServiceService,
  type CapBalance,
  CapServiceService,
  type CreateTaskRequest,
  type CreateTaskWithFilesRequest,
  type CreateTaskWithFilesResponse,
  CredentialServiceService,
  type Environment,
  EnvironmentServiceService,
  type Erasure,
  ErasureServiceService,
  type Event,
  type IsolationCheck,
  IsolationServiceService,
  type ListCapsRequest,
  type ListTasksRequest,
  type OpenInputRequest,
  type RemoveAgentResponse,
  Skill,
  SkillServiceService,
  type SpendCap,
  type Task,
  type TaskConfig,
  TaskServiceService,
  TenantServiceService,
  UsageServiceService,
  WebhookServiceService,
  WorkServiceService,
} from "./api.ts";
import { type CallOptions, type ClientOptions, Connection } from "./connection.ts";
import { Credentials, type TenantOptions } from "./credentials.ts";
import { type EraseOptions, type EraseUserOptions, eraseTenant, eraseUser } from "./erasure.ts";
import { type FeedOptions, feedOf } from "./feed.ts";
import type { SkillOptions } from "./files/skill.ts";
import type { FileSource, Sent, UploadOptions } from "./files/upload.ts";
import { type ChatMessage, historyOf } from "./history.ts";
import { Keys } from "./keys.ts";
import { type JsonSchema, type ResultSchema, schemaFields, type TypedSchema } from "./schema.ts";
import type { AgentServer, ServeOptions, WorkHandler } from "./serve/server.ts";
import { allPages, bindService, type Init, type Service, type ServiceDefinition } from "./service.ts";
import { messageOf, TaskHandle, taskIn } from "./task-handle.ts";
import { declare, type GivenTool, type Tool } from "./tool.ts";
import { ToolRunners } from "./tool-runners.ts";
import { readUsage, type UsageQuery, type UsageReport } from "./usage.ts";
import { Webhooks } from "./webhooks.ts";

/** The fields of `TaskConfig`, and what else goes with a new task. */
export interface SubmitOptions
  extends Omit<Init<TaskConfig>, "outputSchema" | "outputSchemaJson" | "tools">,
    UploadOptions,
    CallOptions {
  files?: FileSource[] | undefined;
  /** This client runs them until the task ends, whether or not the program waits for it. */
  tools?: readonly GivenTool[] | undefined;
  /** A conversation that took place before the task's text, oldest first. */
  history?: readonly ChatMessage[] | undefined;
  /** Your own labels. No model sees them. */
  metadata?: Record<string, string> | undefined;
  /** Makes this a follow-up of a task that has ended. */
  continueTaskId?: string | undefined;
  /** Submitting again with the same one gives the same task. A new one by default. */
  requestId?: string | undefined;
}

export type RemoteAgentOptions = Omit<Init<AddRemoteAgentRequest>, "name" | "url"> & { secret?: string | undefined };

export interface AttachOptions {
  /** This client runs the calls that are open, and those to come. */
  tools?: readonly Tool[] | undefined;
}

export class CuebusClient {
  /** Every RPC of `TaskService`. */
  readonly tasks: Service<TaskServiceService>;
  readonly keys: Keys;
  readonly credentials: Credentials;
  readonly webhooks: Webhooks;
  readonly #connection: Connection;
  readonly #runners: ToolRunners;

  constructor(options: ClientOptions = {}) {
    this.#connection = new Connection(options);
    this.tasks = this.service(TaskServiceService);
    this.keys = new Keys(this.service(TenantServiceService));
    this.credentials = new Credentials(this.service(CredentialServiceService));
    this.webhooks = new Webhooks(this.service(WebhookServiceService));
    this.#runners = new ToolRunners(this.#connection, this.tasks);
  }

  /** Every RPC of a service, such as `api.TenantServiceService`. */
  service<Methods extends ServiceDefinition>(definition: Methods): Service<Methods> {
    return bindService(this.#connection, definition);
  }

  /** Resolves once the task and its files are stored. */
  submit<Result>(text: string, options: SubmitOptions & { schema: TypedSchema<Result> }): Promise<TaskHandle<Result>>;
  submit(text: string, options?: SubmitOptions & { schema?: undefined }): Promise<TaskHandle<string>>;
  submit(text: string, options: SubmitOptions & { schema?: JsonSchema | undefined }): Promise<TaskHandle<unknown>>;
  async submit(
    text: string,
    options: SubmitOptions & { schema?: ResultSchema<unknown> | undefined } = {},
  ): Promise<TaskHandle<unknown>> {
    const { files = [], schema, metadata, continueTaskId, requestId = randomUUID(), signal, ...config } = options;
    const request: Init<CreateTaskRequest> = {
      message: messageOf(text),
      history: historyOf(options.history),
      config: { ...config, tools: options.tools?.map(declare), ...(schema && schemaFields(schema)) },
      metadata,
      continueTaskId,
      requestId,
    };
    const response = await (files.length === 0
      ? this.tasks.createTask(request, { signal })
      : this.#createWithFiles(request, files, options));
    const task = taskIn(response);
    return new TaskHandle(this.tasks, task.id, schema, this.#runners.forNewTask(task, options.tools));
  }

  async #createWithFiles(
    request: Init<CreateTaskRequest>,
    files: FileSource[],
    options: SubmitOptions,
  ): Promise<CreateTaskWithFilesResponse> {
    const { continueTaskId: taskId, signal } = options;
    const { batched, sourcesOf, uploadItems } = await import("./files/upload.ts");
    const earlier = taskId ? await this.tasks.listSources({ taskId }, { signal }) : { sources: [], repositories: [] };
    let sent: Sent | undefined;
    async function* requests(): AsyncGenerator<Init<CreateTaskWithFilesRequest>> {
      const counted: Sent = { files: 0, bytes: 0, histories: 0, stayed: [], conflicts: [] };
      yield { item: { $case: "task", value: { ...request, sources: sourcesOf(files, options, earlier) } } };
      for await (const item of batched(uploadItems(files, options, earlier, counted))) yield { item };
      sent = counted;
      yield { item: { $case: "done", value: true } };
    }
    const response = await this.tasks.createTaskWithFiles(requests, { signal });
    // A request id that repeats is answered before the files have gone.
    if (sent) options.onSent?.({ ...sent, conflicts: response.conflicts });
    return response;
  }

  /** A task that was submitted earlier. */
  task<Result>(
    id: string,
    options: TypedSchema<Result> | (AttachOptions & { schema: TypedSchema<Result> }),
  ): TaskHandle<Result>;
  task(id: string, options?: AttachOptions): TaskHandle<string>;
  task(
    id: string,
    options: TypedSchema<unknown> | (AttachOptions & { schema?: TypedSchema<unknown> }) = {},
  ): TaskHandle<unknown> {
    const { schema, tools } = "~standard" in options ? { schema: options, tools: [] } : options;
    return new TaskHandle(this.tasks, id, schema, this.#runners.attach(id, tools));
  }

  /** Tasks, the one that changed last first. */
  list(filter: Omit<Init<ListTasksRequest>, "pageToken"> = {}, options?: CallOptions): AsyncGenerator<Task> {
    return allPages(
      (pageToken) => this.tasks.listTasks({ ...filter, pageToken }, options),
      (page) => page.tasks,
    );
  }

  /** What all tasks wait for a person to settle, the oldest first. */
  listInputRequests({ pageSize }: { pageSize?: number } = {}, options?: CallOptions): AsyncGenerator<OpenInputRequest> {
    return allPages(
      (pageToken) => this.tasks.listInputRequests({ pageSize, pageToken }, options),
      (page) => page.requests,
    );
  }

  /** The events of all tasks, each once and in order, across restarts of the gateway. It does not end. */
  feed(options: FeedOptions = {}): AsyncGenerator<Event> {
    return feedOf(this.tasks, options);
  }

  /** What model calls have cost: a row for each value of `by`, and their total. */
  usage(query: UsageQuery = {}, options?: CallOptions): Promise<UsageReport> {
    return readUsage(this.service(UsageServiceService), query, options);
  }

  /** Those that a task or an agent can name, the default first. */
  async listEnvironments(options?: CallOptions): Promise<Environment[]> {
    return (await this.service(EnvironmentServiceService).listEnvironments({}, options)).environments;
  }

  /** Adds a folder with a SKILL.md to the tenant's library, in place of any skill of the same name. */
  async addSkill(folder: string, options: SkillOptions & TenantOptions = {}): Promise<AddSkillResponse> {
    const { readSkill } = await import("./files/skill.ts");
    const { request, warnings } = await readSkill(folder, options);
    const added = await this.service(SkillServiceService).addSkill(
      { ...request, tenantId: options.tenantId },
      { signal: options.signal },
    );
    return { ...added, warnings: [...added.warnings, ...warnings] };
  }

  /** The library's skills, by name. */
  listSkills(options?: TenantOptions): AsyncGenerator<Skill> {
    return allPages(
      (pageToken) => this.service(SkillServiceService).listSkills({ pageToken, tenantId: options?.tenantId }, options),
      (page) => page.skills,
    );
  }

  /** Tasks that are under way keep it. */
  async removeSkill(name: string, options?: TenantOptions): Promise<Skill> {
    const { skill } = await this.service(SkillServiceService).removeSkill(
      { name, tenantId: options?.tenantId },
      options,
    );
    return Skill.fromPartial(skill ?? {});
  }

  /** Adds an agent from the path of its file or from the file's text, in place of any agent of the same name. */
  async addAgent(source: string, options?: TenantOptions): Promise<AddAgentResponse> {
    const { agentRequest } = await import("./agent-file.ts");
    return this.service(AgentServiceService).addAgent(
      { ...agentRequest(source), tenantId: options?.tenantId },
      options,
    );
  }

  /** Adds a remote A2A agent by its address or its card's. `secret` goes where the card says, and is never returned. */
  addRemoteAgent(
    name: string,
    url: string,
    { secret, credentials = [], ...more }: RemoteAgentOptions = {},
    options?: CallOptions,
  ): Promise<AddRemoteAgentResponse> {
    const all = secret === undefined ? credentials : [{ secret }, ...credentials];
    return this.service(AgentServiceService).addRemoteAgent({ ...more, name, url, credentials: all }, options);
  }

  async getAgent(name: string, options?: TenantOptions): Promise<AgentDefinition> {
    const { agent } = await this.service(AgentServiceService).getAgent({ name, tenantId: options?.tenantId }, options);
    return AgentDefinition.fromPartial(agent ?? {});
  }

  /** The built-in agents, and then the tenant's own by name. */
  listAgents(options?: TenantOptions): AsyncGenerator<AgentDefinition> {
    return allPages(
      (pageToken) => this.service(AgentServiceService).listAgents({ pageToken, tenantId: options?.tenantId }, options),
      (page) => page.agents,
    );
  }

  /** Tasks that are under way keep it. A built-in agent stays, and gets the service's models back. */
  removeAgent(name: string, options?: TenantOptions): Promise<RemoveAgentResponse> {
    return this.service(AgentServiceService).removeAgent({ name, tenantId: options?.tenantId }, options);
  }

  /** Does the work of a named agent, as one of any number of copies. Resolves once it takes work, and goes on until stopped. */
  async serve(options: ServeOptions, handler: WorkHandler): Promise<AgentServer> {
    return (await import("./serve/server.ts")).serve(this.service(WorkServiceService), options, handler);
  }

  /** Removes all that is stored of a user, for good, and says what that was. It needs an operator's key. */
  eraseUser(user: string, options?: EraseUserOptions): Promise<Erasure> {
    return eraseUser(this.service(ErasureServiceService), user, options);
  }

  /** Likewise for a tenant, which then no longer exists. */
  eraseTenant(tenant: string, options?: EraseOptions): Promise<Erasure> {
    return eraseTenant(this.service(ErasureServiceService), tenant, options);
  }

  /** Has a sandbox check its isolation, and try these addresses: HOST:PORT by name. For an operator of `default`. */
  async checkIsolation(unreachable: Record<string, string> = {}, options?: CallOptions): Promise<IsolationCheck[]> {
    return (await this.service(IsolationServiceService).checkIsolation({ unreachable }, options)).checks;
  }

  /** The spending caps that this key may see, with what is left under each. */
  async listCaps(whose: Init<ListCapsRequest> = {}, options?: CallOptions): Promise<CapBalance[]> {
    return (await this.service(CapServiceService).listCaps(whose, options)).balances;
  }

  /** Sets these caps, lifts those that have no `usd`, and leaves the others. Returns all that are then in force. */
  async setCaps(spendCaps: Init<SpendCap>[], { tenantId, ...options }: TenantOptions = {}): Promise<SpendCap[]> {
    const { tenant } = await this.service(TenantServiceService).updateTenant(
      { tenantId, limits: { spendCaps } },
      options,
    );
    return tenant?.limits?.spendCaps ?? [];
  }

  /** Ends the calls under way. A client that is idle and runs no tools keeps no process alive. */
  close(): void {
    this.#connection.close();
  }
}
