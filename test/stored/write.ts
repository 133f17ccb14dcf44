// Writes the fixture of the version in package.json: node test/stored/write.ts
// Run it before a release. The fixture of a version that has been released must never be written again.
import { execFileSync } from "node:child_process";
import { readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import {
  KeyScope,
  KnowledgeServiceService,
  MemoryServiceService,
  RegistryServiceService,
  ReviewState,
  TenantServiceService,
} from "@cuebus/protocol/api";
import { until } from "../bench/rig/index.ts";
import { proposing, reviewInputOf } from "../knowledge/reviews.ts";
import {
  atOnce,
  call,
  delegate,
  firstEvents,
  gate,
  newFolder,
  requestsOf,
  type Script,
  shell,
  spawnCuebus,
} from "../support/index.ts";
import {
  API_SECRET,
  API_URL,
  apiKeyOf,
  FIXTURES,
  type Fixture,
  fingerprintOf,
  HOME_ARCHIVE,
  SECRET_KEY,
  startService,
} from "./service.ts";
import { survey } from "./survey.ts";

const PROPOSED = { text: "Use metric units.", quote: "I always want metric units" };
const SHOP = {
  openapi: "3.0.3",
  info: { title: "Shop", version: "1" },
  paths: { "/orders": { get: { operationId: "countOrders", responses: { 200: { description: "OK" } } } } },
};

const home = newFolder();
await writeFile(join(home, "secret-key"), SECRET_KEY, { mode: 0o600 });
const service = await startService(home, { fault: (request) => reviewInputOf(request) && proposing(PROPOSED) });
const { provider } = service;
const client = service.clientOf(apiKeyOf(home));
const fixture = { tasks: {}, prompts: {} } as Fixture;

async function submit(name: string, script: Script, options = {}, submitter = client) {
  const job = provider.job(script);
  const task = await submitter.submit(job.prompt, options);
  fixture.tasks[name] = task.id;
  const notePrompt = () => Object.assign(fixture.prompts, { [name]: fingerprintOf(job.exchanges.at(-1).request) });
  return { task, notePrompt };
}

async function writeTenant(): Promise<void> {
  const tenants = client.service(TenantServiceService);
  const user = await tenants.createKey({ tenantId: "acme", name: "app", scope: KeyScope.KEY_SCOPE_USER, user: "u1" });
  const revoked = await tenants.createKey({ tenantId: "acme", scope: KeyScope.KEY_SCOPE_READ_ONLY });
  await tenants.revokeKey({ keyId: revoked.key.id });
  await tenants.updateTenant({ tenantId: "acme", instructions: "Be brief.", limits: { maxRunningTasks: 7 } });
  fixture.keys = { user: user.secret, revoked: revoked.secret };
  await (await submit("ofAcme", {}, {}, service.clientOf(user.secret))).task.result();
}

async function writeKnowledgeAndApi(): Promise<void> {
  const memories = client.service(MemoryServiceService);
  await memories.addMemory({ text: "Write dates as YYYY-MM-DD." });
  const { task } = await submit("reviewed", { goal: `From now on, ${PROPOSED.quote}.` }, { review: true });
  const isReviewed = async () =>
    (await memories.getReview({ taskId: task.id })).review.state === ReviewState.REVIEW_STATE_COMPLETED;
  await task.result();
  await until(isReviewed, 60_000);
  const data = Buffer.from("# Returns\n\nA refund is given within thirty days.\n\n# Shipping\n\nParcels go daily.\n");
  await client.service(KnowledgeServiceService).addDocument([{ source: "policy.md", data, sizeBytes: data.length }]);
  const files = [{ path: "shop.json", content: Buffer.from(JSON.stringify(SHOP)) }];
  await client.service(RegistryServiceService).registerApi({
    name: "shop",
    source: { $case: "openapi", value: { files, baseUrl: API_URL.origin } },
    credential: { secret: API_SECRET },
  });
}

async function writeEndedTasks(): Promise<void> {
  const files = shell(
    "mkdir empty && ln -s given.txt link && echo true > run && chmod +x run && yes é | head -c 2M > big",
  );
  const isolated = provider.job({ steps: [files, shell("api call shop countOrders > orders.json")] });
  const shared = provider.job({ steps: [call("file_write", { path: "résumé.md", content: "Done 🎉\n" })] });
  const steps = [
    call("update_plan", { steps: [{ id: "files", title: "Make the files" }] }),
    atOnce(delegate(isolated, { step: "files" }), delegate(shared, { context: "shared" })),
  ];
  const { task: planned } = await submit(
    "planned",
    // A record of this size is stored by reference.
    { steps, answer: "A long answer. ".repeat(30_000) },
    { agent: "planner", files: [{ path: "given.txt", content: "Given.\n" }], metadata: { origin: "fixture" } },
  );
  await planned.result();
  await planned.rate(4, "Good, but long.");

  const outputs = Array.from({ length: 13 }, (_, n) => shell(`echo fact-${n}; seq ${n === 0 ? 5_000 : 1_400}`));
  const compacted = await submit("compacted", { steps: outputs }, { contextLimit: 12_000 });
  await Promise.all([compacted.task.result(), firstEvents(compacted.task, "contextReduced")]);
  const script = { steps: [shell("echo later > later.txt")] };
  const followUp = await submit("followUp", script, { continueTaskId: compacted.task.id, contextLimit: 100_000 });
  await followUp.task.result();
  followUp.notePrompt();

  await (await submit("failed", { answer: "" })).task.wait();
  const { task: deleted } = await submit("deleted", {});
  await deleted.result();
  await deleted.delete();
}

async function writeUnfinishedTasks(): Promise<void> {
  const draft = shell("echo a draft > draft.txt");
  const waiting = await submit("waiting", { steps: [draft, call("ask_user", { question: "Which region?" })] });
  await requestsOf(waiting.task);
  waiting.notePrompt();
  await until(service.isIdle);
  const never = gate();
  const running = await submit("running", { steps: [draft], answer: () => never.pass() });
  await never.reached;
  running.notePrompt();
}

try {
  for (const write of [writeTenant, writeKnowledgeAndApi, writeEndedTasks, writeUnfinishedTasks]) await write();
  fixture.survey = await survey(client, fixture.tasks);
  const { version } = JSON.parse(await readFile(join(import.meta.dirname, "../../package.json"), "utf8"));
  const folder = join(FIXTURES, version);
  await rm(folder, { recursive: true, force: true });
  const backup = spawnCuebus(["backup", folder], { CUEBUS_HOME: home });
  if ((await backup.exited) !== 0) throw new Error(backup.stderr);
  await service.stop();
  execFileSync("tar", ["-czf", join(folder, HOME_ARCHIVE), "-C", home, "--exclude=server.conf", "."]);
  await writeFile(join(folder, "fixture.json"), `${JSON.stringify(fixture, null, 2)}\n`);
  console.log(`Wrote ${folder}`);
} finally {
  await service.stop();
  await rm(home, { recursive: true });
}
