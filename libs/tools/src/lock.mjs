import { randomUUID } from "node:crypto";
import { mkdir, readdir, rename, rm, stat, utimes, writeFile } from "node:fs/promises";
import { hostname } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { cacheFolder } from "./folders.mjs";

const HEARTBEAT_MS = 2_000;
const SILENCE_MS = 60_000;

/**
 * Runs `work` while no other process that shares the cache runs work of the same name.
 *
 * The lock is a folder with one file, named for its holder. Renaming a folder succeeds only onto a missing or empty
 * one, and a dead holder's file is removed by its own name, so two waiters cannot both take over.
 * @template T
 * @param {string} name
 * @param {() => void} onWait
 * @param {() => Promise<T>} work
 * @returns {Promise<T>}
 */
export async function withLock(name, onWait, work) {
  const lock = join(cacheFolder(), "locks", name);
  const holder = `${process.pid}@${hostname()}@${randomUUID()}`;
  while (!(await take(lock, holder))) {
    if (await isHeld(lock)) {
      onWait();
      await sleep(200);
    }
  }
  const file = join(lock, holder);
  const heartbeat = setInterval(() => utimes(file, new Date(), new Date()).catch(() => {}), HEARTBEAT_MS);
  try {
    return await work();
  } finally {
    clearInterval(heartbeat);
    await rm(file, { force: true });
  }
}

/**
 * @param {string} lock
 * @param {string} holder
 */
async function take(lock, holder) {
  const draft = `${lock}.${holder}`;
  await mkdir(draft, { recursive: true });
  await writeFile(join(draft, holder), "");
  try {
    await rename(draft, lock);
    return true;
  } catch (error) {
    await rm(draft, { recursive: true });
    if (hasCode(error, "ENOTEMPTY") || hasCode(error, "EEXIST")) return false;
    throw error;
  }
}

/**
 * Frees the lock if its holder is gone. The heartbeat covers a reused process id, and a holder on another machine.
 * @param {string} lock
 */
async function isHeld(lock) {
  const [holder] = await readdir(lock);
  if (!holder) return false;
  const [pid, host] = holder.split("@");
  const beat = await stat(join(lock, holder)).catch(() => undefined);
  if (beat && Date.now() - beat.mtimeMs < SILENCE_MS && (host !== hostname() || isAlive(Number(pid)))) return true;
  await rm(join(lock, holder), { force: true });
  return false;
}

/** @param {number} pid */
function isAlive(pid) {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return hasCode(error, "EPERM");
  }
}

/**
 * @param {unknown} error
 * @param {string} code
 */
function hasCode(error, code) {
  return error instanceof Error && "code" in error && error.code === code;
}
