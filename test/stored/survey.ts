// Reads all that a fixture holds through the public API. Later versions may add fields, and must change none of these.
import { hash } from "node:crypto";
import { lstat, mkdtemp, readdir, readFile, readlink, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { CuebusClient, TaskHandle } from "@cuebus/client/source";
import {
  KnowledgeServiceService,
  MemoryServiceService,
  RegistryServiceService,
  TenantServiceService,
} from "@cuebus/protocol/api";

const LONGEST_TEXT = 200;

export const digestOf = (content: string | Buffer): string => hash("sha256", content, "base64url");

export async function survey(client: CuebusClient, tasks: Record<string, string>): Promise<object> {
  const [tenants, memories, documents] = [TenantServiceService, MemoryServiceService, KnowledgeServiceService].map(
    (service) => client.service(service),
  );
  const { planned, compacted, followUp, failed, reviewed, waiting } = tasks;
  const atRest = Object.entries({ planned, compacted, followUp, failed, reviewed, waiting });
  const { passages } = await documents.searchDocuments({ query: "refund within thirty days" });
  const found = {
    listed: (await Array.fromAsync(client.list(), ({ id }) => id)).sort(),
    tasks: Object.fromEntries(
      await Array.fromAsync(atRest, async ([name, id]) => [name, await surveyTask(client, id)]),
    ),
    feedback: (await client.tasks.listFeedback({})).tasks.map(({ id, feedback }) => ({ id, feedback })),
    review: (await memories.getReview({ taskId: reviewed })).review,
    memories: (await memories.listMemories({})).memories,
    documents: (await documents.listDocuments({})).documents,
    bestPassage: { ...passages[0], score: undefined },
    apis: (await client.service(RegistryServiceService).listApis({})).apis,
    tenant: (await tenants.getTenant({ tenantId: "acme" })).tenant,
    keys: (await tenants.listKeys({ tenantId: "acme", includeRevoked: true })).keys,
  };
  const shorten = (_key, value) => (typeof value === "string" && value.length > LONGEST_TEXT ? digestOf(value) : value);
  return JSON.parse(JSON.stringify(found, shorten));
}

async function surveyTask(client: CuebusClient, taskId: string): Promise<object> {
  const handle = client.task(taskId);
  const [task, { events }, { agents }] = await Promise.all([
    handle.get(),
    client.tasks.listTaskEvents({ taskId, pageSize: 1_000 }),
    client.tasks.explainTask({ taskId }),
  ]);
  const prompts = await Array.fromAsync(agents, async ({ id: agentId }) => {
    const { step, messages, verified } = await client.tasks.getPrompt({ taskId, agentId, pageSize: 1_000 });
    return {
      agentId,
      step,
      verified,
      sha256: digestOf(JSON.stringify(messages.map(({ role, text }) => [role, text]))),
    };
  });
  return {
    task,
    events: events.map(({ cursor, agent, kind }) => [cursor, agent?.id, kind?.$case].join(" ")),
    prompts,
    files: await filesOf(handle),
  };
}

async function filesOf(task: TaskHandle): Promise<Record<string, string>> {
  const folder = await mkdtemp(join(tmpdir(), "cuebus-stored-"));
  async function describe(path: string): Promise<string> {
    const stats = await lstat(path);
    if (stats.isSymbolicLink()) return `link to ${await readlink(path)}`;
    if (stats.isDirectory()) return "folder";
    return `${stats.mode & 0o100 ? "program" : "file"} ${digestOf(await readFile(path))}`;
  }
  try {
    await task.download(folder);
    const names = (await readdir(folder, { recursive: true })).sort();
    return Object.fromEntries(await Array.fromAsync(names, async (name) => [name, await describe(join(folder, name))]));
  } finally {
    await rm(folder, { recursive: true });
  }
}
