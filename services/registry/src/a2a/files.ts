// The files of a piece of work: out of the workspace as it stood, and back into it.
import { setTimeout as sleep } from "node:timers/promises";
import type { Bus, TaskKey } from "@cuebus/actors";
import type { Work } from "@cuebus/protocol";
import { CuebusError } from "@cuebus/system";
import { ContentReader, type GivenFile, loadWorkspace, namedFiles } from "@cuebus/workspace";
import { overLimit } from "../network.ts";
import type { Runtime } from "../runtime.ts";
import { httpUrl } from "../urls.ts";
import { type Connection, causeOf, LARGE_BYTES } from "./connection.ts";
import type { SentFile } from "./message.ts";
import { pathChooser, type ReturnedFile } from "./result.ts";

const MAX_FILES = 1_000;
/** They go in one message, which is held in memory. */
const MAX_SENT_BYTES = 32 * 2 ** 20;
const MAX_LINKED_BYTES = 64 * 2 ** 20;
const PAUSES_MS = [200, 2_000];

/** They count as held in memory until `gone`. */
export async function readNamedFiles(
  { bus, largeRequests }: Runtime,
  task: TaskKey,
  work: Work,
  gone: AbortSignal,
): Promise<SentFile[]> {
  if (work.files.length === 0) return [];
  const files = namedFiles((await loadWorkspace(bus, task, work.filesAsOf)).current, work.files);
  const bytes = files.reduce((sum, { node }) => sum + node.size, 0);
  if (files.length > MAX_FILES || bytes > MAX_SENT_BYTES) {
    const limit = `An A2A agent can be sent ${MAX_FILES} files of ${MAX_SENT_BYTES / 2 ** 20} MB together`;
    const text = `Nothing was sent. ${limit}, and these are ${files.length} of ${Math.ceil(bytes / 2 ** 20)} MB.`;
    throw new CuebusError("too_large", "TOO_LARGE", text);
  }
  if (bytes > LARGE_BYTES) await largeRequests.take(`${task.tenant}/a2a-messages`, gone);
  const reader = new ContentReader(bus.blobs(task));
  return Array.fromAsync(files, async ({ path, node }) => ({ path, bytes: await reader.whole(node) }));
}

interface Returning {
  bus: Bus;
  task: TaskKey;
  work: Work;
  connection: Connection;
  /** Where new files go. */
  folder: string;
  signal: AbortSignal;
}

/** Each masked, and under a safe name. `missed` says of each that could not be had where it is, and why not. */
export async function takeFiles(
  files: ReturnedFile[],
  { bus, task, work, connection, folder, signal }: Returning,
): Promise<{ given: GivenFile[]; missed: string[] }> {
  const [given, missed]: [GivenFile[], string[]] = [[], []];
  if (files.length === 0) return { given, missed };
  if (files.length > MAX_FILES) missed.push(`Only the first ${MAX_FILES} of its ${files.length} files were taken.`);
  const [then, now] = await Promise.all([loadWorkspace(bus, task, work.filesAsOf), loadWorkspace(bus, task)]);
  const named = namedFiles(then.current, work.files);
  // A file that has changed since it was sent holds bytes that the agent never saw.
  const unchanged = named.filter(({ path, node }) => isSame(node, now.current.get(path)));
  const pathOf = pathChooser({
    sent: new Set(unchanged.map(({ path }) => path)),
    kindAt: (path) => now.current.get(path)?.kind,
    folder,
  });
  let room = MAX_LINKED_BYTES;
  for (const { name, source } of files.slice(0, MAX_FILES)) {
    try {
      const chunks = "chunks" in source ? source.chunks : [await download(connection, source.url, room, signal)];
      if ("url" in source) room -= chunks[0]?.length ?? 0;
      const secrets = connection.secrets();
      given.push({ entry: { path: pathOf(secrets.mask(name)), kind: "file" }, content: secrets.maskStream(chunks) });
    } catch (error) {
      signal.throwIfAborted();
      if (!("url" in source)) throw error;
      const link = source.url.length > 2_000 ? "a long URL" : source.url;
      missed.push(`Its file at ${link} could not be fetched: ${causeOf(error)}`);
    }
  }
  return { given, missed };
}

type Stored = { kind: string; size?: number; chunks?: string[]; offset?: number | undefined };

const isSame = (a: Stored, b: Stored | undefined): boolean =>
  a.size === b?.size && a.offset === b?.offset && String(a.chunks) === String(b?.chunks);

async function download(connection: Connection, link: string, room: number, signal: AbortSignal): Promise<Buffer> {
  if (link.startsWith("data:")) return Buffer.from(await (await fetch(link)).arrayBuffer());
  const url = httpUrl(URL.parse(link, connection.origin)?.href ?? link, "link");
  for (let attempt = 0; ; attempt++) {
    try {
      const { status, body } = await connection.get(url, signal);
      if (status === 200)
        return await connection.read(body, room, () => overLimit("All that it links to", MAX_LINKED_BYTES));
      body.destroy();
      throw new CuebusError(
        status >= 500 || status === 429 ? "unavailable" : "invalid",
        "A2A_FAILED",
        `HTTP ${status}`,
      );
    } catch (error) {
      const isLasting = error instanceof CuebusError && error.kind !== "unavailable";
      if (isLasting || attempt >= PAUSES_MS.length) throw error;
      await sleep(PAUSES_MS[attempt], undefined, { signal });
    }
  }
}
