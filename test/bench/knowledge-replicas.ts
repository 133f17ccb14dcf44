// How soon two replicas agree: `npm run bench knowledge-replicas`. Each is a `serve` process with an index of its own.
// A time runs from before the change is sent to one replica until the other has answered with it.
import { KnowledgeServiceService, MemoryServiceService } from "@cuebus/protocol/api";
import { spread, startRig, until } from "./rig/index.ts";

const ROUNDS = 50;

const rig = await startRig();
const replicas = [await rig.serve("gateway,knowledge"), await rig.serve("gateway,knowledge")];
const clients = replicas.map((replica) => rig.clientOf(replica));
const times: Record<string, number[]> = {};
let staleAnswers = 0;

async function timeChange<T>(name: string, change: () => Promise<T>, isSeen: () => Promise<boolean>): Promise<T> {
  const start = performance.now();
  const result = await change();
  if (!(await isSeen())) {
    staleAnswers++;
    await until(isSeen, 10_000);
  }
  times[name] = [...(times[name] ?? []), performance.now() - start];
  return result;
}

for (let round = 0; round < ROUNDS; round++) {
  const [writer, reader] = round % 2 === 0 ? clients : clients.toReversed();
  if (!writer || !reader) throw new Error("Two replicas are needed.");
  const text = `Deliveries go to gate${round}.`;

  const memories = writer.service(MemoryServiceService);
  const isRemembered = async () =>
    (await reader.service(MemoryServiceService).listMemories({})).memories.some((memory) => memory.text === text);
  const { memory } = await timeChange("memory added", () => memories.addMemory({ text }), isRemembered);
  const forget = () => memories.forgetMemory({ memoryId: memory?.id });
  await timeChange("memory forgotten", forget, async () => !(await isRemembered()));

  const documents = writer.service(KnowledgeServiceService);
  const isFound = async () =>
    (await reader.service(KnowledgeServiceService).searchDocuments({ query: `gate${round}` })).passages.length > 0;
  const add = () => documents.addDocument([{ source: `${round}.txt`, data: Buffer.from(text) }]);
  const { document } = await timeChange("document added", add, isFound);
  const remove = () => documents.removeDocument({ documentId: document?.id });
  await timeChange("document removed", remove, async () => !(await isFound()));
}

console.log(`${ROUNDS} rounds, in ms. Answers that lacked an acknowledged change: ${staleAnswers}.`);
console.table(Object.fromEntries(Object.entries(times).map(([name, all]) => [name, spread(all)])));
for (const client of clients) client.close();
await rig.stop();
