import { existsSync } from "node:fs";
import { mkdir, open, readdir, rename, rm, statfs } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type Choice, chooseFiles } from "./choose-files.ts";
import { convertToGguf, describeModel } from "./convert/to-gguf.ts";
import { bytesOnDisk, download, downloadPath } from "./download.ts";
import { unavailable } from "./errors.ts";
import { type Hub, type HubFile, listRepository } from "./hub.ts";
import type { Repository } from "./model-source.ts";
import { gigabytes, type Watch } from "./progress.ts";
import { quantise } from "./quantise.ts";

const LOCK_POLL_MS = 250;

export interface Store extends Watch {
  /** Holds one folder for each model. */
  folder: string;
  hub: Hub;
  /** The path of llama-quantize. */
  quantiser: string;
}

interface Job extends Store {
  name: string;
  /** Scratch space of one commit, which outlives an interruption. */
  work: string;
  /** Becomes the model's folder, by one rename, when all is done. */
  staged: string;
  lockFd: number;
}

export function modelFolder(folder: string, { name, revision, variant }: Repository): string {
  const parts = [name, variant, revision === "main" ? undefined : revision.slice(0, 12)];
  return join(folder, parts.filter(Boolean).join("+").replaceAll("/", "+"));
}

export function scratchFolder(home: string): string {
  return `${home}.partial`;
}

/** The GGUF file to load (of a sharded model, the first), if the model is whole in the cache. */
export async function findModel(folder: string, repository: Repository): Promise<string | undefined> {
  const home = modelFolder(folder, repository);
  const first = (existsSync(home) ? await readdir(home) : []).filter((name) => name.endsWith(".gguf")).sort()[0];
  return first && join(home, first);
}

/** Downloads and converts a model unless the cache has it. Of several callers, one works and the others wait. */
export async function ensureModel(repository: Repository, store: Store): Promise<string> {
  const cached = await findModel(store.folder, repository);
  if (cached) return cached;

  const home = modelFolder(store.folder, repository);
  await mkdir(store.folder, { recursive: true });
  await using lock = await open(`${home}.lock`, "a");
  const { tryLock } = await import("fs-native-extensions");
  while (!tryLock(lock.fd)) {
    store.onProgress({ label: `Waiting for another cuebus, which is fetching ${repository.name}` });
    await sleep(LOCK_POLL_MS, undefined, { signal: store.signal });
  }
  const fetchedMeanwhile = await findModel(store.folder, repository);
  if (fetchedMeanwhile) return fetchedMeanwhile;

  const { commit, files } = await listRepository(store.hub, repository, store.signal);
  const choice = chooseFiles(repository, files);
  const scratch = scratchFolder(home);
  const work = join(scratch, commit);
  if (!existsSync(work)) await rm(scratch, { recursive: true, force: true });
  const job = { ...store, name: repository.name, work, staged: join(work, "model"), lockFd: lock.fd };
  await mkdir(job.staged, { recursive: true });
  if (choice.format === "gguf") {
    await requireSpace(job, missingBytes(choice.weights, job.staged));
    await downloadAll(job, choice.weights, job.staged);
  } else {
    await build(job, choice);
  }
  await rm(home, { recursive: true, force: true });
  await rename(job.staged, home);
  await rm(scratch, { recursive: true });
  return ensureModel(repository, store);
}

async function build(job: Job, choice: Extract<Choice, { format: "safetensors" }>): Promise<void> {
  const { weights, description, quantisation } = choice;
  const { name, work, signal, onProgress } = job;
  const originals = weights.map((file) => downloadPath(file, work));
  const unquantised = join(work, "unquantised.gguf");
  if (!existsSync(unquantised)) {
    const converting = `${unquantised}.part`;
    await rm(converting, { force: true });
    // The peak is the originals beside their converted copy. They are gone before the quantised copy is written.
    await requireSpace(job, missingBytes([...weights, ...description], work) + sizeOf(weights));
    await downloadAll(job, description, work, `Downloading the tokenizer of ${name}`);
    const model = await describeModel(work);
    await downloadAll(job, weights, work);
    const onBytes = (done: number, total: number) => onProgress({ label: `Converting ${name}`, done, total });
    await convertToGguf(model, originals, converting, { onBytes, signal });
    await flush(converting);
    await rename(converting, unquantised);
  }
  for (const original of originals) await rm(original, { force: true });

  onProgress({ label: `Quantising ${name} to ${quantisation}` });
  const target = join(job.staged, `${quantisation}.gguf`);
  await quantise(unquantised, target, { program: job.quantiser, quantisation, holdFd: job.lockFd, signal });
  await flush(target);
}

async function downloadAll(job: Job, files: HubFile[], folder: string, label = `Downloading ${job.name}`) {
  const total = sizeOf(files);
  let before = 0;
  for (const file of files) {
    const onBytes = (done: number) => job.onProgress({ label, done: before + done, total });
    await download(job.hub, file, folder, { onBytes, signal: job.signal });
    before += file.size;
  }
}

async function requireSpace({ name, folder }: Job, bytes: number): Promise<void> {
  const { bavail, bsize } = await statfs(folder);
  if (bavail * bsize >= bytes) return;
  throw unavailable(
    `Setting up ${name} needs ${gigabytes(bytes)} of free space in ${folder}, which has ${gigabytes(bavail * bsize)}.`,
  );
}

/** A rename marks a file as whole, so its contents must reach the disk first. */
async function flush(path: string): Promise<void> {
  await using file = await open(path, "r+");
  await file.sync();
}

function sizeOf(files: HubFile[]): number {
  return files.reduce((sum, { size }) => sum + size, 0);
}

function missingBytes(files: HubFile[], folder: string): number {
  return files.reduce((sum, file) => sum + file.size - bytesOnDisk(file, folder), 0);
}
