// One piece of work, as its handler sees it.
import { setMaxListeners } from "node:events";
import { mkdir, open } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import { type Work as Leased, Role, type UploadWorkFilesRequest, type WorkServiceService } from "../api.ts";
import { ClientError } from "../errors.ts";
import { checkPath } from "../files/receive.ts";
import { type FileSource, type Sent, type UploadOptions, uploadItems } from "../files/upload.ts";
import { parseWithBigInts } from "../long-integers.ts";
import type { JsonSchema } from "../schema.ts";
import type { Init, Service } from "../service.ts";
import { textOf } from "../task-handle.ts";
import { persist } from "./persist.ts";

/** As many as the gateway takes at once. Past that, the oldest that still waits gives way. */
const MAX_WAITING_REPORTS = 100;
/** More than the gateway keeps of one. */
const REPORT_CHARS = 4_000;

export interface Work {
  /** The same in every attempt: the idempotency key for whatever the handler does. */
  id: string;
  /** From 1. */
  attempt: number;
  instruction: string;
  /** Of a task's root: what was said before the instruction, oldest first. */
  history: { role: "user" | "assistant"; content: string }[];
  /** The tenant's and the task's, and the body of the agent's file. */
  standingInstructions: string[];
  /** What the result must fit. */
  schema: JsonSchema | undefined;
  /** The paths of the files that it was given. */
  files: string[];
  taskId: string;
  contextId: string;
  user: string | undefined;
  metadata: Record<string, string>;
  deadline: Date;
  /** Aborts with a `WorkEndedError` once no result is wanted of this attempt. */
  signal: AbortSignal;
  /** Adds an event to the task, in the background. */
  progress(text: string): void;
  read(path: string): Promise<Buffer>;
  /** Saves all its files under a folder, and returns their paths there. */
  download(folder: string): Promise<string[]>;
  /** The file lands in the workspace with the result. */
  write(path: string, content: string | Uint8Array): Promise<void>;
  /** Likewise for files and folders on disk, which are chosen and named as in `submit`. */
  upload(files: FileSource[], options?: Omit<UploadOptions, "onSent">): Promise<Sent>;
}

export interface OpenWork {
  work: Work;
  /** Waits for what the handler has left under way, and returns its uploads. */
  settle(): Promise<string[]>;
}

export function openWork(rpc: Service<WorkServiceService>, leased: Leased, signal: AbortSignal): OpenWork {
  const { lease, id, attempt, instruction, standingInstructions, taskId, contextId, metadata } = leased;
  setMaxListeners(0, signal);
  const files = leased.files.map(({ path }) => path);
  const uploads: Promise<{ upload: string }>[] = [];
  const reports: string[] = [];
  let reporting = Promise.resolve();

  function progress(words: string): void {
    if (reports.push(String(words).slice(0, REPORT_CHARS)) > MAX_WAITING_REPORTS) {
      reports.shift();
      return;
    }
    // A report is not worth failing the work for, and a lease's end is told by `signal`.
    reporting = reporting.then(
      async () => void (await rpc.reportWork({ lease, text: reports.shift() }, { signal }).catch(() => {})),
    );
  }

  async function read(path: string): Promise<Buffer> {
    const pieces: Uint8Array[] = [];
    if (!files.includes(path)) throw new ClientError(`The work was given no file ${JSON.stringify(path)}.`);
    for await (const { item } of rpc.downloadWorkFiles({ lease, path }, { signal })) {
      if (item?.$case === "data") pieces.push(item.value);
    }
    return Buffer.concat(pieces);
  }

  async function download(folder: string): Promise<string[]> {
    const saved: string[] = [];
    let file: Awaited<ReturnType<typeof open>> | undefined;
    await mkdir(folder, { recursive: true });
    try {
      for await (const { item } of rpc.downloadWorkFiles({ lease }, { signal })) {
        if (item?.$case === "data") await file?.appendFile(item.value);
        if (item?.$case !== "file") continue;
        await file?.close();
        // The two folders beside the workspace are saved inside the folder too.
        const inside = item.value.path.replace(/^\.\.\//, "");
        checkPath(inside);
        const path = resolve(folder, inside);
        await mkdir(dirname(path), { recursive: true });
        file = await open(path, "w", (item.value.mode ?? 0o644) | 0o600);
        saved.push(path);
      }
    } finally {
      await file?.close();
    }
    return saved;
  }

  async function upload(sources: FileSource[], options: UploadOptions = {}): Promise<Sent> {
    const nothingSent = (): Sent => ({ files: 0, bytes: 0, histories: 0, stayed: [], conflicts: [] });
    const withoutHistory = { ...options, exclude: [...(options.exclude ?? []), ".git"] };
    let sent = nothingSent();
    async function* requests(): AsyncGenerator<Init<UploadWorkFilesRequest>> {
      sent = nothingSent();
      yield { item: { $case: "lease", value: lease } };
      for await (const item of uploadItems(sources, withoutHistory, { sources: [], repositories: [] }, sent)) {
        if (item.$case === "file" || item.$case === "data") yield { item };
      }
      yield { item: { $case: "done", value: true } };
    }
    const uploading = persist(signal, () => rpc.uploadWorkFiles(requests, { signal }));
    uploads.push(uploading);
    await uploading;
    return sent;
  }

  const work: Work = {
    ...{ id, attempt, instruction, standingInstructions, files, taskId, contextId, metadata, signal },
    history: leased.history.map((said) => ({
      role: said.role === Role.ROLE_AGENT ? "assistant" : "user",
      content: textOf(said),
    })),
    schema: leased.outputSchemaJson ? (parseWithBigInts(leased.outputSchemaJson) as JsonSchema) : undefined,
    user: leased.user || undefined,
    deadline: leased.deadline ?? new Date(),
    ...{ progress, upload },
    // A stream that a gateway's restart has cut begins again.
    read: (path) => persist(signal, () => read(path)),
    download: (folder) => persist(signal, () => download(folder)),
    write: async (path, content) => void (await upload([{ path, content }])),
  };
  return {
    work,
    async settle() {
      await reporting;
      // One that failed has thrown in the handler.
      const settled = await Promise.allSettled(uploads);
      return settled.flatMap((one) => (one.status === "fulfilled" ? one.value.upload : []));
    },
  };
}
