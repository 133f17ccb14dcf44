// Every RPC, tried with every kind of key. An RPC that has no row fails the first test.
import { A2AService } from "@a2a-js/sdk/server/grpc";
import * as api from "@cuebus/protocol/api";
import { afterAll, beforeAll, expect, test } from "vitest";
import { startTestGateway, type TestGateway } from "./testing/index.ts";

const { KEY_SCOPE_OPERATOR: OPERATOR, KEY_SCOPE_READ_ONLY: READ_ONLY } = api.KeyScope;

/** The columns, in order. All but the last two are keys of the tenant acme, in which ann has tasks with the executor. */
const KEYS = {
  operator: { scope: OPERATOR },
  user: {},
  reader: { scope: READ_ONLY },
  ann: { user: "ann" },
  "ann's reader": { user: "ann", scope: READ_ONLY },
  bob: { user: "bob" },
  pinned: { agent: "executor" },
  "pinned to another": { agent: "stock" },
  "another tenant's operator": { tenantId: "other", scope: OPERATOR },
  "the service's operator": { tenantId: "default", scope: OPERATOR },
};

// Y: let in. -: PERMISSION_DENIED. ?: NOT_FOUND. Unless a request names acme, the last two act in their own tenants.
// biome-ignore format: a table
const WHO = {
  //                op user reader | ann reader bob | pinned other | tenant service
  all:             "YYY YYY YY YY",
  writers:         "YY- Y-Y YY YY",
  operators:       "Y-- --- -- YY",
  readTask:        "YYY YY? Y? ??",
  changeTask:      "YY- Y-? Y? ??",
  readShared:      "YYY --- -- YY",
  changeShared:    "YY- --- -- YY",
  changeOwn:       "YY- Y-Y -- YY",
  changeAnns:      "YY- Y-? -- ??",
  credentials:     "YY- Y-- -- ?Y",
  serve:           "YY- --- YY YY",
  readAcme:        "YYY YYY YY ?Y",
  manageAcme:      "Y-- --- -- ?Y",
};

/** Texts, and the columns that may get them in a response. */
const SECRETS = {
  "ANNS-WORDS": "YYY YY- Y- --",
  "ANNS-MEMORY": "YYY YY- -- --",
  "ACMES-INSTRUCTIONS": "YYY --- -- -Y",
  "TASKS-INSTRUCTIONS": "YYY --- -- --",
  "ACMES-MEMORY": "YYY --- -- --",
  "ACMES-SKILL": "YYY --- -- --",
  "AGENTS-INSTRUCTIONS": "Y-- --- -- --",
};

/** `gives` is how a call ends that is let in, if not with success: most rows are made so that they change nothing. */
type Row = [who: string, request?: object, gives?: string];

const message = { parts: [{ content: { $case: "text", value: "Hello" } }] };
const INVALID = "INVALID_FIELD";
const FINISHED = "TASK_FINISHED";
const acme = { tenantId: "acme" };
const anns = { ...acme, user: "ann" };

/** These stand for what `beforeAll` makes. */
const [ENDED, OPEN, MEMORY, REVOKED] = ["$ended", "$open", "$memory", "$revoked"];
const task = { taskId: ENDED };
const a2aMessage = { message: { messageId: "1", role: "ROLE_USER", taskId: ENDED, parts: [{ text: "Hello" }] } };

const ROWS: Record<string, Record<string, Row>> = {
  TaskService: {
    CreateTask: [WHO.writers, { message }],
    CreateTaskWithFiles: [WHO.writers, {}, "UPLOAD_OUT_OF_ORDER"],
    GetTask: [WHO.readTask, task],
    ListTasks: [WHO.all],
    CancelTask: [WHO.changeTask, task],
    ResumeTask: [WHO.changeTask, task],
    DeleteTask: [WHO.changeTask, { taskId: OPEN }, "TASK_NOT_FINISHED"],
    WatchTask: [WHO.readTask, task],
    ListTaskEvents: [WHO.readTask, task],
    WatchEvents: [WHO.all],
    SendMessage: [WHO.changeTask, { ...task, message }, FINISHED],
    AnswerRequest: [WHO.changeTask, { ...task, answer: { text: "Yes" } }, FINISHED],
    UpdateTaskLimits: ["YY- --? -? ??", { taskId: OPEN, limits: { unlimitedSteps: true } }],
    AllowHosts: ["YY- --? -? ??", { taskId: OPEN, hosts: ["a.test"] }],
    ListFiles: [WHO.readTask, task],
    DownloadFiles: [WHO.readTask, task],
    DiffFiles: [WHO.readTask, task],
    DownloadChanges: [WHO.readTask, task],
    MarkApplied: [WHO.changeTask, { ...task, place: "here" }],
    ListSources: [WHO.readTask, task],
    ReadArtifact: [WHO.readTask, { ...task, artifactId: "message:task" }],
    ExplainTask: [WHO.readTask, task],
    GetPrompt: ["YYY --? -? ??", task, "STEP_NOT_FOUND"],
    SetFeedback: [WHO.changeTask, { ...task, rating: 5, comment: "ANNS-WORDS" }],
    ListFeedback: [WHO.all],
    ListInputRequests: [WHO.all],
  },
  TenantService: {
    GetTenant: [WHO.readAcme, acme],
    UpdateTenant: [WHO.manageAcme, acme],
    ListTenants: [WHO.all],
    CreateKey: [WHO.manageAcme, acme],
    ListKeys: [WHO.manageAcme, acme],
    UpdateKey: [WHO.manageAcme, { keyId: REVOKED }, "KEY_ENDED"],
    RevokeKey: [WHO.manageAcme, { keyId: REVOKED }],
  },
  CapService: {
    ListCaps: [WHO.readAcme, acme],
  },
  EnvironmentService: {
    ListEnvironments: [WHO.all],
  },
  ErasureService: {
    EraseUser: [WHO.manageAcme, { ...anns, dryRun: true }],
    EraseTenant: [WHO.manageAcme, { ...acme, dryRun: true }],
  },
  IsolationService: {
    CheckIsolation: ["--- --- -- -Y", { unreachable: { nats: "no port" } }, "INVALID_FIELD"],
  },
  UsageService: {
    ReadUsage: [WHO.readAcme, acme],
  },
  AgentService: {
    AddAgent: [WHO.operators, {}, "BAD_AGENT"],
    AddRemoteAgent: [WHO.operators, {}, "INVALID_AGENT"],
    GetAgent: ["YYY YYY ?? ??", { name: "desk" }],
    ListAgents: [WHO.all],
    RemoveAgent: [WHO.operators, { name: "nobody" }, "AGENT_NOT_FOUND"],
  },
  MemoryService: {
    ListMemories: ["YYY YYY -- YY"],
    AddMemory: [WHO.changeOwn, { text: "Likes tea." }],
    AcceptMemory: [WHO.changeAnns, { memoryId: MEMORY }],
    EditMemory: [WHO.changeAnns, { memoryId: MEMORY }],
    RejectMemory: [WHO.changeAnns, { memoryId: MEMORY }, "MEMORY_ALREADY_ACCEPTED"],
    ForgetMemory: [WHO.changeOwn, { memoryId: "none" }, "MEMORY_NOT_FOUND"],
    GetReview: ["YYY YY? -- ??", task],
  },
  KnowledgeService: {
    AddDocument: [WHO.changeShared, {}, INVALID],
    ListDocuments: [WHO.readShared],
    RemoveDocument: [WHO.changeShared, { documentId: "none" }, "KNOWLEDGE_UNAVAILABLE"],
    SearchDocuments: [WHO.readShared, {}, INVALID],
    ReindexDocuments: [WHO.operators, {}, "KNOWLEDGE_UNAVAILABLE"],
  },
  RegistryService: {
    RegisterApi: [WHO.changeShared, {}, "INVALID_API"],
    BeginApiAuthorization: [WHO.changeShared, {}, "INVALID_API"],
    FinishApiAuthorization: [WHO.changeShared, {}, "NO_REGISTRY"],
    GetApi: [WHO.readShared, { name: "none" }, "API_NOT_FOUND"],
    ListApis: [WHO.readShared],
    DeleteApi: [WHO.changeShared, { name: "none" }, "API_NOT_FOUND"],
  },
  CredentialService: {
    SetUserCredential: [WHO.credentials, anns, "NO_REGISTRY"],
    BeginUserAuthorization: [WHO.credentials, anns, "NO_REGISTRY"],
    FinishUserAuthorization: [WHO.credentials, anns, "NO_REGISTRY"],
    ListUserCredentials: ["YYY YY- -- ?Y", anns],
    DeleteUserCredential: [WHO.credentials, anns, "CREDENTIAL_NOT_FOUND"],
  },
  SkillService: {
    AddSkill: [WHO.changeShared, {}, "BAD_SKILL"],
    ListSkills: [WHO.readShared],
    RemoveSkill: [WHO.changeShared, { name: "none" }, "SKILL_NOT_FOUND"],
  },
  WebhookService: {
    AddWebhook: [WHO.manageAcme, { ...acme, kinds: ["none"] }, INVALID],
    ListWebhooks: ["YYY --- -- ?Y", acme],
    ResumeWebhook: [WHO.operators, { id: "none" }, "WEBHOOK_NOT_FOUND"],
    RemoveWebhook: [WHO.operators, { id: "none" }, "WEBHOOK_NOT_FOUND"],
  },
  WorkService: {
    OfferAgent: ["YY- --- -Y YY", { name: "stock", description: "Counts." }],
    TakeWork: ["YY- --- -Y YY", { agent: "stock", wait: { seconds: 0 } }],
    RenewWork: [WHO.serve, {}, INVALID],
    ReportWork: [WHO.serve, {}, INVALID],
    DownloadWorkFiles: [WHO.serve, {}, INVALID],
    UploadWorkFiles: [WHO.serve, { item: { $case: "lease", value: "" } }, INVALID],
    FinishWork: [WHO.serve, {}, INVALID],
    ReleaseWork: [WHO.serve, {}, INVALID],
  },
  A2AService: {
    SendMessage: [WHO.changeTask, a2aMessage, "UNSUPPORTED_OPERATION"],
    SendStreamingMessage: [WHO.changeTask, a2aMessage, "UNSUPPORTED_OPERATION"],
    GetTask: [WHO.readTask, { id: ENDED }],
    ListTasks: [WHO.all],
    CancelTask: [WHO.changeTask, { id: ENDED }],
    SubscribeToTask: [WHO.readTask, { id: ENDED }, "UNSUPPORTED_OPERATION"],
    GetExtendedAgentCard: [WHO.all],
    CreateTaskPushNotificationConfig: [WHO.all, task, "PUSH_NOTIFICATION_NOT_SUPPORTED"],
    GetTaskPushNotificationConfig: [WHO.all, task, "PUSH_NOTIFICATION_NOT_SUPPORTED"],
    ListTaskPushNotificationConfigs: [WHO.all, task, "PUSH_NOTIFICATION_NOT_SUPPORTED"],
    DeleteTaskPushNotificationConfig: [WHO.all, task, "PUSH_NOTIFICATION_NOT_SUPPORTED"],
  },
};

type Client = ReturnType<TestGateway["connect"]>;
/** Resolves to the response, or a stream's first, as text. A refusal has a `code` and a `reason`. */
type Try = (client: Client, request: object) => Promise<string>;

const ours = Object.entries(api)
  .flatMap(([name, service]) => (name.endsWith("ServiceService") ? Object.values<api.Rpc>(service as never) : []))
  .map((rpc): [string, Try] => [rpc.path, (client, request) => byGrpc(rpc, client, request)]);
const ofA2a = Object.values(A2AService).map(({ path }): [string, Try] => [
  path,
  (client, request) => byJsonRpc(path.replace(/.*\//, ""), client, request),
]);
const RPCS = new Map([...ours, ...ofA2a].map(([path, call]) => [path.replace(/.*\./, ""), call]));
const TABLE = Object.entries(ROWS).flatMap(([service, rows]) =>
  Object.entries(rows).map(([method, row]) => [`${service}/${method}`, row] as const),
);

async function byGrpc(rpc: api.Rpc, client: Client, request: object): Promise<string> {
  const call = client.service({ rpc }).rpc(rpc.requestStream ? () => [request] : request);
  const response = rpc.responseStream ? (await call.next()).value : await call;
  if (rpc.responseStream) await call.return();
  return response ? rpc.responseSerialize(response).toString() : "";
}

async function byJsonRpc(method: string, { apiKey }: Client, params: object): Promise<string> {
  const response = await fetch(`${rig.httpUrl}/a2a`, {
    method: "POST",
    headers: { authorization: `Bearer ${apiKey}`, "content-type": "application/json", "a2a-version": "1.0" },
    body: JSON.stringify({ jsonrpc: "2.0", id: 1, method, params }),
  });
  const { result, error } = await response.json();
  if (!error) return JSON.stringify(result);
  const { reason } = error.data[0];
  const code = response.status === 403 ? "PERMISSION_DENIED" : reason === "TASK_NOT_FOUND" && "NOT_FOUND";
  throw Object.assign(new Error(error.message), { code, reason });
}

let rig: TestGateway;
let clients: Client[];
let revoked: Client;
let unknown: Client;
let made: Record<string, string | undefined>;

beforeAll(async () => {
  rig = await startTestGateway();
  const operator = await rig.clientWith({ ...acme, scope: OPERATOR });
  await operator.tenants.updateTenant({ instructions: "ACMES-INSTRUCTIONS" });
  await operator.addAgent("---\nname: desk\ndescription: Helps.\n---\nAGENTS-INSTRUCTIONS");
  await operator.addAgent("---\nname: stock\ndescription: Counts.\nserved_by: program\n---\n");
  const content = Buffer.from("---\nname: tone\ndescription: ACMES-SKILL\n---\nBe brief.");
  await operator.service(api.SkillServiceService).addSkill({ folder: "tone", files: [{ path: "SKILL.md", content }] });
  const memories = operator.service(api.MemoryServiceService);
  await memories.addMemory({ text: "ACMES-MEMORY" });
  const { memory } = await memories.addMemory({ text: "ANNS-MEMORY", user: "ann" });

  clients = await Promise.all(Object.values(KEYS).map((key) => rig.clientWith({ ...acme, ...key })));
  const ann = await rig.clientWith({ ...acme, user: "ann" });
  const [ended, open] = [
    await operator.submit("ANNS-WORDS", { user: "ann", instructions: "TASKS-INSTRUCTIONS" }),
    await ann.submit("ANNS-WORDS"),
  ];
  await ended.cancel();
  await operator.tenants.revokeKey({ keyId: ann.keyId });
  [revoked, unknown] = [ann, rig.connect("no-key-of-ours")];
  made = { [ENDED]: ended.id, [OPEN]: open.id, [MEMORY]: memory?.id, [REVOKED]: ann.keyId };
});
afterAll(() => rig.stop());

const byKey = (marks: string): Record<string, string | undefined> =>
  Object.fromEntries(Object.keys(KEYS).map((name, column) => [name, marks.replaceAll(" ", "")[column]]));

test("every RPC has a row", () => {
  expect(TABLE.map(([name]) => name).sort()).toEqual([...RPCS.keys()].sort());
});

test.each(TABLE)("%s", async (name, [who, fields = {}, gives = "accepted"]) => {
  const request = JSON.parse(JSON.stringify(fields), (_, value) => made[value] ?? value);
  const outcomeOf = (client: Client): Promise<{ text: string; code?: string; reason: string }> =>
    (RPCS.get(name) as Try)(client, request).then(
      (text) => ({ text, reason: "accepted" }),
      ({ message: text, code, reason }) => ({ text, code, reason }),
    );
  const marks = Object.keys(KEYS).map(async (key, column) => {
    const { text, code, reason } = await outcomeOf(clients[column] as Client);
    const closed = Object.entries(SECRETS).filter(([, columns]) => byKey(columns)[key] !== "Y");
    for (const [secret] of closed) expect(text, key).not.toContain(secret);
    return `${key}: ${reason === gives ? "Y" : ({ PERMISSION_DENIED: "-", NOT_FOUND: "?" }[code ?? ""] ?? reason)}`;
  });
  expect(await Promise.all(marks)).toEqual(Object.entries(byKey(who)).map((mark) => mark.join(": ")));
  expect((await outcomeOf(revoked)).reason).toBe("KEY_REVOKED");
  expect((await outcomeOf(unknown)).reason).toBe("KEY_INVALID");
});
