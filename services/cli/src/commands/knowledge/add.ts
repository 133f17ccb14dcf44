import { createReadStream, existsSync } from "node:fs";
import { stat } from "node:fs/promises";
import { resolve, sep } from "node:path";
import { allPages, type Service } from "@cuebus/client/source";
import { AddDocumentResponse, type Document, DocumentChange, type KnowledgeServiceService } from "@cuebus/protocol/api";
import { CuebusError, unreadable } from "@cuebus/system";
import type { Cli } from "../../cli.ts";
import { count, enumWord, plural } from "../../display/figures.ts";
import { oneLine } from "../../display/text.ts";
import { failure } from "../../errors.ts";
import { findFiles } from "./find-files.ts";

export type KnowledgeClient = Service<typeof KnowledgeServiceService>;

const FILES_AT_ONCE = 4;
const PIECE_BYTES = 512 * 1024;
const NAMED_LEFT_OUT = 10;

/** A file that cannot be added is named, the rest go on, and the command then fails. */
export async function addFiles(cli: Cli, connect: () => Promise<KnowledgeClient>, paths: string[]): Promise<void> {
  const { out } = cli;
  const { files, unread, leftOut, failures } = await findFiles(paths);
  for (const text of failures) out.note(text, "red");
  for (const text of unread) out.note(oneLine(text), "yellow");
  for (const text of leftOut.slice(0, NAMED_LEFT_OUT)) out.note(`Left out ${oneLine(text)}`, "dim");
  const unnamed = leftOut.length - NAMED_LEFT_OUT;
  if (unnamed > 0) out.note(`Left out ${plural(unnamed, "more file")} likewise.`, "dim");
  if (files.length === 0) throw failure("There is no document to add.");

  const client = await connect();
  const changes: string[] = [];
  let failed = failures.length;
  const refused = new Set<string>();
  const waiting = files.entries();
  async function work(): Promise<void> {
    for (const [index, path] of waiting) {
      out.screen.status(`${count(index + 1)} of ${count(files.length)}: ${path}`);
      try {
        const response = await addFile(client, path);
        const change = enumWord(DocumentChange, response.change);
        const { id = "", passageCount = 0 } = response.document ?? {};
        changes.push(change);
        out.message(
          AddDocumentResponse,
          response,
          `${id}  ${change}  ${oneLine(path)} (${plural(passageCount, "passage")})`,
        );
        if (response.notice) out.note(`${oneLine(path)}: ${response.notice}`, "yellow");
      } catch (error) {
        if (!isAboutFile(error)) throw error;
        failed++;
        refused.add(path);
        out.note(oneLine(error.message), "red");
      }
    }
  }
  await Promise.all(Array.from({ length: FILES_AT_ONCE }, work));

  out.screen.status("");
  const tally = Map.groupBy(changes, (change) => change);
  const summary = Array.from(tally, ([change, all]) => `${count(all.length)} ${change}`).join(", ");
  if (summary) out.note(`Documents: ${summary}.`);
  await nameStaleDocuments(cli, client, paths, refused);
  if (failed > 0) throw failure(`${plural(failed, "file")} could not be added.`);
}

export function allDocuments(client: KnowledgeClient, nameContains = ""): Promise<Document[]> {
  const pages = allPages(
    (pageToken) => client.listDocuments({ pageToken, pageSize: 1_000, nameContains }),
    (page) => page.documents,
  );
  return Array.fromAsync(pages);
}

/** Nothing is removed unasked, since a file may be missing or empty by accident. */
async function nameStaleDocuments(
  cli: Cli,
  client: KnowledgeClient,
  paths: string[],
  refused: Set<string>,
): Promise<void> {
  const folders = paths.map((path) => resolve(path) + sep);
  const isGone = (source: string): boolean =>
    folders.some((folder) => source.startsWith(folder)) && !existsSync(source);
  for (const { id, source } of await allDocuments(client)) {
    if (!refused.has(source) && !isGone(source)) continue;
    cli.out.note(
      `Searches still find the earlier ${oneLine(source)}. To remove it: cuebus knowledge remove ${id}`,
      "yellow",
    );
  }
}

function addFile(client: KnowledgeClient, source: string): Promise<AddDocumentResponse> {
  return client.addDocument(async function* () {
    try {
      yield { source, sizeBytes: (await stat(source)).size };
      for await (const data of createReadStream(source, { highWaterMark: PIECE_BYTES })) yield { data };
    } catch (error) {
      throw unreadable(source, error as NodeJS.ErrnoException);
    }
  });
}

/** Any other failure would meet the next file too. */
function isAboutFile(error: unknown): error is Error {
  if (error instanceof CuebusError) return error.reason === "UNREADABLE_FILE";
  return error instanceof Error && "reason" in error && String(error.reason).startsWith("DOCUMENT_");
}
