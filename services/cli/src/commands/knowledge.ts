import { resolve } from "node:path";
import { Document, KnowledgeServiceService, Passage, ReindexDocumentsResponse, SearchMode } from "@cuebus/protocol/api";
import { CuebusError } from "@cuebus/system";
import { type Command, Option } from "commander";
import type { Cli } from "../cli.ts";
import { bytes, enumValue, plural, time } from "../display/figures.ts";
import { indented, oneLine } from "../display/text.ts";
import { UsageError } from "../errors.ts";
import { textArgument } from "../input.ts";
import { addFiles, allDocuments, type KnowledgeClient } from "./knowledge/add.ts";

export function register(program: Command, cli: Cli): void {
  const knowledge = program.command("knowledge").description("The documents that agents can search");
  const connect = async (): Promise<KnowledgeClient> =>
    (await cli.connect(["knowledge"])).service(KnowledgeServiceService);

  knowledge
    .command("add <paths...>")
    .description(
      "Add PDF, DOCX, XLSX, PPTX, HTML, CSV, Markdown, text and source code. A changed file replaces its earlier version",
    )
    .action((paths: string[]) => addFiles(cli, connect, paths));

  knowledge
    .command("list [words...]")
    .description("List the documents, or those with these words in their source or title")
    .action(async (words: string[]) => {
      const columns: Record<string, (document: Document) => string | number> = {
        ID: ({ id }) => id,
        PASSAGES: ({ passageCount }) => passageCount,
        SIZE: ({ sizeBytes }) => bytes(sizeBytes),
        ADDED: ({ updateTime }) => time(updateTime),
        SOURCE: ({ source }) => source,
      };
      const documents = await allDocuments(await connect(), words.join(" "));
      const none =
        words.length > 0 ? "No document has these words in its name." : "The knowledge base holds no documents.";
      cli.out.list(Document, documents, columns, none);
      for (const { source, notice } of documents) if (notice) cli.out.note(oneLine(`${source}: ${notice}`), "yellow");
    });

  knowledge
    .command("search <text...>")
    .description("Print the passages that match best, each with its source")
    .option("--limit <count>", "how many, up to 50", "5")
    .addOption(new Option("--mode <mode>", "by default hybrid, with an embedding model").choices(["keyword", "hybrid"]))
    .action(async (words: string[], options: { limit: string; mode?: string }) => {
      if (!/^[1-9]\d{0,5}$/.test(options.limit)) throw new UsageError("--limit must be a whole number above 0.");
      const request = {
        query: await textArgument(words, "query"),
        limit: Number(options.limit),
        mode: enumValue(SearchMode, options.mode),
      };
      const { passages, notice } = await (await connect()).searchDocuments(request);
      for (const passage of passages) cli.out.message(Passage, passage, describePassage(passage));
      if (notice || passages.length === 0) cli.out.note(notice || "No passage matches.");
    });

  knowledge
    .command("remove <ids...>")
    .description("Remove documents, by id or by the path of a file or a folder that was added")
    .action(async (names: string[]) => {
      const client = await connect();
      const documents = await allDocuments(client);
      for (const document of new Set(names.flatMap((name) => documentsNamed(documents, name)))) {
        await client.removeDocument({ documentId: document.id });
        cli.out.message(Document, document, `Removed ${oneLine(document.source)}`);
      }
    });

  knowledge
    .command("reindex")
    .description("Wait until every document is indexed, with the embedding model that is configured now")
    .option("--rebuild", "throw the index away first")
    .action(async ({ rebuild }: { rebuild?: boolean }) => {
      let last = ReindexDocumentsResponse.fromPartial({});
      for await (last of (await connect()).reindexDocuments({ rebuild })) {
        cli.out.screen.status(`Indexed ${last.doneDocuments} of ${plural(last.totalDocuments, "document")}`);
      }
      cli.out.message(ReindexDocumentsResponse, last, `Indexed ${plural(last.doneDocuments, "document")}.`);
    });
}

function documentsNamed(documents: Document[], name: string): Document[] {
  // An unset shell variable must not stand for the current folder.
  if (!name) throw new UsageError("A document's id is empty.");
  const path = resolve(name).normalize("NFC");
  const named = documents.filter(
    ({ id, source }) => id === name || source === name || `${source.normalize("NFC")}/`.startsWith(`${path}/`),
  );
  if (named.length > 0) return named;
  throw new CuebusError("not_found", "DOCUMENT_NOT_FOUND", `There is no document ${JSON.stringify(name)}.`);
}

function describePassage({ documentId, source, page, section, text }: Passage): string {
  const place = [source, page && `page ${page}`, section].filter(Boolean).join(", ");
  return `${oneLine(place)} (${documentId})\n${indented(text, "    ")}\n\n`;
}
