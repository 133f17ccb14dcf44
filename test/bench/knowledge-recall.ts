// Recall at 5, by keyword and hybrid, on each index: `npm run bench knowledge-recall`.
// It fetches and runs all-MiniLM-L6-v2, unless CUEBUS_EMBEDDINGS_URL and CUEBUS_EMBEDDINGS_MODEL name another model.
import { rm } from "node:fs/promises";
import { startTestBus } from "@cuebus/actors/testing";
import { addDocument, type Hit, listDocuments, searchDocuments } from "@cuebus/memory";
import { newFolder } from "../support/processes.ts";
import { type Question, readManuals, readQuestions } from "./knowledge/corpus.ts";
import { startMiniLm } from "./knowledge/minilm.ts";
import { INDEXES, startWithIndex } from "./knowledge/setup.ts";

const tenant = "default";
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

const nats = await startTestBus();
const rows = [];
for (const index of INDEXES) {
  const folder = newFolder();
  const running = await startWithIndex(nats.url, index, folder, settings);
  for (const [source, bytes] of manuals) {
    const { notice } = await addDocument(nats.bus, { tenant, source }, [bytes]);
    if (notice) throw new Error(`${source}: ${notice}`);
  }
  for (const [language, asked] of Map.groupBy(questions, (question) => question.language)) {
    const found = { keyword: 0, hybrid: 0 };
    for (const mode of ["keyword", "hybrid"] as const) {
      for (const question of asked) {
        const { hits } = await searchDocuments(nats.bus, { tenant, query: question.text, limit: 5, mode });
        if (hits.some((hit) => answers(hit, question))) found[mode]++;
      }
    }
    rows.push({ index, language, questions: asked.length, ...found });
  }
  await running.stop();
  await rm(folder, { recursive: true });
}
const passages = (await listDocuments(nats.bus, tenant)).reduce((sum, { passageCount }) => sum + passageCount, 0);
console.log(`${manuals.size} documents, ${passages} passages, ${settings.embeddingsModel}. Answered in the top 5:`);
console.table(rows);
await Promise.all([nats.stop(), ownModel?.stop()]);
