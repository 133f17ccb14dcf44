// Recall at 5, by keyword and hybrid, on each index: `npm run bench knowledge-recall`.
// It fetches and runs all-MiniLM-L6-v2, unless CUEBUS_EMBEDDINGS_URL and CUEBUS_EMBEDDINGS_MODEL name another model.
// Files in SQuAD's format, such as XQuAD's, may be named. They are then searched in place of the manuals.
import { rm } from "node:fs/promises";
import { startTestBus } from "@cuebus/actors/testing";
import { addDocument, type Hit, listDocuments, type SearchMode, searchDocuments } from "@cuebus/memory";
import { newFolder } from "../support/processes.ts";
import { type Question, readManuals, readQuestions, readSquad } from "./knowledge/corpus.ts";
import { startMiniLm } from "./knowledge/minilm.ts";
import { INDEXES, startWithIndex } from "./knowledge/setup.ts";

const { CUEBUS_EMBEDDINGS_URL: embeddingsUrl, CUEBUS_EMBEDDINGS_MODEL: embeddingsModel } = process.env;
const ownModel = embeddingsUrl ? undefined : await startMiniLm();
const settings = ownModel ?? {
  embeddingsUrl,
  embeddingsModel,
  embeddingsApiKey: process.env.CUEBUS_EMBEDDINGS_API_KEY,
};

function answers({ source, text }: Pick<Hit, "source" | "text">, { packageName, phrase }: Question): boolean {
  return source.startsWith(`${packageName}/`) && text.replace(/\s+/g, " ").includes(phrase);
}

const manuals = readManuals();
const questions = readQuestions();
const unanswerable = questions.filter(
  (question) => !manuals.entries().some(([source, bytes]) => answers({ source, text: bytes.toString() }, question)),
);
if (unanswerable.length > 0) throw new Error(`No manual answers: ${unanswerable.map(({ text }) => text).join(" ")}`);

const files = process.argv.slice(2);
const collections = files.length > 0 ? files.map(readSquad) : [{ documents: manuals, questions }];
const nats = await startTestBus();
const rows = [];
for (const index of INDEXES) {
  const folder = newFolder();
  const running = await startWithIndex(nats.url, index, folder, settings);
  for (const [number, collection] of collections.entries()) {
    const tenant = `collection-${number}`;
    for (const [source, bytes] of collection.documents) {
      const { notice } = await addDocument(nats.bus, { tenant, source }, [bytes]);
      if (notice) throw new Error(`${source}: ${notice}`);
    }
    const passages = (await listDocuments(nats.bus, tenant)).reduce((sum, { passageCount }) => sum + passageCount, 0);
    const isFound = async (question: Question, mode: SearchMode): Promise<boolean> => {
      const { hits } = await searchDocuments(nats.bus, { tenant, query: question.text, limit: 5, mode });
      return hits.some((hit) => answers(hit, question));
    };
    for (const [set, asked] of Map.groupBy(collection.questions, (question) => question.set)) {
      const found = { keyword: 0, hybrid: 0, keywordAlone: 0 };
      for (const question of asked) {
        const [byKeyword, byBoth] = [await isFound(question, "keyword"), await isFound(question, "hybrid")];
        found.keyword += Number(byKeyword);
        found.hybrid += Number(byBoth);
        found.keywordAlone += Number(byKeyword && !byBoth);
      }
      rows.push({ index, documents: collection.documents.size, passages, set, questions: asked.length, ...found });
    }
  }
  await running.stop();
  await rm(folder, { recursive: true });
}
console.log(`Answered in the top 5, with ${settings.embeddingsModel}:`);
console.table(rows);
await Promise.all([nats.stop(), ownModel?.stop()]);
