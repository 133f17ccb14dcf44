// The tasks that the console's benchmark opens. Each is run by real workers, with only the model scripted.
import { connectBus, startEmbeddedNats } from "@cuebus/actors";
import { NATS_SERVER, testLog } from "@cuebus/actors/testing";
import type { CuebusClient } from "@cuebus/client/source";
import { KeyScope, TaskState, TenantServiceService } from "@cuebus/protocol/api";
import { snapshotTable, taskKeyOf } from "@cuebus/task";
import { PRICES } from "../../console/browser.ts";
import type { Provider } from "../../support/provider.ts";
import { call, type Step, shell } from "../../support/script.ts";
import { inParallel, startRig, until } from "../rig/index.ts";

export interface Size {
  tenant: string;
  steps: number;
  tasks: number;
  /** Of the tasks, those that wait for an answer. */
  waiting: number;
}

export const LONG = "Read the whole log.";
export const ANSWER = "The log holds no error.";
export const SOUGHT = "Quarterly invoice reconciliation for Zürich";
export const QUESTION = "Which cost centre pays for this?";

export type Rig = Awaited<ReturnType<typeof startRig>>;

/** On the store in a folder, which outlasts it. Nothing that is timed writes, so no write waits for the disk. */
export const rigOn = (folder: string): Promise<Rig> =>
  startRig({}, async () => {
    const server = await startEmbeddedNats({ folder, program: NATS_SERVER, log: testLog, isDisposable: true });
    const bus = await connectBus({ url: server.url });
    return { bus, url: server.url, stop: () => bus.close().then(server.stop) };
  });

/** Adds what each tenant lacks of its size. Returns a key of each, and its long task. */
export async function fill(rig: Rig, sizes: Size[]): Promise<{ key: string; taskId: string }[]> {
  const env = {
    CUEBUS_MODELS: JSON.stringify(PRICES.catalog),
    CUEBUS_DEFAULT_MAX_COST: "none",
    CUEBUS_MAX_REQUESTS_PER_MINUTE: "1000000",
  };
  const replicas = await Promise.all(["gateway", "executor,sandbox"].map((roles) => rig.serve(roles, { env })));
  const operator = rig.clientOf(replicas[0]);
  const made = sizes.map(async (size) => {
    const { secret: key } = await operator
      .service(TenantServiceService)
      .createKey({ tenantId: size.tenant, scope: KeyScope.KEY_SCOPE_USER });
    const client = rig.clientOf(replicas[0], key);
    const [taskId] = await Promise.all([addLongTask(client, rig.provider, size), addTasks(client, rig.provider, size)]);
    await until(async () => (await count(client, { states: UNDER_WAY })) === 0);
    // The gateway stores a long task's snapshots in the seconds after its end, and must not be stopped before.
    const task = taskKeyOf(size.tenant, taskId);
    if (task && size.steps > SHORT_STEPS) {
      await until(async () => Boolean(await snapshotTable(rig.bus, task, "explanation").get(taskId)));
    }
    client.close();
    return { key, taskId };
  });
  return Promise.all(made).finally(async () => {
    operator.close();
    await Promise.all(replicas.map((replica) => replica.stop("SIGTERM")));
  });
}

const SHORT_STEPS = 1_000;
const UNDER_WAY = [TaskState.TASK_STATE_SUBMITTED, TaskState.TASK_STATE_WORKING];

const count = async ({ tasks }: CuebusClient, filter = {}): Promise<number> =>
  (await tasks.listTasks({ ...filter, pageSize: 1 })).totalSize;

/** Each step says a line and reads a page, so it has five events and two rows. */
async function addLongTask(client: CuebusClient, provider: Provider, { steps: length }: Size): Promise<string> {
  const [made] = (await client.tasks.listTasks({ titleContains: LONG })).tasks;
  if (made) return made.id;
  const read = (n: number): Step => ({
    text: `Nothing amiss up to line ${n}. I will read on.`,
    ...call("file_read", { path: "log", offset: n, limit: n % 10 === 0 ? 60 : 8 }),
  });
  const first = shell(`seq -f 'line %g of the log' ${length + 60} > log`);
  const steps = Array.from({ length: length - 1 }, (_, n) => (n === 0 ? first : read(n)));
  const task = await client.submit(provider.job({ goal: LONG, steps, answer: ANSWER }).prompt, {
    contextLimit: 32_000,
  });
  await task.result();
  return task.id;
}

/** The one that is searched for is the oldest. */
async function addTasks(client: CuebusClient, provider: Provider, { tasks, waiting }: Size): Promise<void> {
  const made = (await count(client)) - (await count(client, { titleContains: LONG }));
  await inParallel(tasks - 1 - made, 16, async (index) => {
    const n = made + index;
    const asks = n > 0 && n <= waiting;
    const goal = n === 0 ? SOUGHT : `Check the invoice of order ${n} against its delivery note, and list what differs.`;
    const steps = asks ? [call("ask_user", { question: QUESTION })] : [];
    const task = await client.submit(provider.job({ goal, steps }).prompt);
    // Now and then, so that the workers are never far behind.
    if (!asks && n % 8 === 0) await task.result();
  });
}
