import { createHash } from "node:crypto";
import { open, readdir, rm } from "node:fs/promises";
import { basename, join } from "node:path";
import { runCommand } from "./command.mjs";
import { messageOf } from "./setup-error.mjs";

/**
 * @typedef {object} Release
 * @property {string} archive The address of a .tar.gz file.
 * @property {string} checksums The address of the file that holds its SHA-256.
 * @property {(text: string, file: string) => string | undefined} [readChecksum] For a format other than sha256sum's.
 * @property {string} program The end of the program's path within the archive.
 */

/**
 * The makers' own build. Nothing is unpacked before its checksum has matched.
 * @param {Release | undefined} release Undefined where they have none for this platform.
 * @returns {import("./types.mjs").Source}
 */
export function makersRelease(release) {
  return {
    title: "its makers' release",
    async install(folder, onBytes) {
      if (!release) throw new Error(`there is none for ${process.platform} on ${process.arch}`);
      const { archive, checksums, readChecksum = fromSha256sum, program } = release;
      const name = basename(archive);
      const expected = readChecksum(await (await get(checksums)).text(), name);
      if (!expected) throw new Error(`${checksums} has no checksum for ${name}`);

      const file = join(folder, name);
      const actual = await download(archive, file, onBytes);
      if (actual !== expected) throw new Error(`${name} has the SHA-256 ${actual}, but ${expected} was published`);
      await runCommand("tar", ["--no-same-owner", "-xzf", file, "-C", folder]);
      await rm(file);

      const found = (await readdir(folder, { recursive: true })).find((path) => `/${path}`.endsWith(`/${program}`));
      if (!found) throw new Error(`${name} holds no ${program}`);
      return join(folder, found);
    },
  };
}

/**
 * @param {string} text
 * @param {string} file
 */
function fromSha256sum(text, file) {
  return [...text.matchAll(/^([0-9a-f]{64}) [ *](\S+)/gm)].find((line) => line[2] === file)?.[1];
}

/**
 * Reads the digest that GitHub's API lists for a release's file.
 * @param {string} text
 * @param {string} file
 */
export function fromGitHubRelease(text, file) {
  /** @type {{ assets?: { name?: string, digest?: string | null }[] }} */
  const { assets } = JSON.parse(text);
  return assets?.find(({ name }) => name === file)?.digest?.replace(/^sha256:/, "");
}

/**
 * @param {string} url
 * @param {string} path
 * @param {(done: number, total?: number) => void} onBytes
 * @returns {Promise<string>} The SHA-256 of what was saved.
 */
async function download(url, path, onBytes) {
  const response = await get(url);
  const total = Number(response.headers.get("content-length")) || undefined;
  const hash = createHash("sha256");
  const file = await open(path, "w");
  let done = 0;
  try {
    for await (const chunk of response.body ?? []) {
      hash.update(chunk);
      await file.appendFile(chunk);
      done += chunk.length;
      onBytes(done, total);
    }
  } catch (error) {
    throw new Error(`the download of ${basename(url)} broke off: ${causeOf(error)}`);
  } finally {
    await file.close();
  }
  return hash.digest("hex");
}

/** @param {string} original */
async function get(original) {
  const mirror = process.env.CUEBUS_DOWNLOAD_MIRROR?.replace(/\/+$/, "");
  const url = mirror ? `${mirror}/${original.slice("https://".length)}` : original;
  const response = await fetch(url).catch((error) => {
    throw new Error(`could not reach ${url}: ${causeOf(error)}`);
  });
  if (response.ok) return response;
  await response.body?.cancel();
  throw new Error(`${url} answered with status ${response.status}`);
}

/** @param {unknown} error Of `fetch`, whose own message says only that it failed. */
function causeOf(error) {
  return (error instanceof Error && error.cause instanceof Error && error.cause.message) || messageOf(error);
}
